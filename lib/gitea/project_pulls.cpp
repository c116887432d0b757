#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "gitea/project.hpp"
#include "rest/bodies.hpp"
#include "rest/objects.hpp"

namespace mergebot::gitea {
namespace {

std::string merge_body(const forge::MergeRequest& request) {
  const char* style = request.method == MergeMethod::merge    ? "merge"
                      : request.method == MergeMethod::rebase ? "rebase"
                                                              : "squash";
  nlohmann::json fields{{"Do", style}, {"head_commit_id", request.head}};
  if (!request.title.empty()) {
    fields["MergeTitleField"] = request.title;
    fields["MergeMessageField"] = request.body;
  }
  return rest::serialise(fields);
}

constexpr auto refusals_of_merge = std::to_array<std::pair<std::string_view, forge::Cause>>({
    {"head out of date", forge::Cause::head_moved},
    {"push out of date", forge::Cause::base_moved},
    {"try again later", forge::Cause::not_mergeable},
    {"merge style", forge::Cause::method_disabled},
    {"enough approvals", forge::Cause::needs_review},
    {"requested changes", forge::Cause::needs_review},
    {"official review requests", forge::Cause::needs_review},
    {"required status checks", forge::Cause::needs_checks},
    {"wont sign", forge::Cause::needs_signatures},
    {"behind the base", forge::Cause::protected_branch},
    {"protected files", forge::Cause::protected_branch},
    {"not allowed to merge", forge::Cause::protected_branch},
});

/// Gitea answers 405 or 409 to nearly all of them.
forge::Cause cause_of_refused_merge(const rest::Answer& answer) {
  const auto reasons = lower(answer.reasons());
  for (const auto& [words, cause] : refusals_of_merge) {
    if (contains(reasons, words)) return cause;
  }
  if (answer.status == 404) return forge::Cause::not_found;
  return answer.status == 403 ? forge::Cause::not_allowed : forge::Cause::other;
}

bool is_dismissed(const Review& review) { return review.state == ReviewState::dismissed; }

bool has_dismissed_after_standing(const std::vector<Review>& reviews) {
  std::set<std::string> standing;
  for (const auto& review : reviews) {
    if (is_dismissed(review) && standing.contains(review.reviewer)) return true;
    if (!is_dismissed(review) && review.state != ReviewState::commented) standing.insert(review.reviewer);
  }
  return false;
}

}  // namespace

Pull Project::pull(int number) {
  const auto path = fmt::format("{}/pulls/{}", root_, number);
  const auto found = get(path).document();
  auto read = read_pull(found.root());
  if (read.open && read.head.empty())
    throw TransientError(fmt::format("{} shows no head for #{}", forge_name(), number));
  if (read.open && !found["requested_reviewers"].is_null()) read.requested_reviewers = outstanding_requests(number);
  // It takes a request, and only tells where a fast-forward began.
  if (read.merged && read.merge_commit == read.head) {
    const auto commits = get(path + "/commits?limit=1&page=1&files=false&verification=false");
    commits.require_ok();
    read.commit_count = static_cast<int>(commits.number_header("X-Total-Count").value_or(0));
  }
  return read;
}

/// Gitea deletes a request when it is answered.
Strings Project::outstanding_requests(int number) {
  Strings logins;
  for_each({.path = fmt::format("{}/pulls/{}/reviews", root_, number)}, [&](json::Value item) {
    if (item["user"].is_null()) return;  // asked of a team
    const auto login = rest::read_login(item["user"]);
    const auto state = item["state"].string_or("");
    if (state == "APPROVED" || state == "REQUEST_CHANGES" || state == "REQUEST_REVIEW") std::erase(logins, login);
    if (state == "REQUEST_REVIEW") logins.push_back(login);
  });
  return logins;
}

std::vector<Pull> Project::open_pulls(const forge::PullFilter& filter) {
  // Oldest first, so that a new one shifts no page.
  rest::Listing listing{
      .path = root_ + "/pulls", .query = {{"state", "open"}, {"sort", "oldest"}}, .must_settle = false};
  if (!filter.base.empty()) listing.query["base_branch"] = filter.base;
  auto pulls = list(listing, read_pull);
  std::erase_if(pulls, [&](const Pull& found) {
    return (!filter.base.empty() && found.base != filter.base) ||
           (!filter.head_branch.empty() && (found.from_fork || found.head_branch != filter.head_branch));
  });
  return pulls;
}

/// Gitea cannot filter by head, so the whole list is read once, and from then on only its new end.
std::vector<Pull> Project::pulls_from_branch(const std::string& head_branch) {
  if (head_branch.empty()) return {};
  auto& remembered = connection_.memory().head_branches;
  const auto key = std::to_string(current().id);
  const auto known = remembered.find(key);
  auto branches = known ? *known : std::map<int, std::string>();
  const int newest = branches.empty() ? 0 : branches.rbegin()->first;
  for_each({.path = root_ + "/pulls",
            .query = {{"state", "all"}},
            .must_settle = false,
            .is_past_end = [newest](json::Value item) { return item["number"].integer() <= newest; }},
           [&](json::Value item) {
             const auto found = read_pull(item);
             branches[found.number] = found.from_fork ? "" : found.head_branch;
           });
  // Renaming a branch takes its open PRs along.
  for (const auto& found : open_pulls({.head_branch = head_branch})) {
    if (branches.contains(found.number)) branches[found.number] = head_branch;
  }
  remembered.keep(key, std::make_shared<const std::map<int, std::string>>(branches));

  std::vector<Pull> pulls;
  for (const auto& [number, name] : branches) {
    if (name != head_branch) continue;
    const auto answer = get(fmt::format("{}/pulls/{}", root_, number));
    if (answer.status == 404) continue;  // it has been deleted
    if (auto found = read_pull(answer.document().root()); found.head_branch == name) pulls.push_back(std::move(found));
  }
  std::ranges::reverse(pulls);
  return pulls;
}

std::vector<Pull> Project::closed_pulls_into(const std::string& base, int most) {
  auto pulls = list({.path = root_ + "/pulls",
                     .query = {{"state", "closed"}, {"base_branch", base}},
                     .must_settle = false,
                     .is_past_end = rest::after_the_first(most)},
                    read_pull);
  std::erase_if(pulls, [&](const Pull& found) { return found.base != base; });
  return pulls;
}

std::vector<Pull> Project::pulls_updated_since(Instant since) {
  const Instant from = std::chrono::floor<std::chrono::seconds>(since);
  auto pulls = list({.path = root_ + "/pulls",
                     .query = {{"state", "all"}, {"sort", "recentupdate"}},
                     .must_settle = false,
                     .is_past_end = [from](json::Value item) { return item["updated_at"].time() < from; }},
                    read_pull);
  std::erase_if(pulls, [](const Pull& found) { return found.head.empty(); });
  return pulls;
}

/// Gitea finds only the PR whose merge ended in that commit.
std::vector<Pull> Project::pulls_of_commit(const Sha& commit) {
  const auto answer = get(fmt::format("{}/commits/{}/pull", root_, rest::path_segment(commit)));
  if (answer.status == 404) return {};
  return {read_pull(answer.document().root())};
}

std::vector<Review> Project::reviews(int number) {
  std::vector<Review> submitted;
  for_each({.path = fmt::format("{}/pulls/{}/reviews", root_, number)}, [&](json::Value item) {
    if (auto review = read_review(item)) submitted.push_back(*std::move(review));
  });
  // Each verdict dismisses its writer's earlier ones, so what stands is last even within one second.
  std::ranges::stable_sort(submitted, {}, &Review::submitted_at);
  if (has_dismissed_after_standing(submitted)) std::ranges::stable_partition(submitted, is_dismissed);
  return submitted;
}

Pull Project::open_pull(const forge::NewPull& proposal) {
  const auto answer = propose(proposal);
  // Here a 409 means that there is such a PR already.
  if (answer.status == 409) throw forge::Refused(forge::Cause::other, answer.describe());
  return read_pull(answer.document().root());
}

Sha Project::merge(const forge::MergeRequest& request) {
  const auto path = fmt::format("{}/pulls/{}", root_, request.pull);
  const auto answer =
      send({.method = "POST", .target = path + "/merge", .body = merge_body(request), .repeatable = false});
  if (!answer.ok()) throw forge::Refused(cause_of_refused_merge(answer), answer.describe());
  // The answer is empty. From here on a failure is a doubt, never a refusal.
  const auto after = get(path);
  auto commit = after.ok() ? read_pull(after.document().root()).merge_commit : Sha();
  if (commit.empty())
    throw TransientError(fmt::format("{} does not show #{} as merged yet", forge_name(), request.pull));
  return commit;
}

}  // namespace mergebot::gitea
