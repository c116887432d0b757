#include "demo/gitea_demo.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <stdexcept>

#include "demo/bot_process.hpp"
#include "demo/interrupt.hpp"
#include "demo/printing.hpp"
#include "gitea_kit/repo.hpp"

namespace mergebot::demo {
namespace {

namespace who = gitea_kit::who;

constexpr const char* rules_on_gitea = R"(- name: Core
  patterns: ["*"]
  approved_by: [carol, acme/core]
  mandatory_checks_name: [lint]
)";

void await_on_gitea(BotProcess& bot, const std::string& what, const std::function<bool()>& happened) {
  const bool in_time = gitea_kit::eventually([&] {
    throw_if_interrupted();
    return happened();
  });
  if (!in_time) throw std::runtime_error(what + ". The bot's log:\n" + bot.stop());
}

void land_a_pull(gitea_kit::Repo& repo, BotProcess& bot) {
  const int pull = repo.open_pull(who::outsider, "Fix a typo", {{"README.md", "# Widgets\n"}});
  repo.set_status(repo.head(pull), "lint", "pending");
  repo.review(pull, who::writer);
  print_line(
      fmt::format("{} opens #{} from a fork, its check starts, and {} approves it.", who::outsider, pull, who::writer));
  repo.comment(pull, who::outsider, "@mergebot merge");
  print_block(fmt::format("{} on #{}", who::outsider, pull), "@mergebot merge");
  await_on_gitea(bot, "the merge did not start", [&] { return contains(repo.said(pull), "Merge started"); });
  print_block(fmt::format("mergebot on #{}", pull), without_hidden_markers(repo.said(pull)));
  repo.set_status(repo.head(pull), "lint", "success");
  print_line("The check passes.");
  await_on_gitea(bot, "the PR did not land", [&] { return repo.labels(pull) == Strings{"Merged"}; });
  print_block("The new commit on main", repo.log().front());
}

void leave_pulls_to_try(gitea_kit::Repo& repo) {
  const int ready = repo.open_pull(who::outsider, "Add gears", {{"gears.txt", "gears\n"}});
  const int red = repo.open_pull(who::writer, "Add springs", {{"springs.txt", "springs\n"}});
  for (const int pull : {ready, red}) {
    repo.set_status(repo.head(pull), "lint", pull == ready ? "success" : "failure");
    repo.review(pull, who::owner);
  }
  print_line(
      fmt::format("#{} is ready to merge, and the check of #{} has failed. Try `@mergebot merge` on each, and on "
                  "#1 `@mergebot revert -m \"it breaks the docs\" -c nosignal`.",
                  ready, red));
}

}  // namespace

void play_on_gitea(const std::filesystem::path& program, bool stay) {
  const auto gitea = gitea_kit::find_program();
  if (!gitea) throw std::runtime_error(gitea_kit::how_to_get_gitea);
  print_line("Starting " + gitea->string() + " on the loopback interface.");
  gitea_kit::Server server(*gitea);
  gitea_kit::Repo repo(server, "widgets");
  const testing::TemporaryDirectory directory;
  BotProcess bot(program, directory.path(), server.bot_settings());
  await_on_gitea(bot, "the bot did not start", [&] { return bot.ready(); });
  const auto doctor = bot.run({"doctor", "--create-webhooks"});
  print_block("$ mergebot doctor --create-webhooks", doctor.output + doctor.errors);
  if (!doctor.succeeded()) throw std::runtime_error("doctor found a fault");
  bot.put("/repos/acme/widgets/rules", rules_on_gitea);
  print_block("Rules", rules_on_gitea);

  land_a_pull(repo, bot);
  leave_pulls_to_try(repo);
  if (!stay) return;
  print_block(
      "Both are up until you press Ctrl-C",
      fmt::format("Gitea:    {0}/{2}/pulls\nmergebot: {1}/repos/{2}\nSign in to both as {3} (an owner), {4} or {5}, "
                  "with the password {6}",
                  server.url(), bot.url(), repo.name(), who::owner, who::writer, who::outsider, server.password()));
  for (;; sleep(1)) throw_if_interrupted();
}

}  // namespace mergebot::demo
