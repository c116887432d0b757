#include "gitea/webhook.hpp"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"

namespace mergebot::gitea {
namespace {

using Json = nlohmann::json;

const Sha hooked_head(40, 'b');
const Json hooked_repository{{"id", 1}, {"full_name", "acme/widgets"}, {"owner", {{"visibility", "limited"}}}};

Json hooked_pull() {
  return {{"number", 3},
          {"state", "open"},
          {"title", "WIP: Mend"},
          {"head",
           {{"sha", hooked_head},
            {"label", "mend"},
            {"ref", "refs/pull/3/head"},
            {"repo_id", 1},
            {"repo", hooked_repository}}},
          {"base", {{"ref", "main"}, {"repo_id", 1}}},
          {"created_at", "2026-01-01T10:00:00+01:00"},
          {"updated_at", "2026-01-01T10:00:00+01:00"}};
}

forge::Event hook(std::string_view name, Json payload) {
  payload["repository"] = hooked_repository;
  return parse_webhook(name, "application/json", payload.dump()).value();
}

}  // namespace

TEST_CASE("Gitea's events about a PR become ours") {
  using enum forge::PullAction;
  const auto [name, action, meant] =
      GENERATE(table<std::string, std::string, forge::PullAction>({{"pull_request", "synchronized", pushed},
                                                                   {"pull_request", "label_updated", relabeled},
                                                                   {"pull_request", "review_requested", other},
                                                                   {"pull_request_rejected", "reviewed", reviewed},
                                                                   {"pull_request_comment", "reviewed", reviewed}}));
  const auto change =
      std::get<forge::PullChanged>(hook(name, {{"action", action}, {"pull_request", hooked_pull()}}).what);
  CHECK(change.action == meant);
  CHECK((change.pull.head_branch == "mend" && !change.pull.from_fork && change.pull.draft));
}

TEST_CASE("the former base that a retarget names is not believed") {
  const auto event =
      hook("pull_request",
           {{"action", "edited"}, {"pull_request", hooked_pull()}, {"changes", {{"ref", {{"from", "main"}}}}}});
  CHECK_FALSE(std::get<forge::PullChanged>(event.what).former_base);
}

TEST_CASE("news of CI is a hint about a commit") {
  const Json run{{"head_sha", hooked_head}, {"commit_sha", hooked_head}, {"repository", hooked_repository}};
  const auto [name, field] = GENERATE(table<std::string, std::string>({{"status", "commit"},
                                                                       {"workflow_run", "workflow_run"},
                                                                       {"workflow_job", "workflow_job"},
                                                                       {"action_run_failure", "run"}}));
  Json payload{{field, run}};
  if (name == "status") payload["sha"] = hooked_head;
  CHECK(std::get<forge::CiTouched>(hook(name, payload).what).head == hooked_head);
}

TEST_CASE("a repository whose owner is hidden from strangers is private") {
  CHECK(hook("delete", {{"ref_type", "branch"}, {"ref", "old"}}).repository.is_private);
}

TEST_CASE("an event of no use is dropped, and a malformed one is refused") {
  CHECK_FALSE(parse_webhook("wiki", "application/json", "{}"));
  CHECK_THROWS_WITH(parse_webhook("status", "application/json", R"({"sha": "--upload-pack"})"),
                    Catch::Contains("not a commit id"));
}

}  // namespace mergebot::gitea
