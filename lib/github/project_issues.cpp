#include <fmt/core.h>

#include "github/bodies.hpp"
#include "github/project.hpp"
#include "github/readers.hpp"

namespace mergebot::github {

Issue Project::issue(int number) {
  return read_issue(get(fmt::format("{}/issues/{}", root_, number)).document().root());
}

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

Issue Project::open_issue(const std::string& title, const std::string& body) {
  const auto answer = send({.method = "POST",
                            .target = root_ + "/issues",
                            .body = bodies::edit({.title = title, .body = body}),
                            .repeatable = false,
                            .creates_content = true});
  return read_issue(answer.document().root());
}

void Project::patch(const std::string& target, const forge::IssueEdit& edit) {
  send({.method = "PATCH", .target = target, .body = bodies::edit(edit), .creates_content = edit.title || edit.body})
      .require_ok();
}

void Project::edit_issue(int number, const forge::IssueEdit& edit) {
  patch(fmt::format("{}/issues/{}", root_, number), edit);
}

std::vector<Comment> Project::comments(int number) {
  return list({.path = fmt::format("{}/issues/{}/comments", root_, number)},
              [number](json::Value item) { return read_comment(item, number); });
}

std::vector<Comment> Project::comments_updated_since(Instant since) {
  // In this order neither a new comment nor an edit moves another onto a page that has been read.
  return list({.path = root_ + "/issues/comments",
               .query = {{"since", format_time(since)}, {"sort", "created"}, {"direction", "asc"}},
               .must_settle = false},
              read_comment_of_any_issue);
}

Comment Project::post_comment(int number, const std::string& body) {
  const auto answer = send({.method = "POST",
                            .target = fmt::format("{}/issues/{}/comments", root_, number),
                            .body = bodies::edit({.body = body}),
                            .repeatable = false,
                            .creates_content = true});
  return read_comment(answer.document().root(), number);
}

void Project::edit_comment(std::int64_t id, const std::string& body) {
  patch(fmt::format("{}/issues/comments/{}", root_, id), {.body = body});
}

void Project::thumbs_up(std::int64_t comment) {
  send({.method = "POST",
        .target = fmt::format("{}/issues/comments/{}/reactions", root_, comment),
        .body = bodies::reaction("+1"),
        .creates_content = true})
      .require_ok();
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
