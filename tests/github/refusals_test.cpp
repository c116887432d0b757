#include <catch2/catch.hpp>

#include "github/scripted_github.hpp"

namespace mergebot::testing {
namespace {

using forge::Cause;
using forge::Causes;

const std::string first_pull = repo_root + "/pulls/1";

http::Response refused_with(int status, const std::string& message) {
  return {.status = status, .body = js("{'message': '" + message + "'}")};
}

/// Until then, every request for `route` is refused as if by a part of GitHub that has not heard of the token.
void refuse_for(ScriptedGitHub& gh, Duration time, const std::string& route, int status, const std::string& body) {
  gh.client.on(route, [&gh, until = gh.clock.now() + time, status, body](auto&&...) {
    return gh.clock.now() < until ? refused_with(status, "Resource not accessible by integration")
                                  : http::Response{.body = js(body)};
  });
}

}  // namespace

TEST_CASE("a refusal's words give all its causes") {
  const auto [words, causes] = GENERATE(table<std::string, Causes>({
      {"Pull Request is not mergeable", {Cause::not_mergeable}},
      {"Base branch was modified. Review and try the merge again.", {Cause::base_moved}},
      {"Squash merges are not allowed on this repository.", {Cause::method_disabled}},
      {"error: GH006: failed. Changes must be made through a pull request. 2 of 2 required status checks are expected",
       {Cause::needs_pull_request, Cause::needs_checks}},
      {"error: GH013: Repository rule violations found - Commits must have verified signatures.",
       {Cause::needs_signatures}},
      {"error: GH013: Repository rule violations found - Push cannot contain secrets", {Cause::holds_secret}},
      {"error: GH013: Repository rule violations found - Cannot update this protected ref.", {Cause::protected_branch}},
      {"Unable to determine if workflow can be created or updated due to timeout; `workflows` scope may be required.",
       {Cause::workflows_undecided}},
      {"Something new", {}},
  }));
  CHECK(forge::causes_in(words) == causes);
}

TEST_CASE("a PR that is not mergeable is waited for unless it conflicts") {
  const auto [mergeable, passes] =
      GENERATE(table<std::string, bool>({{"null", true}, {"true", true}, {"false", false}}));
  ScriptedGitHub gh;
  gh.client.reply("PUT " + first_pull + "/merge", {refused_with(405, "Pull Request is not mergeable")});
  gh.client.reply("GET " + first_pull, pull_json(1, "'mergeable': " + mergeable + ","));
  const auto refusal = refusal_of([&] { gh.project()->merge({1, sha_a}); });
  CHECK((patience_with(refusal.cause()) > Duration::zero()) == passes);
}

TEST_CASE("a merge that is already in progress is in doubt, not refused") {
  ScriptedGitHub gh;
  gh.client.reply("PUT " + first_pull + "/merge", {refused_with(405, "Merge already in progress")});
  CHECK_THROWS_AS(gh.project()->merge({1, sha_a}), TransientError);
}

TEST_CASE("of one of GitHub's own stacks, only the lowest PR is merged") {
  ScriptedGitHub gh;
  const std::string ask = "PUT " + first_pull + "/merge-async";
  const std::string poll = "GET " + first_pull + "/merge-async/u";
  const http::Response pending{202, {}, js("{'status': 'pending', 'details': {'uuid': 'u'}}")};
  const auto merge = [&] { return gh.project()->merge({1, sha_a}); };
  gh.client.reply("PUT " + first_pull + "/merge", {refused_with(403, "Merging stacked PRs is not supported")});
  gh.client.reply("GET " + first_pull, pull_json(1, "'stack': {'base': {'ref': 'main'}},"));
  gh.client.reply(ask, {pending});

  SECTION("with its head pinned") {
    gh.client.reply(poll, {pending, {.body = js("{'status': 'merged', 'details': {'sha': '$B'}}")}});
    CHECK(merge() == sha_b);
    CHECK_THAT(gh.client.sent(ask).at(0).body, Catch::Contains(sha_a) && Catch::Contains("direct_merge"));
  }
  SECTION("a rule fails it later") {
    gh.client.reply(poll, "{'status': 'failed', 'details': {'message': 'At least 1 approving review is required'}}");
    CHECK(refusal_of(merge).causes() == Causes{Cause::needs_review, Cause::stacked});
  }
  SECTION("an outcome that does not come is in doubt") {
    gh.client.reply(poll, {{GENERATE(200, 404), {}, pending.body}});
    CHECK_THROWS_AS(merge(), TransientError);
  }
  SECTION("one higher up would take others with it") {
    gh.client.reply("GET " + first_pull, pull_json(1, "'stack': {'base': {'ref': 'trunk'}},"));
    CHECK(refusal_of(merge).cause() == Cause::stacked);
    CHECK(gh.client.count(ask) == 0);
  }
}

TEST_CASE("a new token is given time before its refusals are believed") {
  ScriptedGitHub gh(SignIn::app);
  gh.repository.is_private = GENERATE(false, true);
  const int status = GENERATE(401, 403, 404);
  refuse_for(gh, std::chrono::seconds(3), "GET " + repo_root, status, "{}");
  refuse_for(gh, std::chrono::seconds(3), "GET " + repo_root + "/collaborators/ana/permission", status,
             "{'role_name': 'write'}");
  CHECK(gh.project()->role_of("ana") == Role::write);
  CHECK(gh.client.count("POST /app/installations/5/access_tokens") == 1);
}

TEST_CASE("a token that stays unknown to a private repository is a passing error, until it is no longer new") {
  ScriptedGitHub gh(SignIn::app);
  gh.repository.is_private = true;
  gh.client.reply("GET " + repo_root, {{.status = 404}});
  gh.client.reply("GET " + first_pull, {{.status = 404}});
  CHECK_THROWS_AS(gh.project()->pull(1), TransientError);
  gh.clock.advance(std::chrono::minutes(1));
  CHECK_THROWS_AS(gh.project()->pull(1), forge::Refused);
}

TEST_CASE("a repository that a new token cannot see is missing only if the App says so too") {
  ScriptedGitHub gh(SignIn::app);
  gh.repository.id = 0;
  gh.client.reply("GET /repos/acme/widgets", {{.status = 404}});
  gh.client.reply("GET /repos/acme/widgets/installation", {{.status = 404}});
  const auto before = gh.clock.now();
  CHECK(refusal_of([&] { static_cast<void>(gh.project()->repository()); }).cause() == Cause::not_found);
  CHECK(gh.clock.now() == before);
  gh.client.reply("GET /repos/acme/widgets/installation", "{'id': 5}");
  CHECK_THROWS_AS(gh.project()->repository(), TransientError);
}

TEST_CASE("an ordinary 404 costs a new token no wait") {
  ScriptedGitHub gh(SignIn::app);
  gh.repository.is_private = GENERATE(false, true);
  gh.client.reply("GET " + repo_root, "{}");
  gh.client.reply("GET " + repo_root + "/branches/gone", {{.status = 404}});
  const auto before = gh.clock.now();
  CHECK_FALSE(gh.project()->branch("gone"));
  CHECK(gh.clock.now() == before);
}

TEST_CASE("a ruleset protects a branch only if it guards its history") {
  const auto [type, guards] = GENERATE(table<std::string, bool>({{"branch_name_pattern", false},
                                                                 {"required_signatures", false},
                                                                 {"non_fast_forward", true},
                                                                 {"pull_request", true},
                                                                 {"something_new", true}}));
  ScriptedGitHub gh;
  gh.client.reply("GET " + repo_root + "/branches/b",
                  "{'name': 'b', 'commit': {'sha': '$A'}, 'protected': true, 'protection': {'enabled': false}}");
  gh.client.reply("GET " + repo_root + "/rules/branches/b", "[{'type': '" + type + "'}]");
  CHECK(gh.project()->branch("b").value().is_protected == guards);
  gh.client.reply("GET " + repo_root + "/rules/branches/b", {{.status = 403}});
  CHECK(gh.project()->branch("b").value().is_protected);
}

}  // namespace mergebot::testing
