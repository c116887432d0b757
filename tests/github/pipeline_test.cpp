#include <catch2/catch.hpp>

#include "github/scripted_github.hpp"

namespace mergebot::testing {

using namespace std::chrono_literals;
using Catch::Contains;

using forge::Urgency;

namespace {

const std::string pull_route = "GET " + repo_root + "/pulls/1";
const std::string edit_route = "PATCH " + repo_root + "/issues/comments/1";
const std::string log_route = "GET " + repo_root + "/actions/jobs/9/logs";

http::Response redirect(int status, const std::string& location) {
  return {.status = status, .headers = {{"Location", location}}};
}

http::Headers allowance(int remaining, Instant reset) {
  return {{"x-ratelimit-limit", "1000"},
          {"x-ratelimit-remaining", std::to_string(remaining)},
          {"x-ratelimit-reset", std::to_string(reset.time_since_epoch() / 1s)}};
}

TransientError failure_to_read(const ScriptedGitHub& gh, Urgency urgency = Urgency::landing) {
  return transient_error_of([&] { static_cast<void>(gh.project(urgency)->pull(1)); });
}

int edits_until_held_back(const ScriptedGitHub& gh, Urgency urgency) {
  int edits = 0;
  try {
    for (; edits < 200; ++edits) gh.project(urgency)->edit_comment(1, "x");
  } catch (const TransientError& error) {
    CHECK(error.retry_at() > gh.clock.now());
  }
  return edits;
}

}  // namespace

TEST_CASE("a request says who asks, and for which version") {
  ScriptedGitHub gh;
  gh.client.reply(pull_route, pull_json(1));
  CHECK(gh.project()->pull(1).number == 1);
  CHECK(gh.client.sent(pull_route).at(0).headers == http::Headers{{"Accept", "application/vnd.github+json"},
                                                                  {"Authorization", "Bearer account-secret"},
                                                                  {"User-Agent", "mergebot"},
                                                                  {"X-GitHub-Api-Version", "2022-11-28"}});
}

TEST_CASE("a cached answer is used only after a 304") {
  ScriptedGitHub gh;
  gh.client.reply(pull_route, pull_json(1));
  CHECK(gh.project()->pull(1).open);
  CHECK(gh.project()->pull(1).open);
  CHECK(gh.client.count(pull_route) == 2);
  CHECK(gh.client.charged() == 1);
  gh.client.reply(pull_route, pull_json(1, "'state': 'closed',"));
  CHECK_FALSE(gh.project()->pull(1).open);
}

TEST_CASE("a renamed repository's redirect is followed with the same request") {
  ScriptedGitHub gh;
  gh.repository.id = 0;
  gh.client.reply("PATCH /repos/acme/widgets/issues/comments/1",
                  {redirect(GENERATE(301, 302, 307), "/api/v3/repositories/7/issues/comments/1")});
  gh.client.reply(edit_route, "{}");
  gh.project()->edit_comment(1, "hello");
  const auto request = gh.client.sent(edit_route).at(0);
  CHECK(request.body == js("{'body':'hello'}"));
  CHECK(request.headers.at("Authorization") == "Bearer account-secret");
}

TEST_CASE("unsafe and endless redirects are not followed") {
  const auto [location, cause] = GENERATE(table<std::string, std::string>({
      {"http://forge.test/api/v3/x", "from https to http"},
      {"https://elsewhere.test/x", "another host"},
      {"ftp://forge.test/x", "no usable address"},
      {"", "no usable address"},
      {api_root + repo_root + "/issues/comments/1", "more than 5 times"},
  }));
  ScriptedGitHub gh;
  gh.client.reply(edit_route, {redirect(307, location)});
  CHECK_THAT(transient_error_of([&] { gh.project()->edit_comment(1, "x"); }).what(), Contains(cause));
}

TEST_CASE("a download from another origin gets no credentials, and resumes without repeating a byte") {
  const std::string blob = GENERATE("https://blobs.test/log", "https://forge.test:8443/log");
  ScriptedGitHub gh;
  gh.client.reply(log_route, {redirect(302, blob + "?signature=s")});
  int tries = 0;
  gh.client.on("GET " + blob, [&](const http::Request&, const http::SendOptions& options) {
    if (++tries == 1) return http::Response{.status = 403};
    options.sink("one ");
    if (tries == 3) return http::Response{.body = "two three"};
    options.sink("tw");
    throw http::NetworkError("cut short");
  });
  std::string log;
  CHECK(gh.project()->job_log(9, [&](std::string_view piece) { return !log.append(piece).empty(); }));
  CHECK(log == "one two three");
  for (const auto& request : gh.client.sent("GET " + blob)) CHECK_FALSE(request.headers.contains("Authorization"));
}

TEST_CASE("a download that is gone is no error") {
  ScriptedGitHub gh;
  gh.client.reply(log_route, {{.status = 404}});
  gh.client.reply("GET " + repo_root + "/actions/artifacts/3/zip", {{.status = 410}});
  CHECK_FALSE(gh.project()->job_log(9, [](std::string_view) { return true; }));
  CHECK_FALSE(gh.project()->download_artifact(3, [](std::string_view) { return true; }));
}

TEST_CASE("a repeatable call is tried four times, with growing pauses") {
  ScriptedGitHub gh;
  const auto start = gh.clock.now();
  gh.client.reply(pull_route, {{.status = 502}, {.status = 0}, {.body = "<html>"}, {.body = pull_json(1)}});
  CHECK(gh.project()->pull(1).number == 1);
  CHECK(gh.clock.now() - start == 1400ms);

  gh.client.reply(pull_route, {{.status = 500}});
  CHECK_THAT(failure_to_read(gh).what(), Contains("500") && Contains("/pulls/1"));
  CHECK(gh.client.count(pull_route) == 8);
}

TEST_CASE("a call that must not happen twice is sent once") {
  using Action = std::function<void(forge::Project&)>;
  const std::vector<std::pair<std::string, Action>> calls{
      {"POST /repositories/7/issues/1/comments", [](forge::Project& project) { project.post_comment(1, "x"); }},
      {"PUT /repositories/7/pulls/1/merge", [](forge::Project& project) { project.merge({.pull = 1}); }},
      {"POST /repositories/7/pulls", [](forge::Project& project) { project.open_pull({}); }},
      {"POST /repositories/7/issues", [](forge::Project& project) { project.open_issue("t", "b"); }},
      {"POST /repositories/7/check-runs", [](forge::Project& project) { project.publish_check({}); }},
      {"POST /repositories/7/actions/runs/1/rerun-failed-jobs",
       [](forge::Project& project) { project.rerun_failed_jobs(1); }},
  };
  const int status = GENERATE(0, 502);
  ScriptedGitHub gh(SignIn::app);
  for (const auto& [route, action] : calls) {
    CAPTURE(route);
    gh.client.reply(route, {{.status = status}});
    CHECK_THROWS_AS(action(*gh.project()), TransientError);
    CHECK(gh.client.count(route) == 1);
  }
}

TEST_CASE("a refusal carries all of GitHub's reasons") {
  ScriptedGitHub gh;
  gh.client.reply(edit_route, {{.status = 403,
                                .headers = {{"x-accepted-github-permissions", "issues=write"}},
                                .body = js(R"({'message': 'Not so', 'errors': ['plain', {'message': 'too\nlong'},
                                               {'resource': 'Label', 'field': 'name', 'code': 'missing'}]})")}});
  const auto refusal = refusal_of([&] { gh.project()->edit_comment(1, "x"); });
  CHECK(refusal.cause() == forge::Cause::not_allowed);
  CHECK_THAT(refusal.what(), Contains("Not so; plain; too long; Label name: missing") && Contains("issues=write"));
  CHECK(gh.client.count(edit_route) == 1);
}

TEST_CASE("a malformed answer is a passing error") {
  ScriptedGitHub gh;
  const auto body = GENERATE(as<std::string>(), "", "null", "[]", "{}", "{\"number\": 1", std::string(100'000, '['),
                             pull_json(1, "'title': 5,"), pull_json(1, "'number': 4294967297,"),
                             pull_json(1, "'head': {'sha': '--upload-pack=x'},"), pull_json(1, "'created_at': 1e300,"));
  gh.client.reply(pull_route, body);
  CHECK_THAT(failure_to_read(gh).what(), Contains("malformed"));
}

TEST_CASE("after a rate limit's refusal nothing is sent until its end") {
  ScriptedGitHub gh;
  const auto start = gh.clock.now();
  auto clock_behind = allowance(0, start + 20min);
  clock_behind["Date"] = "Fri, 15 Jan 2027 08:15:00 GMT";
  const std::vector<std::pair<http::Response, Duration>> refusals{
      {{.status = 403, .headers = {{"Retry-After", "30"}}}, 30s},
      {{.status = 429}, 1min},
      {{.status = 403, .body = js("{'message': 'You have exceeded a secondary rate limit'}")}, 1min},
      {{.status = 403, .headers = allowance(0, start + 20min)}, 20min},
      {{.status = 403, .headers = clock_behind}, 5min},
  };
  const auto& [refusal, wait] = refusals.at(GENERATE(0, 1, 2, 3, 4));
  gh.client.reply(pull_route, {refusal, {.body = pull_json(1)}});
  CHECK(failure_to_read(gh).retry_at() == start + wait);
  CHECK(gh.clock.now() == start);
  gh.clock.advance(wait - 1ms);
  CHECK(failure_to_read(gh).retry_at() == start + wait);
  CHECK(gh.client.count(pull_route) == 1);
  gh.clock.advance(1ms);
  CHECK(gh.project(Urgency::cosmetic)->pull(1).number == 1);
}

TEST_CASE("refusals that name no time double the wait, until a request succeeds") {
  ScriptedGitHub gh;
  gh.client.reply(pull_route,
                  {{.status = 429}, {.status = 429}, {.status = 429}, {.body = pull_json(1)}, {.status = 429}});
  for (const auto wait : {1min, 2min, 4min}) {
    CHECK(failure_to_read(gh).retry_at() == gh.clock.now() + wait);
    gh.clock.advance(wait);
  }
  CHECK(gh.project()->pull(1).number == 1);
  CHECK(failure_to_read(gh).retry_at() == gh.clock.now() + 1min);
}

TEST_CASE("one installation's rate limit does not hold up another") {
  ScriptedGitHub gh(SignIn::app);
  gh.issue_tokens(6, "other");
  gh.client.reply(pull_route, {{.status = 429}});
  gh.client.reply("GET /repositories/8/pulls/1", pull_json(1));
  CHECK(failure_to_read(gh).retry_at());
  CHECK(gh.forge->project({.id = 8, .installation = 6}, Urgency::normal)->pull(1).number == 1);
}

TEST_CASE("the end of the hourly allowance is kept for urgent work") {
  const auto [urgency, reserve] =
      GENERATE(table<Urgency, int>({{Urgency::cosmetic, 400}, {Urgency::normal, 200}, {Urgency::landing, 0}}));
  ScriptedGitHub gh;
  const auto reset = gh.clock.now() + 30min;
  gh.client.reply(pull_route, {{.headers = allowance(reserve + 1, reset), .body = pull_json(1)},
                               {.headers = allowance(reserve, reset), .body = pull_json(1)}});
  CHECK(gh.project(urgency)->pull(1).number == 1);
  CHECK(gh.project(urgency)->pull(1).number == 1);
  CHECK(failure_to_read(gh, urgency).retry_at() == reset);
  CHECK(gh.client.count(pull_route) == 2);
  gh.clock.advance(30min);
  CHECK(gh.project(urgency)->pull(1).number == 1);
}

TEST_CASE("the limits on creating content have a reserve too") {
  ScriptedGitHub gh;
  gh.client.reply(edit_route, {{.headers = allowance(1000, gh.clock.now() + 1h)}});
  CHECK(edits_until_held_back(gh, Urgency::cosmetic) == 48);
  CHECK(edits_until_held_back(gh, Urgency::normal) == 16);
  CHECK(edits_until_held_back(gh, Urgency::landing) == 16);
  gh.client.reply(pull_route, pull_json(1));
  CHECK(gh.project(Urgency::cosmetic)->pull(1).number == 1);

  int in_the_hour = 80;
  for (const auto& [urgency, share] :
       {std::pair(Urgency::cosmetic, 300), {Urgency::normal, 400 + 16}, {Urgency::landing, 500}}) {
    for (int minute = 0; minute < 10; ++minute) {
      gh.clock.advance(1min);
      in_the_hour += edits_until_held_back(gh, urgency);
    }
    CHECK(in_the_hour == share);
  }
  gh.clock.advance(30min);
  CHECK(edits_until_held_back(gh, Urgency::landing) == 80);
}

TEST_CASE("160 merges an hour, of a reaction and two comments each, are never held back") {
  ScriptedGitHub gh;
  gh.client.reply(edit_route, {{.headers = allowance(1000, gh.clock.now() + 1h)}});
  for (int merge = 0; merge < 2 * 160; ++merge) {
    for (const auto urgency : {Urgency::normal, Urgency::normal, Urgency::landing})
      REQUIRE_NOTHROW(gh.project(urgency)->edit_comment(1, "x"));
    gh.clock.advance(Duration(1h) / 160);
  }
}

TEST_CASE("content that could not be created uses up no allowance") {
  ScriptedGitHub gh;
  const auto headers = allowance(1000, gh.clock.now() + 1h);
  const auto route = "POST " + repo_root + "/issues/1/comments";
  gh.client.reply(route, {{.status = GENERATE(0, 404, 502), .headers = headers}});
  for (int attempt = 0; attempt < 100; ++attempt) REQUIRE_THROWS(gh.project()->post_comment(1, "x"));
  CHECK(gh.client.count(route) == 100);
  gh.client.reply(edit_route, {{.headers = headers}});
  CHECK(edits_until_held_back(gh, Urgency::normal) == 64);
}

TEST_CASE("a ban on creating content holds up nothing else") {
  ScriptedGitHub gh;
  const auto ban =
      js("{'message': 'You have exceeded a secondary rate limit and have been temporarily blocked from "
         "content creation.'}");
  gh.client.reply(edit_route, {{.status = 403, .body = ban}});
  gh.client.reply(pull_route, pull_json(1));
  const auto edit = [&] { gh.project()->edit_comment(1, "x"); };
  for (const auto wait : {1min, 2min}) {
    CHECK(transient_error_of(edit).retry_at() == gh.clock.now() + wait);
    CHECK(transient_error_of(edit).retry_at() == gh.clock.now() + wait);
    CHECK(gh.project()->pull(1).number == 1);
    gh.clock.advance(wait);
  }
  CHECK(gh.client.count(edit_route) == 2);
}

TEST_CASE("pulses come from GraphQL, whose allowance is its own") {
  ScriptedGitHub gh;
  auto spent = allowance(0, gh.clock.now() + 1h);
  spent["x-ratelimit-resource"] = "graphql";
  const auto body = js(
      "{'data': {'r8': null, 'r7': {'databaseId': 7, 'nameWithOwner': 'acme/gadgets', 'isPrivate': true, 'pushedAt': "
      "'2027-01-01T00:00:00Z', 'defaultBranchRef': {'name': 'main', 'target': {'oid': '$A'}}, 'issues': {'nodes': []}, "
      "'pullRequests': {'nodes': [{'updatedAt': '2027-01-02T00:00:00Z'}]}}}, 'errors': [{'type': 'NOT_FOUND'}]}");
  gh.client.reply("POST https://forge.test/api/graphql", {{.headers = spent, .body = body}});
  const auto pulses = gh.forge->pulses({gh.repository, {.id = 8, .name = "acme/gone"}});
  REQUIRE(pulses.size() == 1);
  CHECK(pulses[0].repository == forge::Repository{7, "acme/gadgets", 0, "main", true});
  CHECK(pulses[0].tip == sha_a);
  CHECK(format_time(pulses[0].last_change) == "2027-01-02T00:00:00Z");
  gh.client.reply(pull_route, pull_json(1));
  CHECK(gh.project()->pull(1).number == 1);
}

TEST_CASE("a server that reports no limits is held to none") {
  ScriptedGitHub gh;
  gh.client.reply(edit_route, "{}");
  CHECK(edits_until_held_back(gh, Urgency::cosmetic) == 200);
}

}  // namespace mergebot::testing
