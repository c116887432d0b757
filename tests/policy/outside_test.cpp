#include "core/audit/outside.hpp"

#include <catch2/catch.hpp>

namespace mergebot {
namespace {

TEST_CASE("a commit's pusher is known only from a push that brought it") {
  const Pushes pushes{{"a", "c", "ana"}, {"d", "f", "bo"}};
  CHECK(pushers_of({"g", "f", "e", "d", "c", "b"}, pushes) == Strings{"", "bo", "bo", "", "ana", "ana"});
}

TEST_CASE("outside commits make one entry for each PR and each pusher's run") {
  std::vector<ForeignCommit> commits{{"a", "A", "ana", 7}, {"b", "B", "ana", 7}, {"c", "C", "ana"}};
  commits.insert(commits.end(), 22, {"d", "D"});
  const auto landings = outside_landings(commits, "main");
  REQUIRE(landings.size() == 3);
  CHECK(landings[0].pull == 7);
  CHECK(landings[0].entry.detail == "b on main; merged by hand; skipped: the whole gate");
  CHECK(landings[1].entry.detail == "c on main; pushed: c C; skipped: the whole gate");
  CHECK(landings[2].entry.actor == "(unknown)");
  CHECK_THAT(landings[2].entry.detail, Catch::Contains("pushed: 2 earlier commits, d D"));
}

}  // namespace
}  // namespace mergebot
