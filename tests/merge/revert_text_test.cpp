#include <catch2/catch.hpp>

#include "core/cherry_pick/cherry_pick.hpp"
#include "core/revert/revert.hpp"

namespace mergebot {

TEST_CASE("an inert line closes no issue and skips no CI") {
  const auto [text, inert] = GENERATE(table<std::string, std::string>({
      {"Need to revert #12 too", "Need to revert #12 too"},
      {"prefixes #12 and fixtures #3", "prefixes #12 and fixtures #3"},
      {"Fixes #12, closes: #13", "Fixes ref #12, closes ref #13"},
      {"FIX#1", "FIX ref #1"},
      {"closed acme/widgets#4", "closed ref acme/widgets#4"},
      {"resolve GH-4", "resolve ref GH-4"},
      {"Pull Request resolved: https://h/a/b/pull/1", "Pull Request resolved ref https://h/a/b/pull/1"},
      {"fixes\n#1", "fixes ref #1"},
      {"slow [Skip CI] [no ci]", "slow (Skip CI) (no ci)"},
  }));
  CHECK(inert_line(text, 100) == inert);
}

TEST_CASE("a revert's message names each commit, and its reason adds no line") {
  const RevertOrder order{1, "bob", "slow\n\nRequested-by: carol", "weird", "https://h/c"};
  CHECK(revert_text::commit_message(order, {2, "Fix #9 (#2)", "https://h/pull/2", {"p", {"a", "b"}}}) ==
        "Revert \"Fix ref #9 (#2)\"\n\n"
        "This reverts commit b.\nThis reverts commit a.\nIt was stacked on #1, which is reverted too.\n\n"
        "Reason: slow  Requested-by: carol\nClass: weird\nRequested-by: bob\nLink: https://h/c\n"
        "Reverted-pull-request: https://h/pull/2\n");
}

TEST_CASE("a revert needs a review for each of its causes") {
  const auto limit = std::chrono::days(30);
  CHECK_FALSE(why_revert_needs_review({.age = limit}, limit));
  CHECK_THAT(why_revert_needs_review({{"rules.yaml"}, "old", limit + Duration(1)}, limit).value(),
             Catch::Contains("`rules.yaml`") && Catch::Contains("`old`") && Catch::Contains("30d"));
}

TEST_CASE("the commands to run by hand fit the kind of landing, and are safe to paste") {
  CHECK(LandedChange{"p", {"a"}}.git_arguments() == "a");
  CHECK(LandedChange{"p", {"a"}, true}.git_arguments() == "-m 1 a");
  CHECK(LandedChange{"p", {"a", "b"}}.git_arguments() == "p..b");
  CHECK_THAT(steps_by_hand("it's;$x", "new", {}), Catch::Contains(R"(-c new 'origin/it'\''s;$x')"));
}

TEST_CASE("three classes of cherry-pick need --fixes") {
  const auto [kind, needed] = GENERATE(table<std::string, bool>(
      {{"regression", true}, {"critical", true}, {"fixnewfeature", true}, {"docs", false}, {"release", false}}));
  CHECK(pick_text::missing_fixes({"r", kind, std::nullopt}).has_value() == needed);
  CHECK(pick_text::missing_fixes({"r", kind, " "}).has_value() == needed);
  CHECK_FALSE(pick_text::missing_fixes({"r", kind, "#1"}));
}

TEST_CASE("a picked commit keeps its trailers in its last paragraph") {
  const auto [original, start] = GENERATE(table<std::string, std::string>({
      {"docs: a title\n", "docs: a title\n\n"},
      {"Title\n\nSome words.\n", "Title\n\nSome words.\n\n"},
      {"Title\n\nCo-authored-by: A <a@b>\n", "Title\n\nCo-authored-by: A <a@b>\n"},
  }));
  CHECK(pick_text::commit_message(original, "abc") == start + "(cherry picked from commit abc)\n");
}

TEST_CASE("a picked commit does not skip CI") {
  CHECK(pick_text::commit_message("Docs [skip ci]", "abc").starts_with("Docs (skip ci)\n"));
}

TEST_CASE("a cherry-pick's title stays conventional") {
  const auto [title, picked] = GENERATE(table<std::string, std::string>({
      {"Round the total", "[release/1] Round the total"},
      {"fix: round the total", "fix: round the total [release/1]"},
      {"feat(api)!: closes #3", "feat(api)!: closes ref #3 [release/1]"},
      {"fix: #3", "fix: #3 [release/1]"},
  }));
  CHECK(pick_text::title({.title = title}, "release/1") == picked);
  CHECK(pick_text::title({.title = title + std::string(300, 'x')}, std::string(200, 'b')).size() <= 256);
}

TEST_CASE("what a cherry-pick fixes is a link only if it is nothing else") {
  const auto [fixes, shown] = GENERATE(table<std::string, std::string>({
      {"#12", "#12"},
      {"https://h/1", "[`https://h/1`](https://h/1)"},
      {"@everyone fixes #1", "`@everyone fixes ref #1`"},
  }));
  CHECK_THAT(pick_text::description({"r", "critical", fixes}, {}, {"p", {"a"}}, "bob", ""),
             Catch::Contains("- Problem: " + shown + "\n"));
}

}  // namespace mergebot
