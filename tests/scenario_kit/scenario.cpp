#include "scenario_kit/scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <iterator>
#include <stdexcept>

#include "scenario_kit/parts.hpp"

namespace mergebot::scenario {
namespace {

constexpr std::string_view ci_marker = "<!-- mergebot:ci-status -->";
constexpr int most_steps_to_settle = 2000;
/// A long wait skips ahead rather than play each minute's catch-up.
constexpr int most_stops_in_a_wait = 20;

config::Service configuration_for(const Setup& setup, const sandbox::GitHub& github,
                                  const std::filesystem::path& data) {
  config::Service service{.port = 0,
                          .data_dir = data,
                          .public_url = setup.public_url,
                          .github_url = github.web_url(),
                          .github_api_url = github.api_url(),
                          .client_id = sandbox::client_id,
                          .client_secret = sandbox::client_secret,
                          .webhook_secret = "scenario-webhook-secret-0123456789",
                          .admin_token = setup.admin_token,
                          .allowed_owners = setup.allowed_owners,
                          .channels = setup.channels};
  if (setup.github.bot_is_app) {
    service.app_id = sandbox::app_id;
    service.private_key = sandbox::GitHub::private_key();
  } else {
    service.github_token = sandbox::GitHub::account_token();
  }
  return service;
}

std::vector<int> numbers_in(const sandbox::Repo& repo) {
  std::vector<int> numbers;
  for (const auto& pull : repo.pulls()) numbers.push_back(pull.number);
  for (const auto& issue : repo.issues()) numbers.push_back(issue.number);
  return numbers;
}

std::string conversation_in(const sandbox::Repo& repo) {
  std::string text;
  for (const int number : numbers_in(repo)) {
    for (const auto& comment : repo.comments(number)) {
      text += fmt::format("#{} {}: {}\n", number, comment.author, comment.body);
    }
  }
  return text;
}

std::string warnings_in(const std::string& log) {
  std::string warnings;
  for (const auto line : split_lines(log)) {
    if (!line.starts_with("[info]") && !line.starts_with("[debug]")) warnings += fmt::format("{}\n", line);
  }
  return warnings;
}

void run_until_quiet(Scenario& scenario) {
  for (int steps = 0; scenario.step(); ++steps) {
    if (steps == most_steps_to_settle) throw std::runtime_error("the bot does not come to rest");
  }
}

}  // namespace

Scenario::Parts::Parts(const Setup& setup)
    : github(clock, directory.path() / "github", setup.github),
      bot(configuration_for(setup, github, directory.path() / "bot"), clock),
      form_webhooks(setup.form_webhooks) {}

Scenario::Scenario(const Setup& setup)
    : parts_(std::make_unique<Parts>(setup)),
      clock(parts_->clock),
      github(parts_->github),
      repo(github.create_repository("acme/widgets", setup.files)) {
  repo.set_role(who::author, Role::write);
  repo.set_role(who::reviewer, Role::write);
  repo.set_role(who::maintainer, Role::maintain);
  repo.set_role(who::triager, Role::triage);
  restart_bot();
  // Stored before the first event, so that no moment passes under other settings.
  if (!setup.settings.empty()) REQUIRE(api("PUT", "/settings", setup.settings).status / 100 == 2);
  if (!setup.rules.empty()) REQUIRE(api("PUT", "/rules", setup.rules).status / 100 == 2);
  settle();
}

Scenario::~Scenario() {
  if (std::uncaught_exceptions() > 0) return;
  CHECK_THAT(github.traffic().mistakes(), Catch::Equals(Strings()));
  CHECK_THAT(github.traffic().unmet(), Catch::Equals(Strings()));
  CHECK_THAT(github.webhooks().failures(), Catch::Equals(Strings()));
  CHECK_THAT(parts_->bot.failing_tasks(), Catch::Equals(Strings()));

  const auto& configuration = parts_->bot.configuration();
  Strings secrets = github.tokens();
  secrets.insert(secrets.end(), {configuration.webhook_secret, configuration.admin_token, configuration.client_secret,
                                 "ghu_", "PRIVATE KEY"});
  const std::string shown = conversation_in(repo) + parts_->bot.log();
  Strings leaked;
  std::copy_if(secrets.begin(), secrets.end(), std::back_inserter(leaked),
               [&](const std::string& secret) { return contains(shown, secret); });
  CHECK_THAT(leaked, Catch::Equals(Strings()));
}

bool Scenario::step() {
  if (!parts_->bot.running()) github.webhooks().drop();
  github.webhooks().deliver();
  return parts_->bot.run_next_task();
}

void Scenario::settle() { wait(1s); }

void Scenario::wait(Duration duration) {
  const Instant end = clock.now() + duration;
  run_until_quiet(*this);
  while (clock.now() < end) {
    const Instant next = std::max(parts_->bot.next_due().value_or(end), clock.now() + duration / most_stops_in_a_wait);
    clock.advance(std::min(next, end) - clock.now());
    run_until_quiet(*this);
  }
  parts_->transcript.emplace(Catch::MessageBuilder("INFO", CATCH_INTERNAL_LINEINFO, Catch::ResultWas::Info)
                             << conversation_in(repo) << warnings_in(parts_->bot.log()));
}

std::string Scenario::log() const { return parts_->bot.log(); }
std::filesystem::path Scenario::data_directory() const { return parts_->bot.configuration().data_dir; }
store::Store& Scenario::store() { return parts_->bot.store(); }
engine::Engine& Scenario::engine() { return parts_->bot.engine(); }

void Scenario::stop_bot() { parts_->bot.stop(); }

void Scenario::restart_bot() {
  parts_->bot.start();
  github.webhooks().aim_at({bot_url() + "/webhook", parts_->bot.configuration().webhook_secret, parts_->form_webhooks});
}

int Scenario::open_pull(NewPull pull) {
  pull.from_fork = pull.from_fork || !includes({who::author, who::reviewer, who::maintainer}, pull.author);
  const int number = repo.open_pull(pull);
  settle();
  return number;
}

int Scenario::approved_pull(const NewPull& pull) {
  const int number = open_pull(pull);
  approve(number, pull.author == who::reviewer ? who::maintainer : who::reviewer);
  return number;
}

int Scenario::green_pull(const NewPull& pull) {
  const int number = approved_pull(pull);
  run_ci(number);
  return number;
}

int Scenario::merged_pull(const NewPull& pull) {
  const int number = green_pull(pull);
  say(number, who::reviewer, "@mergebot merge");
  REQUIRE(state(number) == "merged");
  return number;
}

Waiting Scenario::waiting_pull(const NewPull& pull, const std::string& command) {
  const int number = approved_pull(pull);
  const auto run = run_ci(number, {{"test", Outcome::pending}});
  REQUIRE_THAT(ask(number, who::reviewer, command), mentions("Merge started"));
  return {number, run};
}

std::int64_t Scenario::say(int number, const std::string& by, const std::string& text) {
  const auto id = repo.comment(number, by, text);
  settle();
  return id;
}

std::string Scenario::ask(int number, const std::string& by, const std::string& text) {
  const auto earlier = static_cast<long>(replies(number).size());
  say(number, by, text);
  const Strings all = replies(number);
  return join({all.begin() + earlier, all.end()}, "\n");
}

std::int64_t Scenario::approve(int pull, const std::string& by) {
  const auto id = repo.review(pull, by, ReviewState::approved);
  settle();
  return id;
}

Sha Scenario::push_to(int pull, const Files& files) {
  Sha head = repo.push_to(pull, files);
  settle();
  return head;
}

std::int64_t Scenario::run_ci(int pull, const std::vector<Job>& jobs, const std::string& workflow) {
  return run_ci(repo.pull(pull).head, jobs, workflow);
}

std::int64_t Scenario::run_ci(const Sha& commit, const std::vector<Job>& jobs, const std::string& workflow) {
  const auto id = repo.start_run({.head = commit, .name = workflow, .jobs = jobs});
  settle();
  return id;
}

void Scenario::finish_ci(std::int64_t run, Outcome outcome) {
  repo.finish_run(run, outcome);
  settle();
}

Strings Scenario::replies(int number) const { return replies(number, ""); }

Strings Scenario::replies(int number, const std::string& text) const {
  Strings found;
  for (const auto& comment : repo.comments(number)) {
    if (comment.author == github.bot_login() && !contains(comment.body, ci_marker) && contains(comment.body, text)) {
      found.push_back(comment.body);
    }
  }
  return found;
}

std::string Scenario::last_reply(int number) const {
  const Strings all = replies(number);
  return all.empty() ? "" : all.back();
}

std::string Scenario::ci_comment(int pull) const {
  Strings found;
  for (const auto& comment : repo.comments(pull)) {
    if (comment.author == github.bot_login() && contains(comment.body, ci_marker)) found.push_back(comment.body);
  }
  CHECK(found.size() <= 1);
  return join(found, "\n");
}

Strings Scenario::labels(int number) const { return repo.issue(number).labels; }

std::vector<sandbox::Commit> Scenario::landings(int pull, const std::string& branch) const {
  auto commits = repo.log(branch);
  std::erase_if(commits, [&](const sandbox::Commit& commit) {
    return !commit.title().ends_with(fmt::format("(#{})", pull)) || commit.title().starts_with("Revert");
  });
  return commits;
}

bool Scenario::landed(int pull, const std::string& branch) const {
  const auto count = landings(pull, branch).size();
  CHECK(count <= 1);
  return count > 0;
}

std::string Scenario::bot_url() const { return parts_->bot.url(); }

bool Mentions::match(const std::string& text) const {
  const std::string lowered = lower(text);
  return std::all_of(words_.begin(), words_.end(),
                     [&](const std::string& word) { return contains(lowered, lower(word)); });
}

std::string Mentions::describe() const { return "mentions \"" + join(words_, "\", \"") + "\""; }

}  // namespace mergebot::scenario
