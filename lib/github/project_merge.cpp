#include <fmt/core.h>

#include "github/bodies.hpp"
#include "github/project.hpp"
#include "github/readers.hpp"

namespace mergebot::github {
namespace {

constexpr int most_merge_polls = 20;

}  // namespace

Sha Project::merge(const forge::MergeRequest& request) {
  const auto pull_path = fmt::format("{}/pulls/{}", root_, request.pull);
  try {
    const auto answer =
        send({.method = "PUT", .target = pull_path + "/merge", .body = bodies::merge(request), .repeatable = false});
    return read_sha(answer.document()["sha"]);
  } catch (const forge::Refused& refusal) {
    if (refusal.cause() == forge::Cause::stacked) return merge_lowest_of_stack(pull_path, request);
    if (refusal.cause() == forge::Cause::in_progress) throw TransientError(refusal.what());
    if (refusal.cause() != forge::Cause::not_mergeable) throw;
    // GitHub says the same of a conflict as of a PR that it has not looked at yet.
    const auto current = get(pull_path).document();
    if (current["mergeable"].is_null() || current["mergeable"].flag()) throw;
    throw forge::Refused(forge::Cause::conflict, refusal.what());
  }
}

/// GitHub would also land the PRs below this one, whose heads cannot be pinned.
Sha Project::merge_lowest_of_stack(const std::string& pull_path, const forge::MergeRequest& request) {
  const auto current = get(pull_path).document();
  if (current["stack"]["base"]["ref"].string_or("") != current["base"]["ref"].string()) {
    throw forge::Refused(forge::Cause::stacked, "GitHub would also merge the PRs below this one in its stack");
  }
  const auto path = pull_path + "/merge-async";
  const auto asked = send({.method = "PUT", .target = path, .body = bodies::stack_merge(request), .repeatable = false});
  if (asked.status == 409) throw TransientError("an earlier request to merge this PR is still at work");
  if (asked.status == 200) throw forge::Refused(forge::Cause::not_mergeable, "the PR has been merged already");
  auto result = asked.status == 400 ? json::Document(*asked.body) : asked.document();
  const auto poll = path + "/" + path_segment(result["details"]["uuid"].string_or(""));
  for (int polls = 0; result["status"].string() == "pending" && polls < most_merge_polls; ++polls) {
    if (polls > 0) connection_.clock().sleep_for(std::chrono::seconds(1));
    const auto answer = get(poll);
    if (!answer.ok()) throw TransientError("the merge's outcome cannot be read: " + answer.describe());
    result = answer.document();
  }
  if (result["status"].string() == "merged") return read_sha(result["details"]["sha"]);
  const auto message = one_line(shorten(result["details"]["message"].string_or(""), 1000));
  if (result["status"].string() != "failed") throw TransientError("GitHub has not finished the merge: " + message);
  auto causes = forge::causes_in(message);
  causes.push_back(forge::Cause::stacked);
  throw forge::Refused(std::move(causes), message);
}

}  // namespace mergebot::github
