#include <algorithm>

#include "sandbox/routes.hpp"

namespace mergebot::sandbox {
namespace {

bool since_then(const Call& call, Instant updated_at) {
  return updated_at >= parse_time(call.option("since")).value_or(Instant());
}

/// `items` come in order of creation.
http::Response sorted_page(const Call& call, std::vector<Json> items, const std::string& usual_direction) {
  if (call.option("sort") == "updated") {
    std::stable_sort(items.begin(), items.end(),
                     [](const Json& left, const Json& right) { return left["updated_at"] < right["updated_at"]; });
  }
  if (call.option("direction", usual_direction) == "desc") std::reverse(items.begin(), items.end());
  return call.page(items);
}

bool in_wanted_state(const Call& call, const Pull& pull) {
  const std::string wanted = call.option("state", "open");
  return wanted == "all" || pull.open == (wanted == "open");
}

http::Response list_pulls(Call& call) {
  const std::string head = call.option("head");
  std::vector<Json> items;
  for (const auto& [number, topic] : call.state().topics) {
    const Pull& pull = topic.pull;
    if (!topic.is_pull || !in_wanted_state(call, pull) || call.option("base", pull.base) != pull.base) continue;
    // Without its owner, the filter is ignored.
    if (contains(head, ":") && !equals_ignoring_case(head, topic.source->state().owner() + ":" + pull.head_branch))
      continue;
    items.push_back(short_pull_json(call.state(), topic));
  }
  return sorted_page(call, items, call.option("sort", "created") == "created" ? "desc" : "asc");
}

http::Response list_pulls_of_commit(Call& call) {
  const Sha& commit = call.arguments[0];
  const RepoState& repo = call.state();
  std::vector<Json> items;
  for (const auto& [number, topic] : repo.topics) {
    const Pull& pull = topic.pull;
    if (!topic.is_pull || (!pull.open && !pull.merged)) continue;
    const Sha last = pull.merged ? pull.merge_commit : pull.head;
    if (commit == last || (repo.git.is_ancestor(commit, last) && !repo.git.is_ancestor(commit, pull.base_sha))) {
      items.push_back(short_pull_json(repo, topic));
    }
  }
  return call.page(items);
}

http::Response get_pull(Call& call) { return answer(pull_json(call.state(), call.state().pull_topic(call.number()))); }
http::Response get_issue(Call& call) { return answer(issue_json(call.state(), call.state().topic(call.number()))); }

http::Response create_pull(Call& call) {
  std::string branch = call.field("head");
  branch.erase(0, branch.find(':') + 1);
  if (call.state().tip(branch).empty() || call.field("title").empty()) throw Rejected(422, "Validation Failed");
  const int number = call.repo->open_pull({.author = call.bot(),
                                           .title = call.field("title"),
                                           .body = call.field("body"),
                                           .base = call.field("base"),
                                           .branch = branch});
  return answer(pull_json(call.state(), call.state().topic(number)), 201);
}

void apply_edit(const Call& call) {
  if (call.field("state") == "open") call.repo->reopen(call.number(), call.bot());
  Edit edit;
  if (call.body.contains("title")) edit.title = call.field("title");
  if (call.body.contains("body")) edit.body = call.field("body");
  if (edit.title || edit.body) call.repo->edit(call.number(), call.bot(), edit);
  if (call.body.contains("base")) call.repo->retarget(call.number(), call.field("base"), call.bot());
  if (call.field("state") == "closed") call.repo->close(call.number(), call.bot());
}

http::Response update_pull(Call& call) {
  apply_edit(call);
  return get_pull(call);
}

http::Response update_issue(Call& call) {
  apply_edit(call);
  return get_issue(call);
}

Sha merge_as_asked(Call& call) {
  const Pull& pull = call.state().pull_topic(call.number()).pull;
  if (pull.open && call.body.contains("sha") && call.field("sha") != pull.head) {
    throw Rejected(409, "Head branch was modified. Review and try the merge again.");
  }
  const auto protection = call.state().protections.find(pull.base);
  if (protection != call.state().protections.end() && protection->second.refuses_merges) {
    throw Rejected(405, protection->second.ruleset
                            ? "Repository rule violations found"
                            : "At least 1 approving review is required by reviewers with write access.");
  }
  const std::string method = call.field("merge_method");
  const Merging how{method == "squash"   ? MergeMethod::squash
                    : method == "rebase" ? MergeMethod::rebase
                                         : MergeMethod::merge,
                    call.field("commit_title"), call.field("commit_message")};
  return call.repo->merge(call.number(), call.bot(), how);
}

http::Response merge_pull(Call& call) {
  if (call.site.oddities.stack_bases.contains(call.number())) {
    throw Rejected(403, "Merging stacked PRs via this endpoint is not supported.");
  }
  return answer({{"sha", merge_as_asked(call)}, {"merged", true}});
}

http::Response merge_later(Call& call) {
  const auto uuid = std::to_string(call.site.next_id());
  Json result;
  try {
    result = {{"status", "merged"}, {"details", {{"sha", merge_as_asked(call)}}}};
  } catch (const Rejected& rejection) {
    result = {{"status", "failed"}, {"details", {{"message", rejection.what()}}}};
  }
  call.site.oddities.merge_results[uuid] = result.dump();
  return answer({{"status", "pending"}, {"details", {{"uuid", uuid}}}}, 202);
}

http::Response get_merge_result(Call& call) {
  return answer(Json::parse(found_in(call.site.oddities.merge_results, call.arguments[1])));
}

http::Response list_reviews(Call& call) {
  std::vector<Json> items;
  for (const auto& review : call.state().pull_topic(call.number()).reviews) items.push_back(review_json(review));
  return call.page(items);
}

http::Response list_issues(Call& call) {
  const std::string wanted = call.option("labels");
  const auto labels = split(wanted, ",");
  std::vector<Json> items;
  for (const auto& [number, topic] : call.state().topics) {
    const Pull& pull = topic.pull;
    const auto present = [&](std::string_view label) {
      return label.empty() || includes_ignoring_case(pull.labels, label);
    };
    if (in_wanted_state(call, pull) && since_then(call, pull.updated_at) &&
        std::all_of(labels.begin(), labels.end(), present)) {
      items.push_back(issue_json(call.state(), topic));
    }
  }
  return sorted_page(call, items, "desc");
}

http::Response create_issue(Call& call) {
  const int number = call.repo->open_issue(call.bot(), call.field("title"), call.field("body"));
  return answer(issue_json(call.state(), call.state().topic(number)), 201);
}

http::Response list_comments(Call& call) {
  const int issue = call.arguments.empty() ? 0 : call.state().topic(call.number()).pull.number;
  std::vector<Json> items;
  for (const auto& [id, comment] : call.state().comments) {
    if ((issue == 0 || comment.issue == issue) && since_then(call, comment.updated_at)) {
      items.push_back(comment_json(call.state(), comment));
    }
  }
  return sorted_page(call, items, "asc");
}

http::Response create_comment(Call& call) {
  const auto id = call.repo->comment(call.number(), call.bot(), call.field("body"));
  return answer(comment_json(call.state(), call.state().comments.at(id)), 201);
}

http::Response update_comment(Call& call) {
  call.repo->edit_comment(call.id(), call.field("body"));
  return answer(comment_json(call.state(), call.state().comments.at(call.id())));
}

http::Response create_reaction(Call& call) {
  Strings& reactions = call.state().reactions[found_in(call.state().comments, call.id()).id];
  const bool is_new = !includes(reactions, call.field("content"));
  if (is_new) reactions.push_back(call.field("content"));
  return answer({{"id", call.id()}, {"content", call.field("content")}}, is_new ? 201 : 200);
}

http::Response list_labels(Call& call) {
  const Json labels = labels_json({call.state().labels.begin(), call.state().labels.end()});
  return call.page({labels.begin(), labels.end()});
}

http::Response add_labels(Call& call) {
  for (const auto& label : call.body.is_array() ? call.body : call.body.at("labels")) {
    call.repo->add_label(call.number(), label.get<std::string>(), call.bot());
  }
  return answer(labels_json(call.repo->issue(call.number()).labels));
}

http::Response delete_label(Call& call) {
  call.repo->remove_label(call.number(), call.arguments[1], call.bot());
  return answer(labels_json(call.repo->issue(call.number()).labels));
}

}  // namespace

std::vector<Route> issue_routes() {
  return {{"GET", "pulls", list_pulls},
          {"POST", "pulls", create_pull},
          {"GET", "pulls/*", get_pull},
          {"PATCH", "pulls/*", update_pull},
          {"PUT", "pulls/*/merge", merge_pull},
          {"PUT", "pulls/*/merge-async", merge_later},
          {"GET", "pulls/*/merge-async/*", get_merge_result},
          {"GET", "pulls/*/reviews", list_reviews},
          {"GET", "commits/*/pulls", list_pulls_of_commit},
          {"GET", "issues", list_issues},
          {"POST", "issues", create_issue},
          {"GET", "issues/comments", list_comments},
          {"PATCH", "issues/comments/*", update_comment},
          {"POST", "issues/comments/*/reactions", create_reaction},
          {"GET", "issues/*", get_issue},
          {"PATCH", "issues/*", update_issue},
          {"GET", "issues/*/comments", list_comments},
          {"POST", "issues/*/comments", create_comment},
          {"GET", "labels", list_labels},
          {"POST", "issues/*/labels", add_labels},
          {"DELETE", "issues/*/labels/*", delete_label}};
}

}  // namespace mergebot::sandbox
