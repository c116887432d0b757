#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <catch2/catch.hpp>
#include <latch>

#include "github/scripted_github.hpp"

namespace mergebot::testing {

using namespace std::chrono_literals;
using Catch::Contains;

namespace {

const std::string comments_route = "GET " + repo_root + "/issues/1/comments";
const std::string artifacts_route = "GET " + repo_root + "/actions/runs/1/artifacts";

int page_asked_for(const http::Request& request) {
  const auto page = query_value(request, "page");
  return page.empty() ? 1 : std::stoi(page);
}

/// A list of the items with the ids `first` to `last`.
struct NumberedList {
  int first = 1;
  int last = 0;
  std::function<std::string(int)> item = [](int id) { return comment_json(id); };
  std::string key;
  int miscount = 0;
  std::string origin = "https://forge.test";

  [[nodiscard]] http::Response page_for(const http::Request& request) const {
    const int page = page_asked_for(request);
    const int pages = (last - first + 100) / 100;
    Strings items;
    for (int id = first + (page - 1) * 100; id <= last && items.size() < 100; ++id) items.push_back(item(id));
    http::Response response{.body = "[" + join(items, ",") + "]"};
    if (!key.empty()) {
      response.body =
          fmt::format(R"({{"total_count": {}, "{}": {}}})", last - first + 1 + miscount, key, response.body);
    }
    if (page < pages) {
      const auto url =
          replace_all(request.target.substr(0, request.target.find("&page=")), "https://forge.test", origin);
      response.headers["Link"] =
          fmt::format(R"(<{0}&page={1}>; rel="next", <{0}&page={2}>; rel="last")", url, page + 1, pages);
    }
    return with_etag(request, response);
  }

  void serve(ScriptedGitHub& gh, const std::string& route) const {
    gh.client.on(route, [list = *this](const http::Request& request, auto&&) { return list.page_for(request); });
  }
};

NumberedList artifact_list(int first, int last) {
  return {first, last, [](int id) { return fmt::format(R"({{"id": {}, "name": "junit"}})", id); }, "artifacts"};
}

template <typename Item>
bool has_ids(const std::vector<Item>& items, int first, int last) {
  int expected = first;
  return std::ssize(items) == last - first + 1 &&
         std::ranges::all_of(items, [&](const Item& item) { return item.id == expected++; });
}

}  // namespace

TEST_CASE("a list is complete however it grew or shrank since it was cached") {
  const int before = GENERATE(0, 100, 150, 200, 300);
  const int after = GENERATE(0, 99, 100, 101, 200, 201, 401);
  CAPTURE(before, after);
  ScriptedGitHub gh;
  for (const int size : {before, after}) {
    NumberedList{.last = size}.serve(gh, comments_route);
    artifact_list(1, size).serve(gh, artifacts_route);
    CHECK(has_ids(gh.project()->comments(1), 1, size));
    CHECK(has_ids(gh.project()->artifacts(1), 1, size));
  }
  CHECK(query_value(gh.client.sent(comments_route).at(0), "per_page") == "100");
}

TEST_CASE("the pages after the first are read side by side, and once if they add up") {
  ScriptedGitHub gh;
  std::latch all_asked(3);
  gh.client.on(artifacts_route, [&](const http::Request& request, auto&&) {
    if (page_asked_for(request) > 1) all_asked.arrive_and_wait();
    return artifact_list(1, 400).page_for(request);
  });
  CHECK(has_ids(gh.project()->artifacts(1), 1, 400));
  CHECK(gh.client.count(artifacts_route) == 4);
}

TEST_CASE("an item that shifts onto a page already read is not lost") {
  ScriptedGitHub gh;
  // The first item goes as soon as the first page has been served.
  std::atomic<int> served = 0;
  gh.client.on(artifacts_route, [&](const http::Request& request, auto&&) {
    return artifact_list(served++ == 0 ? 1 : 2, 150).page_for(request);
  });
  CHECK(has_ids(gh.project()->artifacts(1), 2, 150));

  served = 0;
  gh.client.on(comments_route, [&](const http::Request& request, auto&&) {
    return NumberedList{.first = served++ == 0 ? 1 : 2, .last = 150}.page_for(request);
  });
  CHECK(has_ids(gh.project()->comments(1), 2, 150));
}

TEST_CASE("a list that never holds still is an error") {
  ScriptedGitHub gh;
  std::atomic<int> served = 0;
  gh.client.on(artifacts_route,
               [&](const http::Request& request, auto&&) { return artifact_list(++served, 190).page_for(request); });
  CHECK_THAT(transient_error_of([&] { static_cast<void>(gh.project()->artifacts(1)); }).what(),
             Contains("kept changing"));
}

TEST_CASE("a steady list is believed over its total") {
  ScriptedGitHub gh;
  auto list = artifact_list(1, 200);
  list.miscount = GENERATE(-1, 700);
  list.serve(gh, artifacts_route);
  CHECK(has_ids(gh.project()->artifacts(1), 1, 200));
}

TEST_CASE("a Link to another origin is not followed, and the list is still complete") {
  ScriptedGitHub gh;
  NumberedList{.last = GENERATE(150, 350), .origin = "https://elsewhere.test"}.serve(gh, comments_route);
  const auto comments = gh.project()->comments(1);
  CHECK(comments.size() % 100 == 50);
  CHECK(comments.size() > 100);
}

TEST_CASE("a cursor is followed, and an item that comes twice counts once") {
  ScriptedGitHub gh;
  gh.client.on("GET " + repo_root + "/issues", [](const http::Request& request, auto&&) -> http::Response {
    if (query_value(request, "after") == "a,b") return {.body = "[" + issue_json(1) + "," + issue_json(2) + "]"};
    return {.headers = {{"link", "<" + api_root + repo_root + "/issues?after=a,b>; rel=\"next\""}},
            .body = "[" + issue_json(1) + "]"};
  });
  CHECK(gh.project()->open_issues("").size() == 2);
}

TEST_CASE("a list without end is an error") {
  ScriptedGitHub gh;
  const auto link = "<" + api_root + repo_root + "/issues/1/comments>; rel=\"next\"";
  gh.client.reply(comments_route, {{.headers = {{"Link", link}}, .body = "[]"}});
  CHECK_THAT(transient_error_of([&] { static_cast<void>(gh.project()->comments(1)); }).what(), Contains("1000 pages"));
}

TEST_CASE("polling for pull requests stops at `since`, and is free while nothing changes") {
  ScriptedGitHub gh;
  const auto route = "GET " + repo_root + "/pulls";
  const auto now = gh.clock.now();
  const auto minutes_old = [now](int number) {
    return pull_json(number, fmt::format("'updated_at': '{}',", format_time(now - number * 1min)));
  };
  NumberedList{.last = 900, .item = minutes_old}.serve(gh, route);
  CHECK(gh.project()->pulls_updated_since(now - 120min + 500ms).size() == 120);
  CHECK(gh.client.count(route) == 2);
  CHECK(gh.project()->pulls_updated_since(now - 3min).size() == 3);
  CHECK(gh.client.count(route) == 3);
  CHECK(gh.client.charged() == 2);
  CHECK_THAT(gh.client.sent(route).at(0).target, Contains("direction=desc&sort=updated&state=all"));
}

TEST_CASE("polling stays free when the pages are larger than the cache, and misses nothing further back") {
  ScriptedGitHub gh;
  const auto now = gh.clock.now();
  const auto large = [now](int number) {
    return pull_json(number, fmt::format("'updated_at': '{}', 'body': '{}',", format_time(now - number * 1min),
                                         std::string(200'000, 'x')));
  };
  NumberedList{.last = 50, .item = large}.serve(gh, "GET " + repo_root + "/pulls");
  for (int poll = 0; poll < 3; ++poll) CHECK(gh.project()->pulls_updated_since(now - 2min).size() == 2);
  CHECK(gh.client.charged() == 1);
  CHECK(gh.project()->pulls_updated_since(now - 5min).size() == 5);
}

TEST_CASE("polling for comments is free while nothing changes") {
  ScriptedGitHub gh;
  const auto route = "GET " + repo_root + "/issues/comments";
  const auto just_now = fmt::format("'updated_at': '{}',", format_time(gh.clock.now()));
  NumberedList{.last = 2, .item = [&](int id) { return comment_json(id, just_now); }}.serve(gh, route);
  for (const auto since : {gh.clock.now() - 2min, gh.clock.now() - 1min, gh.clock.now()})
    CHECK(gh.project()->comments_updated_since(since).at(1).issue == 12);
  CHECK(gh.client.count(route) == 3);
  CHECK(gh.client.charged() == 1);
  CHECK(query_value(gh.client.sent(route).at(0), "since") == "2027-01-15T00:00:00Z");
}

TEST_CASE("check runs are complete however many were expected") {
  ScriptedGitHub gh;
  const auto commit = "GET " + repo_root + "/commits/" + sha_a;
  gh.client.reply("GET " + repo_root + "/actions/runs", "{'total_count': 0}");
  gh.client.reply(commit + "/check-suites", "{'total_count': 0}");
  gh.client.reply(commit + "/statuses", "[]");
  const NumberedList checks{1, 350, [](int id) { return check_run_json(id); }, "check_runs"};
  const int expected = GENERATE(0, 150, 350, 600);
  const CiReport heard{.runs = {WorkflowRun{}}, .check_runs = std::vector<CheckRun>(expected)};
  // No page is answered until all that were expected have been asked for.
  std::latch asked_for((expected + 99) / 100);
  gh.client.on(commit + "/check-runs", [&](const http::Request& request, auto&&) {
    if (100 * (page_asked_for(request) - 1) < expected) asked_for.arrive_and_wait();
    return checks.page_for(request);
  });
  CHECK(has_ids(gh.project()->ci_expecting(sha_a, heard).check_runs, 1, 350));
  CHECK(gh.client.count(commit + "/check-runs") == (expected == 600 ? 6 : 4));
}

}  // namespace mergebot::testing
