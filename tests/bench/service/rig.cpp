#include "bench/service/rig.hpp"

#include <utility>

#include "bench/service/charges.hpp"
#include "bench/service/measures.hpp"
#include "store/db.hpp"

namespace mergebot::bench {

Rig::Rig(std::filesystem::path program, process::Environment settings)
    : program_(std::move(program)), settings_(std::move(settings)) {
  restart();
}

double Rig::restart() {
  bot_.reset();
  const Stopwatch starting;
  bot_.emplace(program_, directory(), github_, settings_);
  await("the bot starts", [&] {
    if (!bot_->running()) throw std::runtime_error("the bot ended:\n" + bot_->stop());
    return bot_->ready();
  });
  return starting.seconds();
}

void Rig::replace_data(const std::filesystem::path& folder) {
  bot_.reset();
  const auto data = directory() / "data";
  std::filesystem::remove_all(data);
  std::filesystem::rename(folder, data);
  restart();
}

sandbox::Repo& Rig::add_repository(const std::string& name, const sandbox::Files& files) {
  sandbox::Repo& repo = github_.create_repository(name, files);
  repo.set_role("alice", Role::write);
  repo.set_role("bob", Role::write);
  return repo;
}

Waiting Rig::ask_to_merge(sandbox::Repo& repo) {
  const int pull = repo.open_pull({});
  const Sha head = repo.pull(pull).head;
  const auto run = repo.start_run({.head = head, .jobs = {{"test", Outcome::pending}}, .event = "pull_request"});
  repo.review(pull, "bob", ReviewState::approved);
  repo.comment(pull, "alice", "@mergebot merge");
  return {&repo, pull, head, run};
}

void Rig::settle() {
  // Twice, because the bot may have caused a webhook in its last task.
  for (int quiet = 0; quiet < 2;) {
    quiet = github_.webhooks().deliver() == 0 && metric("mergebot_tasks_due") == 0 ? quiet + 1 : 0;
    if (quiet == 0) clock_.sleep_for(Duration(5));
  }
  require(github_.webhooks().failures().empty(), "the bot takes every delivery");
}

void Rig::settle_ci_news() {
  settle();
  // A waiting merge always has an `advance` task for its time-out, which is far off.
  await("the bot catches up", [&] {
    clock_.sleep_for(Duration(20));
    return query(
               "SELECT (SELECT count(*) FROM job_news) + count(*) FROM tasks "
               "WHERE kind IN ('ci_news', 'advance', 'report_ci') AND due_at < (unixepoch() + 10) * 1000") == 0;
  });
}

double Rig::metric(const std::string& name) const {
  const auto text = client_->send({.target = bot_->url() + "/metrics"}, {}).body;
  const auto at = text.find("\n" + name + " ");
  require(at != std::string::npos, "there is a metric " + name);
  return std::stod(text.substr(at + name.size() + 2));
}

int Rig::charged_calls() { return charges_for(github_.traffic().exchanges()).calls; }

std::int64_t Rig::query(const std::string& sql) const {
  return store::Db(directory() / "data" / "mergebot.db").first(sql, {}, &store::Row::integer).value();
}

}  // namespace mergebot::bench
