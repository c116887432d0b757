#include "rest/project.hpp"

#include <fmt/core.h>

#include "rest/bodies.hpp"
#include "rest/objects.hpp"

namespace mergebot::rest {

void Project::for_each(const Listing& listing, const std::function<void(json::Value)>& visit) {
  const Fetch fetch = [&](const std::string& target) {
    return send({.target = target, .updated_since = listing.updated_since});
  };
  for_each_item(listing, api_, fetch, visit);
}

Issue Project::issue(int number) {
  return read_issue(get(fmt::format("{}/issues/{}", root_, number)).document().root());
}

Answer Project::create(const std::string& target, const std::string& body) {
  return send({.method = "POST", .target = target, .body = body, .repeatable = false, .creates_content = true});
}

Issue Project::open_issue(const std::string& title, const std::string& body) {
  return read_issue(create(root_ + "/issues", edit_body({.title = title, .body = body})).document().root());
}

void Project::patch(const std::string& target, const forge::IssueEdit& edit) {
  send({.method = "PATCH", .target = target, .body = edit_body(edit), .creates_content = edit.title || edit.body})
      .require_ok();
}

void Project::edit_issue(int number, const forge::IssueEdit& edit) {
  patch(fmt::format("{}/issues/{}", root_, number), edit);
}

std::vector<Comment> Project::comments(int number) {
  return list({.path = fmt::format("{}/issues/{}/comments", root_, number)},
              [number](json::Value item) { return read_comment(item, number); });
}

Comment Project::post_comment(int number, const std::string& body) {
  const auto answer = create(fmt::format("{}/issues/{}/comments", root_, number), edit_body({.body = body}));
  return read_comment(answer.document().root(), number);
}

void Project::edit_comment(std::int64_t id, const std::string& body) {
  patch(fmt::format("{}/issues/comments/{}", root_, id), {.body = body});
}

void Project::thumbs_up(std::int64_t comment) {
  send({.method = "POST",
        .target = fmt::format("{}/issues/comments/{}/reactions", root_, comment),
        .body = R"({"content":"+1"})",
        .creates_content = true})
      .require_ok();
}

void Project::edit_pull(int number, const forge::IssueEdit& edit) {
  patch(fmt::format("{}/pulls/{}", root_, number), edit);
}

bool Project::download(const std::string& target, const forge::Sink& sink) {
  const auto answer = send({.target = target, .sink = sink});
  if (answer.status == 404 || answer.status == 410) return false;
  answer.require_ok();
  return true;
}

bool Project::download_artifact(std::int64_t artifact, const forge::Sink& sink) {
  return download(fmt::format("{}/actions/artifacts/{}/zip", root_, artifact), sink);
}

Answer Project::propose(const forge::NewPull& proposal) { return create(root_ + "/pulls", new_pull_body(proposal)); }

void Project::publish_status(const forge::OwnCheck& check) {
  send({.method = "POST",
        .target = fmt::format("{}/statuses/{}", root_, path_segment(check.head)),
        .body = status_body(check)})
      .require_ok();
}

}  // namespace mergebot::rest
