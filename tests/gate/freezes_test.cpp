#include <catch2/catch.hpp>

#include "gate/gate_case.hpp"

namespace mergebot {
namespace {

using std::chrono::hours;
using std::chrono::minutes;

Instant utc(const std::string& text) { return parse_time(text + ":00Z").value_or(Instant{}); }

WallTime each_week(int days_after_monday, minutes time) { return {"", true, hours(24 * days_after_monday) + time}; }

TEST_CASE("only a writer's open incident freezes merges") {
  const auto frozen = [](const std::string& body, const Strings& labels, Role role = Role::write, bool open = true) {
    return freezes_merges({.body = body, .open = open, .labels = labels}, role);
  };
  CHECK(frozen("**MERGE BLOCKING**", {"ci: sev"}));
  CHECK(frozen("", {"CI: SEV", "merge blocking"}));
  CHECK_FALSE(frozen("MERGE BLOCKING", {"merge blocking"}));
  CHECK_FALSE(frozen("Not merge blocking <!-- write MERGE BLOCKING to freeze -->", {"ci: sev"}));
  CHECK_FALSE(frozen("MERGE BLOCKING", {"ci: sev"}, Role::triage));
  CHECK_FALSE(frozen("MERGE BLOCKING", {"ci: sev"}, Role::admin, false));
}

TEST_CASE("an issue that only looks like a freeze is told all that it lacks") {
  using Catch::Contains;
  const auto told = [](const Issue& issue, Role role = Role::write) { return why_no_freeze(issue, role).value_or(""); };
  CHECK(told({.title = "MERGE BLOCKING", .labels = {"ci: sev"}}).empty());
  CHECK(told({.title = "A bug", .body = "Not merge blocking"}).empty());
  CHECK(told({.title = "MERGE BLOCKING", .open = false}).empty());
  CHECK_THAT(told({.title = "MERGE BLOCKING"}), Contains("`ci: sev`") && !Contains("capitals"));
  CHECK_THAT(told({.body = "<!-- MERGE BLOCKING -->", .labels = {"ci: sev"}}), Contains("HTML comment"));
  CHECK_THAT(told({.title = "Merge-blocking outage", .author = "otto"}, Role::read),
             Contains("`otto` has none") && Contains("`ci: sev`") && Contains("capitals"));
}

TEST_CASE("a weekly freeze follows the clock on the wall across its changes") {
  const FreezeWindow weekend{each_week(4, hours(16)), each_week(0, hours(8)), "Europe/Berlin"};
  // Berlin skips 02:00 to 03:00 on 28 March 2027, and repeats it on 31 October.
  const FreezeWindow night{each_week(6, minutes(135)), each_week(6, minutes(165)), "Europe/Berlin"};
  const FreezeWindow morning{each_week(6, minutes(150)), each_week(6, hours(6)), "Europe/Berlin"};
  struct Row {
    const FreezeWindow* window;
    std::string now;
    bool frozen;
    std::string changes_at;
  };
  for (const auto& row : std::vector<Row>{
           {&weekend, "2027-03-26T14:59", false, "2027-03-26T15:00"},
           {&weekend, "2027-03-26T15:00", true, "2027-03-29T06:00"},
           {&weekend, "2027-03-29T05:59", true, "2027-03-29T06:00"},
           {&weekend, "2027-03-29T06:00", false, "2027-04-02T14:00"},
           {&weekend, "2027-10-29T14:00", true, "2027-11-01T07:00"},
           {&morning, "2027-03-28T00:59", false, "2027-03-28T01:00"},
           {&morning, "2027-03-28T01:00", true, "2027-03-28T04:00"},
           {&night, "2027-10-31T00:15", true, "2027-10-31T01:45"},
           {&night, "2027-10-31T01:45", false, "2027-11-07T01:15"},
       }) {
    CAPTURE(row.now);
    const std::vector windows{*row.window};
    const auto found = calendar_freeze(windows, "main", utc(row.now));
    CHECK((found.window != nullptr) == row.frozen);
    CHECK(found.changes_at == utc(row.changes_at));
  }
}

TEST_CASE_METHOD(GateCase, "a freeze by date blocks its branches, and says when it ends") {
  const auto midnight = std::chrono::floor<minutes>(gate_now.time_since_epoch());
  merge().freezes = {{{"then", false, midnight}, {"later", false, midnight + hours(20)}, "Asia/Tokyo", {"release/*"}}};
  expect(*this, {});
  CHECK_FALSE(verdict().changes_at);
  merge().freezes.front().branches.emplace_back("main");
  expect(*this, {Kind::freeze}, {"merge.freezes", "Fri 2024-10-04 20:00 (Asia/Tokyo)"});
  CHECK(verdict().changes_at == gate_now + hours(11));
  options.mode = MergeMode::force;
  CHECK(verdict().skipped == Strings{"merge freeze (then to later, Asia/Tokyo)"});
}

}  // namespace
}  // namespace mergebot
