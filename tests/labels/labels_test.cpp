#include <catch2/catch.hpp>

#include "core/labels/automatic.hpp"
#include "core/labels/cc_line.hpp"
#include "core/labels/ci_tags.hpp"
#include "core/labels/reminder.hpp"

namespace mergebot {
namespace {

std::vector<AutoLabel> example_rules() {
  return {{.label = "hardware", .has_label = {"gpu"}},
          {.label = "gpu", .has_label = {"module: *", "hardware"}},
          {.label = "module: rocm", .title = "(?i)rocm", .paths = {"hip/**"}},
          {.label = "docs", .paths = {"docs", "-docs/api"}},
          {.label = "outside", .outside_author = true}};
}

}  // namespace

TEST_CASE("automatic labels run to a fixed point") {
  const auto [facts, added] = GENERATE(table<LabelFacts, Strings>({
      {{.title = "Fix a typo", .files = {"src/docs"}}, {}},
      {{.title = "[ROCm] Fix"}, {"module: rocm", "gpu", "hardware"}},
      {{.files = {"a", "hip/b/c"}}, {"module: rocm", "gpu", "hardware"}},
      {{.title = "rocm", .labels = {"Module: ROCm", "GPU"}}, {"hardware"}},
      {{.files = {"docs/a.md"}, .outside_author = true}, {"docs", "outside"}},
      {{.files = {"docs/api/a.md"}}, {}},
  }));
  CHECK(automatic_labels(example_rules(), facts) == added);
}

TEST_CASE("a label that was removed is not added, and nothing follows from it") {
  CHECK(automatic_labels(rules_still_open(example_rules(), {"GPU"}), {.title = "rocm"}) == Strings{"module: rocm"});
}

TEST_CASE("subscribers are named once") {
  CHECK(subscribers_of({{"a", {"ana", "acme/gpu"}}, {"b", {"Ana", "bo"}}, {"c", {"cy"}}}, {"B", "a"}) ==
        Strings{"ana", "acme/gpu", "bo"});
}

TEST_CASE("the cc line is kept up to date, and the rest is left alone") {
  const auto [before, subscribers, after] = GENERATE(table<Description, Strings, Description>({
      {{"", {}}, {"ana"}, {"cc @ana", {"ana"}}},
      {{"Text", {}}, {}, {"Text", {}}},
      {{"Text", {}}, {"ana", "acme/gpu"}, {"Text\n\ncc @ana @acme/gpu", {"ana", "acme/gpu"}}},
      {{"A\r\nB\r\n", {}}, {"ana"}, {"A\r\nB\r\n\r\ncc @ana", {"ana"}}},
      {{"A\r\nCC: @bo, @cy\r\nB", {}}, {"ana"}, {"A\r\ncc @bo @cy @ana\r\nB", {"ana"}}},
      {{"cc: @Ana", {}}, {"ana"}, {"cc: @Ana", {}}},
      {{"cc @ana", {}}, {}, {"cc @ana", {}}},
      {{"cc @ana @bo @cy", {"ana", "cy"}}, {"cy"}, {"cc @bo @cy", {"cy"}}},
      {{"Text\n\ncc @ana", {"ana"}}, {}, {"Text", {}}},
      {{"Rewritten", {"ana"}}, {"ana"}, {"Rewritten\n\ncc @ana", {"ana"}}},
      {{"cc @bo please look", {}}, {"ana"}, {"cc @bo please look\n\ncc @ana", {"ana"}}},
      {{"> cc @bo", {}}, {"ana"}, {"> cc @bo\n\ncc @ana", {"ana"}}},
      {{"```\ncc @ana\n```", {}}, {"ana"}, {"```\ncc @ana\n```\n\ncc @ana", {"ana"}}},
      {{"<!--\ncc @you\n-->", {}}, {"ana"}, {"<!--\ncc @you\n-->\n\ncc @ana", {"ana"}}},
      {{"~~~\nnever closed", {}}, {"ana"}, {"cc @ana\n\n~~~\nnever closed", {"ana"}}},
      {{"", {}}, {"ana_corp", "helper[bot]"}, {"cc @ana_corp @helper[bot]", {"ana_corp", "helper[bot]"}}},
  }));
  const auto result = with_cc_line(before, subscribers).value();
  CHECK(result.text == after.text);
  CHECK(result.added_by_bot == after.added_by_bot);
  // Otherwise the bot's own edit would call for another, for ever.
  CHECK(with_cc_line(result, subscribers) == result);
}

TEST_CASE("the limit on a description counts characters") {
  std::string text;
  for (int i = 0; i < 65527; ++i) text += "é";
  CHECK(with_cc_line({text, {}}, {"ana"}).has_value());
  CHECK_FALSE(with_cc_line({text + "x", {}}, {"ana"}).has_value());
}

TEST_CASE("only a standing approval of the very commit, or a CI label on it, vouches for it") {
  const std::vector<Review> reviews{{.reviewer = "ana", .state = ReviewState::approved, .commit = "new"},
                                    {.reviewer = "bo", .state = ReviewState::approved, .commit = "old"},
                                    {.reviewer = "cy", .state = ReviewState::approved, .commit = "new"},
                                    {.reviewer = "cy", .state = ReviewState::changes_requested, .commit = "new"},
                                    {.reviewer = "di", .state = ReviewState::commented, .commit = "new"}};
  CHECK(vouchers_for("new", reviews, {{"ciflow/slow", "ed"}, {"triaged", "flo"}}, {"ciflow/*"}) ==
        Strings{"ed", "ana"});
}

TEST_CASE("tags are wanted at the vetted head of an open PR") {
  Pull pull{.number = 7, .head = "abc", .labels = {"bug", "ciflow/slow"}};
  CHECK(wanted_ci_tags(pull, {"ciflow/*"}, true) == TagTargets{{"ciflow/slow/7", "abc"}});
  CHECK(wanted_ci_tags(pull, {"ciflow/*"}, false) == TagTargets{{"ciflow/slow/7", ""}});
  pull.open = false;
  CHECK(wanted_ci_tags(pull, {"ciflow/*"}, true) == TagTargets{{"ciflow/slow/7", ""}});

  CHECK(is_ci_tag_of("ciflow/slow/7", 7, {"ciflow/*"}));
  for (const auto* other : {"ciflow/slow/17", "ciflow/7", "v1/7"}) CHECK_FALSE(is_ci_tag_of(other, 7, {"ciflow/*"}));
}

TEST_CASE("a reminder names each missing group") {
  const LabelSettings settings{.required = {{"notes:*", "silent"}}, .expected = {{"topic:*"}, {"area:*"}}};
  CHECK_THAT(label_reminder({.author = "ana", .labels = {"area: io"}}, settings, "bot").value_or(""),
             Catch::StartsWith("@ana") && Catch::Contains("- one of `notes:*`") && Catch::Contains("- `topic:*`") &&
                 !Catch::Contains("area"));
  CHECK_FALSE(label_reminder({.labels = {"silent", "topic: x", "area: io"}}, settings, "bot"));
}

}  // namespace mergebot
