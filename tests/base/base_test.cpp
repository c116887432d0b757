#include <atomic>
#include <catch2/catch.hpp>
#include <thread>

#include "base/cache.hpp"
#include "base/errors.hpp"
#include "base/markdown.hpp"
#include "base/side_by_side.hpp"
#include "base/wildcard.hpp"

namespace mergebot {
namespace {

using namespace std::chrono_literals;

TEST_CASE("the cache keeps to its weight by dropping what was used longest ago") {
  Cache<std::string, int> cache(35'000);
  const auto store = [&](const std::string& url, std::size_t bytes) {
    cache.keep(url, std::make_shared<int>(), bytes);
  };
  for (const auto* url : {"a", "b", "b", "c"}) store(url, 10'000);
  CHECK(cache.find("a"));
  store("d", 10'000);
  CHECK_FALSE(cache.find("b"));
  store("c", 30'000);
  CHECK_FALSE(cache.find("c"));
  CHECK((cache.find("a") && cache.find("d")));
  cache.forget("a");
  CHECK_FALSE(cache.find("a"));
}

TEST_CASE("times read with a fraction or an offset") {
  for (const auto* text : {"2026-01-31T09:30:00Z", "2026-01-31T09:30:00.250Z", "2026-01-31T01:30:00-08:00"}) {
    CHECK(format_time(parse_time(text).value()) == "2026-01-31T09:30:00Z");
  }
  for (const auto* text : {"", "2026-01-31", "2026-01-31T09:30:00", "2026-01-31T09:30:00Z!"})
    CHECK_FALSE(parse_time(text));
}

TEST_CASE("durations need a unit, and are written in the largest exact one") {
  CHECK(parse_duration("1.5h") == 90min);
  CHECK(parse_duration("100 ms") == 100ms);
  for (const auto* text : {"5", "m", "-1s", "infd", "9999d", "1w"}) CHECK_FALSE(parse_duration(text));
  CHECK(format_duration(120min) == "2h");
  CHECK(format_duration(90s) == "90s");
}

TEST_CASE("text is cut and mended on whole characters") {
  CHECK(shorten("ééé", 6) == "ééé");
  CHECK(shorten("éééé", 6) == "é…");
  CHECK(valid_utf8("a\xC0\x80é\xED\xA0\x80") == "a��é���");
  CHECK(one_line("a\r\nb\x1B") == "a  b ");
  CHECK(split_lines("a\r\n\rb\n") == std::vector<std::string_view>{"a", "", "b"});
}

TEST_CASE("only a close word is suggested") {
  CHECK(nearest("mrege", {"revert", "merge"}) == "merge");
  CHECK_FALSE(nearest("deploy", {"revert", "merge"}));
  CHECK_FALSE(nearest("x", {"-f"}));
}

TEST_CASE("a wildcard matches the whole name") {
  CHECK(matches_wildcard("release/*", "release/2/x"));
  CHECK(matches_wildcard("a*b*b", "abb"));
  CHECK_FALSE(matches_wildcard("ab*ba", "aba"));
  CHECK_FALSE(matches_wildcard("release", "release/2"));
  CHECK(matches_any_ignoring_case({"Topic:*"}, "topic: docs"));
}

TEST_CASE("quoted text cannot get out of its quotes") {
  CHECK(markdown::code("a` @all\n# b") == "`` a` @all # b ``");
  CHECK(markdown::code_block("```\n@all") == "````\n```\n@all\n````\n");
  CHECK_FALSE(contains(markdown::code("<!-- mergebot:ci-status -->"), "<!-- mergebot:"));
  CHECK(markdown::link("log", "javascript:alert(1)") == "log");
  CHECK(markdown::link("log", "https://ci.example/a) @all") == "[log](https://ci.example/a%29%20@all)");
  CHECK(markdown::code_list({"a", "b", "c"}, 2) == "`a`, `b` and 1 more");
}

TEST_CASE("jobs side by side all run, even if one throws") {
  std::atomic<int> done = 0;
  std::vector<std::function<void()>> jobs(40, [&] { ++done; });
  jobs[3] = [] { throw InputError("no"); };
  CHECK_THROWS_AS(side_by_side(jobs), InputError);
  CHECK(done == 39);
}

}  // namespace
}  // namespace mergebot
