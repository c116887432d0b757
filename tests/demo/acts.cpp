#include "demo/acts.hpp"

#include <fmt/core.h>

namespace mergebot::demo {
namespace {

void await_landing(Stage& stage, int pull) {
  stage.await(fmt::format("the bot did not land and close #{}", pull), [&] {
    const Pull now = stage.repo().pull(pull);
    return !now.open && includes(now.labels, "Merged") &&
           stage.repo().log("main").front().title() == fmt::format("{} (#{})", now.title, pull);
  });
  stage.await_reply(pull, stage.repo().tip("main"));
}

void ordinary_merge(Stage& stage) {
  stage.heading("A merge that is refused, waits, and lands");
  const int pull = stage.open_pull(contributor, "Add a gear ratio calculator");
  stage.approve(pull, writer);
  stage.say(pull, contributor, "@mergebot merge");
  stage.await_reply(pull, "release notes:");

  stage.say(pull, contributor, "@mergebot label \"release notes: feature\"\n@mergebot merge");
  stage.await_reply(pull, "Merge started");

  stage.finish_ci(pull, true);
  await_landing(stage, pull);
}

void broken_trunk(Stage& stage) {
  stage.heading("A failure that main has too, and one that is new");
  auto& repo = stage.repo();
  const std::string old_failure = "FAILED tests/test_gears.py::test_ratio - assert 3 == 4\n";
  const Sha broken = repo.commit("main", {{"src/ratio.txt", "3\n"}}, "Round gear ratios down", maintainer);
  repo.start_run({.head = broken, .jobs = {{"build"}, {"test", Outcome::failure, old_failure}}});
  stage.narrate(fmt::format("{} pushes straight to main, and test_ratio fails there.", maintainer));

  const auto propose = [&](const std::string& title, const std::string& failing, const std::string& log) {
    const int pull = stage.open_pull(contributor, title);
    repo.add_label(pull, "release notes: fix", writer);
    stage.approve(pull, writer);
    repo.report_job(repo.ci(repo.pull(pull).head).runs.back().id, {"test", Outcome::failure, log});
    stage.narrate(fmt::format("CI fails on #{}, in {}.", pull, failing));
    return pull;
  };
  const int guilty = propose("Count teeth from zero", "test_ratio and test_teeth",
                             old_failure + "FAILED tests/test_gears.py::test_teeth - assert 11 == 12\n");
  stage.await_reply(guilty, "NEW FAILURE");
  stage.say(guilty, contributor, "@mergebot merge");
  stage.await_reply(guilty, "Merge failed");

  const int innocent = propose("Spell sprocket correctly", "test_ratio alone", old_failure);
  stage.await_reply(innocent, "BROKEN TRUNK");
  stage.say(innocent, contributor, "@mergebot merge");
  await_landing(stage, innocent);
}

int forced_merge(Stage& stage) {
  stage.heading("A forced merge");
  const int pull = stage.open_pull(writer, "Stop the nightly build from filling its disk");
  stage.approve(pull, maintainer);
  const std::string command = "@mergebot merge -f \"the runners are out of disk\"";
  stage.say(pull, writer, command);
  stage.await_reply(pull, "maintain");

  stage.say(pull, maintainer, command);
  await_landing(stage, pull);
  return pull;
}

void revert_a_landing(Stage& stage, int pull) {
  stage.heading("A revert");
  stage.say(pull, maintainer, "@mergebot revert -m \"it also deletes the build cache\" -c ignoredsignal");
  stage.await_reply(pull, "open again");
  stage.await(fmt::format("the bot did not revert and reopen #{}", pull), [&] {
    const Pull now = stage.repo().pull(pull);
    return now.open && includes(now.labels, "Reverted") &&
           stage.repo().log("main").front().title().starts_with("Revert");
  });
}

void rebase_and_land_again(Stage& stage, int pull) {
  stage.heading("A rebase, a fix and a second landing");
  stage.say(pull, writer, "@mergebot rebase");
  stage.await_reply(pull, "git pull --rebase");
  stage.await(fmt::format("the bot did not rebase #{}", pull), [&] {
    return stage.repo().log(stage.repo().pull(pull).head).front().parents.front() == stage.repo().tip("main");
  });

  stage.push_to(pull);
  stage.approve(pull, maintainer);
  stage.say(pull, writer, "@mergebot label \"release notes: fix\"\n@mergebot merge");
  stage.await_reply(pull, "Merge started");

  stage.finish_ci(pull, true);
  await_landing(stage, pull);
}

}  // namespace

void play_acts(Stage& stage) {
  ordinary_merge(stage);
  broken_trunk(stage);
  const int forced = forced_merge(stage);
  revert_a_landing(stage, forced);
  rebase_and_land_again(stage, forced);
  queue_with_a_bad_pull(stage);
  stage.show_history();
}

}  // namespace mergebot::demo
