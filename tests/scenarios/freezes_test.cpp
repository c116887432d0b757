#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {

TEST_CASE("a merge waits out a freeze by the calendar, however long, and then lands by itself") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  const auto in = [&](Duration time) { return format_time(s.clock.now() + time).substr(0, 16); };
  s.set_settings("merge: {method: push, timeout: 5m, freezes: [{from: '" + in(0min) + "', to: '" + in(9min) + "'}]}");
  s.finish_ci(run);
  CHECK_THAT(s.ask(s.green_pull(), who::author, "@mergebot merge"), mentions("Merge failed", "frozen", "UTC"));

  s.wait(7min);
  CHECK(s.state(pr) == "waiting");
  s.wait(2min);
  CHECK(s.landed(pr));
}

TEST_CASE("an issue that looks like a freeze is told once why it is none") {
  Scenario s;
  const int issue = s.repo.open_issue(who::maintainer, "MERGE BLOCKING: the runners are down");
  const int ordinary = s.repo.open_issue(who::maintainer, "A typo");
  const int real = s.repo.open_issue(who::maintainer, "Down", "MERGE BLOCKING");
  s.settle();
  s.repo.add_label(real, "ci: sev");
  s.wait(5s);
  s.repo.edit(issue, who::maintainer, {.body = "Since noon"});
  s.wait(5s);

  REQUIRE(s.replies(issue).size() == 1);
  CHECK_THAT(s.last_reply(issue), mentions("does not freeze", "ci: sev"));
  CHECK(s.replies(ordinary).empty());
  CHECK(s.replies(real).empty());
}

TEST_CASE("the audit log says who began a freeze, and who lifted it") {
  Scenario s;
  const int issue = s.repo.open_issue(who::maintainer, "Down", "MERGE BLOCKING");
  s.repo.add_label(issue, "ci: sev", who::maintainer);
  s.settle();
  s.repo.edit(issue, who::reviewer, {.title = "Still down"});
  s.settle();
  s.repo.remove_label(issue, "ci: sev", who::triager);
  s.settle();

  Strings entries;
  for (const auto& line : s.audit()) {
    if (line.action.starts_with("freeze")) entries.push_back(join({line.action, line.actor, line.detail}, " "));
  }
  CHECK(entries == Strings{"freeze_ended dana issue #1", "freeze_began carol issue #1"});
}

}  // namespace mergebot::scenario
