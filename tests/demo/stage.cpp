#include "demo/stage.hpp"

#include <fmt/core.h>

#include <iostream>
#include <limits>
#include <stdexcept>
#include <utility>

#include "demo/interrupt.hpp"
#include "demo/printing.hpp"
#include "sandbox/apps.hpp"
#include "server/setup/manifest.hpp"

namespace mergebot::demo {
namespace {

using namespace std::chrono_literals;

constexpr const char* demo_rules = R"(- name: Core
  patterns: ["*"]
  approved_by: [bob, carol]
  mandatory_checks_name: [pull]
)";

constexpr const char* demo_settings = R"(merge: {method: push}
labels:
  required: [["release notes:*"]]
)";

sandbox::Job test_job(Outcome outcome) {
  return {"test", outcome, outcome == Outcome::failure ? "FAILED tests/test_gears.py::test_ratio - assert 3 == 4" : ""};
}

sandbox::Repo& create_widgets(sandbox::GitHub& github, Start start) {
  auto& repo = github.create_repository("acme/widgets");
  auto& app = sandbox::app_record(repo);
  const auto& needed = server::setup::needed_grants();
  app.asked = app.accepted = {needed.permissions, needed.events};
  if (start == Start::not_installed) {
    app.slug = "acme-bot";
    repo.set_installed(false);
  }
  return repo;
}

}  // namespace

Stage::Stage(const std::filesystem::path& program, int days_of_history, Start start)
    : start_(start),
      github_(clock_, directory_.path() / "github"),
      past_pulls_(play_history(github_, clock_, directory_.path() / "data", days_of_history)),
      repo_(create_widgets(github_, start)),
      bot_(program, directory_.path(), github_) {}

std::string Stage::handle() const { return replace_all(github_.bot_login(), "[bot]", ""); }

void Stage::set_up() {
  repo_.set_role(writer, Role::write);
  repo_.set_role(maintainer, Role::maintain);
  repo_.set_role(admin, Role::admin);
  repo_.define_labels({"release notes: feature", "release notes: fix", "do not merge"});
  github_.webhooks().drop();
  await("the bot did not start", [&] { return bot_.ready(); });
  if (start_ == Start::not_installed) {
    narrate(fmt::format("The App {} is running at {}, and is installed nowhere yet.", handle(), bot_.url()));
    return;
  }
  bot_.put("/repos/acme/widgets/rules", demo_rules);
  bot_.put("/repos/acme/widgets/settings", demo_settings);
  narrate(fmt::format("mergebot is serving acme/widgets on a sandbox GitHub, at {}.", bot_.url()));
  narrate(fmt::format("{} contributes from a fork, {} has write access, and {} maintains it.", contributor, writer,
                      maintainer));
  print_block("Rules", demo_rules);
  print_block("Settings", demo_settings);
}

void Stage::install_app() {
  sandbox::install_app(repo_, admin);
  narrate(fmt::format("{} installs the App on {}, and GitHub leads on to {}/welcome", admin, repo_.name(), bot_.url()));
}

void Stage::set_outage(bool down) {
  github_.traffic().heal();
  if (down) {
    github_.traffic().inject(
        {.method = "GET", .path = "/api/v3/repo*", .status = 503, .times = std::numeric_limits<int>::max()});
  }
  narrate(down ? "GitHub is down." : "GitHub is up.");
}

void Stage::add_settings(const std::string& yaml) {
  bot_.put("/repos/acme/widgets/settings", demo_settings + yaml);
  if (!yaml.empty()) print_block("Added to the settings", yaml);
}

void Stage::heading(const std::string& text) const { std::cout << bold("== " + text + " ==") << "\n\n"; }

void Stage::narrate(const std::string& text) const { print_line(text); }

void Stage::show_history() const { print_block("$ git log main", repo_.git({"log", "main"})); }

void Stage::show_pages(int pull) const {
  auto text = fmt::format("Overview:    {0}/\nYour PR:     {0}/repos/{1}/pulls/{2}\n", bot_.url(), repo_.name(), pull);
  if (past_pulls_ > 0)
    text += fmt::format("With a past: {}/repos/{} ({} PRs)\n", bot_.url(), busy_repository, past_pulls_);
  text += fmt::format("To edit rules, sign in with the sandbox GitHub as {}, or with the admin token {}", admin,
                      bot_.admin_token());
  print_block("The web pages are up until you quit", text);
}

int Stage::open_pull(const std::string& author, const std::string& title) {
  const int pull =
      repo_.open_pull({.author = author, .title = title, .from_fork = author != writer && author != maintainer});
  start_ci(pull);
  narrate(fmt::format("{} opens #{}, \"{}\", and its CI starts.", author, pull, title));
  return pull;
}

void Stage::start_ci(int pull) {
  repo_.start_run({.head = repo_.pull(pull).head, .jobs = {{"build"}, {"test", Outcome::pending}}});
}

void Stage::push_to(int pull) {
  const Pull before = repo_.pull(pull);
  if (!before.open) throw sandbox::Rejected(422, fmt::format("#{} is closed", pull));
  repo_.push_to(pull, {{fmt::format("src/change_{}.txt", pull), "Follows " + before.head + "\n"}});
  start_ci(pull);
  narrate(fmt::format("{} pushes a commit to #{}, and its CI starts.", before.author, pull));
}

void Stage::approve(int pull, const std::string& by) {
  repo_.review(pull, by, ReviewState::approved);
  narrate(fmt::format("{} approves #{}.", by, pull));
}

void Stage::finish_ci(int pull, bool passes) {
  const Sha head = repo_.pull(pull).head;
  const auto runs = repo_.ci(head).runs;
  if (runs.empty() || runs.back().outcome != Outcome::pending) start_ci(pull);
  repo_.report_job(repo_.ci(head).runs.back().id, test_job(passes ? Outcome::success : Outcome::failure));
  narrate(fmt::format("CI {} on #{}.", passes ? "passes" : "fails", pull));
}

void Stage::test_candidates(Outcome outcome) {
  // Before it blames a PR, the queue waits to see whether main fails too.
  if (const Sha tip = repo_.tip("main"); repo_.ci(tip).runs.empty())
    repo_.start_run({.head = tip, .jobs = {test_job(Outcome::success)}});
  for (const auto& [branch, commit] : repo_.branches()) {
    if (!branch.starts_with("mergebot/queue/")) continue;
    const auto runs = repo_.ci(commit).runs;
    if (runs.empty()) {
      repo_.start_run({.head = commit, .jobs = {test_job(outcome)}});
    } else if (runs.back().outcome == Outcome::pending && outcome != Outcome::pending) {
      repo_.report_job(runs.back().id, test_job(outcome));
    } else {
      continue;
    }
    narrate(fmt::format("CI on {}: {}.", branch, name_of(outcome)));
  }
}

void Stage::say(int pull, const std::string& by, const std::string& text) {
  repo_.comment(pull, by, text);
  print_new_comments();
}

bool Stage::print_new_comments() {
  std::map<std::int64_t, Comment> in_order;
  for (const auto& pull : repo_.pulls()) {
    for (const auto& comment : repo_.comments(pull.number)) in_order[comment.id] = comment;
  }
  bool any = false;
  for (const auto& [id, comment] : in_order) {
    const std::string earlier = std::exchange(printed_[id], comment.body);
    if (earlier == comment.body) continue;
    print_block(fmt::format("{} on #{}{}", comment.author, comment.issue, earlier.empty() ? "" : " (edited)"),
                without_hidden_markers(comment.body));
    any = true;
  }
  return any;
}

bool Stage::pump() {
  throw_if_interrupted();
  if (!bot_.running()) throw std::runtime_error("the bot exited. Its log:\n" + bot_.stop());
  const bool delivered = github_.webhooks().deliver() > 0;
  return print_new_comments() || delivered;
}

void Stage::await(const std::string& what, const std::function<bool()>& happened) {
  const auto deadline = std::chrono::steady_clock::now() + 1min;
  while (!happened()) {
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error(what + ". The bot's log:\n" + bot_.stop());
    if (!pump()) clock_.sleep_for(10ms);
  }
  pump();
}

void Stage::await_reply(int pull, const std::string& text) {
  await(fmt::format("the bot did not say \"{}\" on #{}", text, pull), [&] {
    bool said = false;
    for (const auto& comment : repo_.comments(pull)) {
      said = comment.author == github_.bot_login() && (said || contains(comment.body, text));
    }
    return said;
  });
}

}  // namespace mergebot::demo
