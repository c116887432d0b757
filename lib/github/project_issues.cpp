#include <fmt/core.h>

#include "github/bodies.hpp"
#include "github/project.hpp"
#include "github/readers.hpp"

namespace mergebot::github {

std::vector<Issue> Project::open_issues(const std::string& label) {
  Listing listing{.path = root_ + "/issues",
                  .query = {{"state", "open"}, {"sort", "created"}, {"direction", "asc"}},
                  .must_settle = false};
  // GitHub would read a name with a comma as two labels.
  if (!label.empty() && !contains(label, ",")) listing.query["labels"] = label;
  auto issues = list(listing, read_issue);
  std::erase_if(issues, [&](const Issue& found) {
    return found.is_pull || (!label.empty() && !includes_ignoring_case(found.labels, label));
  });
  return issues;
}

std::vector<Comment> Project::comments_updated_since(Instant since) {
  const Instant from = std::chrono::floor<std::chrono::seconds>(since);
  // The request stays the same all day, so that it is charged only when there is a new comment.
  const auto today = format_time(std::chrono::floor<std::chrono::days>(since));
  auto comments = list({.path = root_ + "/issues/comments",
                        .query = {{"since", today}, {"sort", "updated"}, {"direction", "desc"}},
                        .must_settle = false,
                        .is_past_end = [from](json::Value item) { return item["updated_at"].time() < from; },
                        .updated_since = from},
                       rest::read_comment_of_any_issue);
  std::ranges::sort(comments, {}, &Comment::id);
  return comments;
}

Strings Project::labels() { return list({.path = root_ + "/labels"}, read_label); }

void Project::add_labels(int number, const Strings& names) {
  if (names.empty()) return;
  send({.method = "POST", .target = fmt::format("{}/issues/{}/labels", root_, number), .body = bodies::labels(names)})
      .require_ok();
}

void Project::remove_label(int number, const std::string& name) {
  if (name.empty()) return;  // that request would remove them all
  const auto answer =
      send({.method = "DELETE", .target = fmt::format("{}/issues/{}/labels/{}", root_, number, path_segment(name))});
  if (answer.status != 404) answer.require_ok();
}

}  // namespace mergebot::github
