#include <map>
#include <ranges>

#include "sandbox/routes.hpp"

namespace mergebot::sandbox {
namespace {

/// Like GitHub, it does not say which base a PR has left.
http::Response list_issue_events(Call& call) {
  const std::map<std::string, std::string> renamed{{"converted_to_draft", "convert_to_draft"},
                                                   {"edited", "base_ref_changed"}};
  std::vector<Json> items;
  for (const auto& [time, change] : call.state().topic(call.number()).happened) {
    if (change.action == "opened" || change.action == "synchronize") continue;
    if (change.action == "edited" && change.former_base.empty()) continue;
    Json item{{"id", items.size() + 1},
              {"event", renamed.contains(change.action) ? renamed.at(change.action) : change.action},
              {"actor", user_json(change.by)},
              {"created_at", format_time(time)}};
    if (!change.label.empty()) item["label"] = {{"name", change.label}};
    if (!change.reviewer.empty()) item["requested_reviewer"] = user_json(change.reviewer);
    items.push_back(std::move(item));
  }
  return call.page(items);
}

http::Response list_activity(Call& call) {
  const auto or_zeros = [](const Sha& sha) { return sha.empty() ? Sha(40, '0') : sha; };
  std::vector<Json> items;
  for (const auto& push : std::views::reverse(call.state().pushes[call.option("ref")])) {
    items.push_back({{"before", or_zeros(push.before)},
                     {"after", or_zeros(push.after)},
                     {"actor", user_json(push.pusher)},
                     {"timestamp", format_time(push.time)}});
  }
  return call.page(items);
}

http::Response list_commits_by_author(Call& call) {
  std::vector<Json> items;
  for (const auto& commit : call.repo->log(call.state().default_branch)) {
    if (!equals_ignoring_case(commit.author_email, call.option("author"))) continue;
    items.push_back({{"sha", commit.id},
                     {"commit", {{"author", {{"email", commit.author_email}}}}},
                     {"author", user_json(commit.author_name)}});
  }
  return call.page(items);
}

}  // namespace

std::vector<Route> history_routes() {
  return {{"GET", "issues/*/events", list_issue_events},
          {"GET", "activity", list_activity},
          {"GET", "commits", list_commits_by_author}};
}

}  // namespace mergebot::sandbox
