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

void forced_merge(Stage& stage) {
  stage.heading("A forced merge");
  const int pull = stage.open_pull(writer, "Stop the nightly build from filling its disk");
  stage.approve(pull, maintainer);
  const std::string command = "@mergebot merge -f \"the runners are out of disk\"";
  stage.say(pull, writer, command);
  stage.await_reply(pull, "maintain");

  stage.say(pull, maintainer, command);
  await_landing(stage, pull);
}

}  // namespace

void play_acts(Stage& stage) {
  ordinary_merge(stage);
  forced_merge(stage);
  stage.show_history();
}

}  // namespace mergebot::demo
