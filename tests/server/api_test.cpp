#include <catch2/catch.hpp>

#include "server/fixture.hpp"

namespace mergebot::testing {

using Catch::Contains;
using nlohmann::json;

TEST_CASE_METHOD(ServiceFixture, "nothing under /api answers without the token") {
  for (const char* given : {"", "Bearer", "Bearer admin-toke", "Bearer admin-token2", "Basic admin-token"}) {
    CAPTURE(given);
    CHECK(repo_api("PUT", "/rules", rules_named("Core"), {{"Authorization", given}}).status == 401);
    CHECK(api("GET", "/no-such-route", "", {{"Authorization", given}}).status == 401);
  }
  CHECK(client->send({"GET", url("/%61pi/v1/repos/acme/widgets/rules")}, {}).status == 401);
  CHECK(repo_api("GET", "/rules", "", {{"Authorization", "bearer admin-token"}}).json["version"] == 0);
}

TEST_CASE_METHOD(ServiceFixture, "a bad API request gets its status and its cause") {
  struct Case {
    std::string method, path, body;
    int status;
    std::string cause;
  };
  const std::vector<Case> cases{
      {"GET", "/rulez", "", 404, "no such route"},
      {"POST", "/rules", "", 405, "GET or PUT or DELETE"},
      {"GET", "/rules/versions/7", "", 404, "no version 7"},
      {"GET", "/pulls/1", "", 404, "no pull request 1"},
      {"GET", "/pulls/99999999999", "", 400, "whole number"},
      {"GET", "/audit?limit=0", "", 422, "`limit`"},
      {"GET", "/audit?before=x", "", 400, "`before`"},
      {"PUT", "/rules", "- nmae: x\n", 422, "line 1"},
      {"PUT", "/settings", "", 422, "empty"},
      {"PUT", "/settings", "\nmode: pasued\n", 422, "line 2"},
      {"POST", "/rules/rollback", "{", 400, "not JSON"},
      {"POST", "/rules/rollback", "[]", 400, "object"},
      {"POST", "/rules/rollback", R"({"version": 4294967297})", 422, "`version`"},
      {"POST", "/rules/rollback", R"({"version": 7})", 422, "7"},
      {"POST", "/rules/simulate", std::string(100'000, '['), 400, "deeper than 64"},
      {"POST", "/rules/simulate", std::string(5'000'000, ' '), 400, "bytes"},
      {"POST", "/rules/simulate", "{\"\xFF\": 1e999}", 400, "not JSON"},
      {"POST", "/rules/simulate", "{}", 422, "`files` is missing"},
      {"POST", "/rules/simulate", R"({"files": [1]})", 422, "list of strings"},
      {"POST", "/rules/simulate", R"({"files": [], "aprovers": []})", 422, "`approvers`"},
      {"POST", "/rules/simulate", R"({"files": [], "checks": {"a": "green"}})", 422, "checks.a"},
      {"POST", "/rules/simulate", R"({"files": [], "teams": []})", 422, "`teams`"},
      {"POST", "/rules/simulate", R"({"files": [], "force": "yes"})", 422, "`force`"},
  };
  for (const Case& bad : cases) {
    CAPTURE(bad.method, bad.path, bad.body.substr(0, 60));
    const auto answer = repo_api(bad.method, bad.path, bad.body);
    CHECK(answer.status == bad.status);
    CHECK_THAT(answer.error(), Contains(bad.cause));
  }
  CHECK_THAT(api("GET", "/repos/acme/a%2Fb/rules").error(), Contains("OWNER/NAME"));
  CHECK(repo_api("GET", "/audit").json["entries"].empty());
}

TEST_CASE_METHOD(ServiceFixture, "rules are versioned, guarded by If-Match, and can be rolled back") {
  const auto first =
      repo_api("PUT", "/rules", rules_named("One"), {{"If-Match", "\"0\""}, {"X-Mergebot-Author", "ana"}});
  CHECK(first.json["rules"][0]["name"] == "One");
  CHECK(first.json["author"] == "api:ana");
  const http::Headers unchanged{{"If-Match", first.headers.at("ETag")}};
  CHECK(repo_api("PUT", "/rules", rules_named("Two"), unchanged).json["version"] == 2);
  CHECK(repo_api("PUT", "/rules", rules_named("Lost"), unchanged).status == 412);
  CHECK(repo_api("PUT", "/rules", rules_named("Lost"), {{"If-Match", "\"x\""}}).status == 400);
  CHECK(repo_api("POST", "/rules/rollback", R"({"version": 1})", unchanged).status == 412);
  restart();
  CHECK(api("POST", "/repos/ACME/Widgets/rules/rollback", R"({"version": 1})").json["version"] == 3);
  CHECK(repo_api("GET", "/rules").json["text"] == rules_named("One"));
  CHECK(repo_api("GET", "/rules/versions/2").json["rules"][0]["name"] == "Two");
  const json versions = repo_api("GET", "/rules/versions").json["versions"];
  REQUIRE(versions.size() == 3);
  CHECK(versions[0] ==
        json{{"version", 3}, {"source", "admin"}, {"author", "api"}, {"time", format_time(clock.now())}});
}

TEST_CASE_METHOD(ServiceFixture, "settings come back with their defaults, and a PUT replaces the whole") {
  CHECK(repo_api("PUT", "/settings", R"({"mode": "paused"})").json["settings"]["merge"]["method"] == "squash");
  CHECK(repo_api("PUT", "/settings", "merge: {method: push}").json["settings"]["mode"] == "active");
  CHECK(repo_api("GET", "/rules").json["version"] == 0);
}

TEST_CASE_METHOD(ServiceFixture, "the audit log is paged, newest first") {
  for (const char* author : {"a", "b", "c", "d"})
    repo_api("PUT", "/rules", rules_named(author), {{"X-Mergebot-Author", author}});
  json page = repo_api("GET", "/audit?limit=2").json;
  REQUIRE(page["entries"].size() == 2);
  CHECK(page["entries"][0]["actor"] == "api:d");
  page = repo_api("GET", "/audit?limit=2&before=" + page["next"].dump()).json;
  CHECK(page["entries"][0]["actor"] == "api:b");
  CHECK(page["next"].is_null());
  CHECK(repo_api("GET", "/audit?pull=1").json["entries"].empty());
}

TEST_CASE_METHOD(ServiceFixture, "a simulation gives the rule that passes, or why none does") {
  repo_api("PUT", "/rules", replace_all(rules_named("Core"), "[mara]", "[acme/core, 'role:admin']"));
  const auto verdict_with = [&](const char* changes) {
    json facts = json::parse(R"({"files": ["src/a"], "approvers": ["mara"], "teams": {"acme/core": ["mara"]},
                                 "checks": {"pull / test": "success"}, "note": "ignored"})");
    facts.update(json::parse(changes));
    const json answer = repo_api("POST", "/rules/simulate", facts.dump()).json;
    return answer["verdict"].dump() + answer["rule"].dump() + answer["why"].dump();
  };
  CHECK(verdict_with("{}") == R"("ready""Core"null)");
  CHECK(verdict_with(R"({"files": ["docs/a"]})") == R"("blocked"null"files")");
  CHECK(verdict_with(R"({"teams": null})") == R"("blocked"null"approval")");
  CHECK(verdict_with(R"({"teams": null, "roles": {"mara": "admin"}})") == R"("ready""Core"null)");
  CHECK(verdict_with(R"({"checks": {}})") == R"("waiting"null"checks_pending")");
  CHECK(verdict_with(R"({"checks": {}, "force": true})") == R"("ready""Core"null)");
}

TEST_CASE_METHOD(ServiceFixture, "a comment is parsed without being run") {
  github.create_repository("acme/widgets");  // the App learns its own name through an installation
  const auto parsed = [&](const std::string& line) {
    return api("POST", "/commands/parse", json{{"comment", "@mergebot " + line}}.dump()).json["commands"].at(0);
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {"merge", "{}"},
      {"merge -g -r", R"({"green": true, "rebase": true})"},
      {"merge -f 'a b' -r main", R"({"force": "a b", "rebase": "main"})"},
      {"merge -i", R"({"ignore_current": true})"},
      {"revert -m why -c weird", R"({"message": "why", "classification": "weird"})"},
      {"rebase -b next", R"({"branch": "next"})"},
      {"label a " + std::string(100, '['), json{{"labels", {"a", std::string(100, '[')}}}.dump()},
      {"cherry-pick --onto r -c critical --fixes x", R"({"onto": "r", "classification": "critical", "fixes": "x"})"},
      {"cancel", "{}"},
  };
  for (const auto& [line, args] : cases) {
    CHECK(parsed(line) == json{{"command", line.substr(0, line.find(' '))}, {"args", json::parse(args)}});
  }
  CHECK(parsed("mrege")["command"] == "error");
  CHECK_THAT(parsed("mrege")["message"].get<std::string>(), Contains("mrege"));
  CHECK(api("POST", "/commands/parse", R"({"comment": "hello"})").json["commands"] == json::array());
  CHECK(api("POST", "/commands/parse", R"({"comment": 1})").status == 422);
}

TEST_CASE_METHOD(ServiceFixture, "a pull request shows its blockers and every check before any merge") {
  auto& repo = github.create_repository("acme/widgets");
  const int number = repo.open_pull({.draft = true});
  repo.start_run({.head = repo.pull(number).head, .jobs = {{"build"}, {"test", Outcome::failure}}});
  github.webhooks().deliver();
  while (service->engine().run_next_task()) {
  }
  json pull = repo_api("GET", "/pulls/" + std::to_string(number)).json;
  CHECK(pull["state"] == "idle");
  CHECK(pull["head"] == repo.pull(number).head);
  CHECK_THAT(pull["blockers"][0]["cause"].dump(), Contains("draft"));
  REQUIRE(pull["checks"].size() == 2);
  CHECK(pull["checks"][0]["class"].is_null());
  CHECK(pull["checks"][1]["name"] == "pull / test");
  CHECK(pull["checks"][1]["status"] == "failure");
  CHECK(pull["checks"][1]["class"] == "new");
  CHECK(repo_api("GET", "/pulls/999").status == 404);
}

}  // namespace mergebot::testing
