#include <fmt/core.h>

#include <future>

#include "engine/app/engine.hpp"
#include "github/webhook.hpp"
#include "scenario_kit/scenario.hpp"
#include "store/store.hpp"

namespace mergebot::scenario {
namespace {

/// Without moving the clock.
int run_due_tasks(Scenario& s) {
  int count = 0;
  while (s.step()) ++count;
  return count;
}

/// Which of the waiting webhooks are stored, when all but the first share a commit.
std::vector<bool> deliver_as_one_group(Scenario& s) {
  const auto deliveries = s.github.webhooks().take();
  std::vector<std::promise<bool>> answers(deliveries.size());
  const auto receive = [&](std::size_t i, const std::function<void()>& before_the_answer) {
    const auto& delivery = deliveries.at(i);
    s.engine().receive(delivery.id, github::parse_webhook(delivery.event, "application/json", delivery.payload).value(),
                       [&answers, i, before_the_answer](bool stored) {
                         before_the_answer();
                         answers.at(i).set_value(stored);
                       });
  };
  // The intake is busy with the first answer, so the rest pile up.
  receive(0, [&] {
    for (std::size_t i = 1; i < deliveries.size(); ++i) receive(i, [] {});
  });
  std::vector<bool> stored;
  stored.reserve(answers.size());
  for (auto& answer : answers) stored.push_back(answer.get_future().get());
  return stored;
}

}  // namespace

TEST_CASE("jobs that pass while their run goes on cost one judging between them") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  for (int job = 0; job < 30; ++job) {
    s.repo.report_job(run, {fmt::format("shard {}", job)});
    REQUIRE(run_due_tasks(s) == 0);
  }

  s.clock.advance(1s);
  CHECK(run_due_tasks(s) == 2);  // passing the news on, and judging the merge
  CHECK(s.checks(pr).size() == 32);
}

TEST_CASE("neither a failure nor the end of a run waits for other news") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  s.repo.report_job(run, {"build"});
  run_due_tasks(s);

  SECTION("a failure") {
    s.repo.report_job(run, {"lint", Outcome::failure});
    run_due_tasks(s);
    CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "pull / lint"));
  }
  SECTION("the end") {
    s.repo.finish_run(run);
    run_due_tasks(s);
    CHECK(s.landed(pr));
  }
  SECTION("the last job, heard of after the end") {
    s.repo.finish_run(run);
    s.github.webhooks().reverse();
    for (const auto& delivery : s.github.webhooks().take()) {
      s.github.webhooks().send(delivery);
      run_due_tasks(s);
    }
    CHECK(s.landed(pr));
  }
}

TEST_CASE("an hour of CI whose webhooks arrive is not read again each minute") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  const auto reads = [&s, head = s.repo.pull(pr).head] {
    return s.github.traffic().count("GET", "*" + head + "/check-runs");
  };
  const int reads_before = reads();
  for (int job = 0; job < 20; ++job) {
    s.repo.report_job(run, {fmt::format("shard {}", job)});
    s.wait(3min);
  }
  CHECK(reads() == reads_before);

  SECTION("and its end is found in the next round, if that goes unheard") {
    s.repo.finish_run(run);
    s.github.webhooks().drop();
    s.wait(1min);
    CHECK(s.landed(pr));
  }
  SECTION("and a failure that goes unheard is found once the news stops") {
    s.repo.report_job(run, {"lint", Outcome::failure});
    s.github.webhooks().drop();
    s.wait(4min);
    CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "pull / lint"));
  }
}

TEST_CASE("a job's start that is delivered again does not undo its end") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  s.repo.report_job(run, {"build", Outcome::pending});
  const auto start = s.github.webhooks().take().at(0);
  s.github.webhooks().send(start);
  s.repo.report_job(run, {"build"});
  s.settle();

  CHECK(s.github.webhooks().send(start) == 202);
  s.finish_ci(run);
  CHECK(s.landed(pr));
}

TEST_CASE("an event that cannot be stored takes no other of its commit with it") {
  Scenario s;
  const int pr = s.green_pull();
  s.store().write([](store::Db& db) {
    db.run_script(
        "CREATE TRIGGER poison BEFORE INSERT ON remarks WHEN new.body = '@poison' "
        "BEGIN SELECT raise(ABORT, 'poisoned'); END");
  });
  for (const char* text : {"Thanks", "@mergebot merge", "@poison", "Nice", "@poison", "Bye"}) {
    s.repo.comment(pr, who::author, text);
  }

  CHECK(deliver_as_one_group(s) == std::vector{true, true, false, true, false, true});
  s.settle();
  CHECK(s.landed(pr));
  CHECK(s.replies(pr, "Merge failed").empty());
}

}  // namespace mergebot::scenario
