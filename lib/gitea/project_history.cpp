#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "gitea/project.hpp"
#include "rest/objects.hpp"

namespace mergebot::gitea {
namespace {

/// The feed of a repository cannot be filtered, so it is not read back for ever.
constexpr Duration branch_age_when_proposed = std::chrono::days(30);
/// Gitea shows a new head at once, and records who pushed it from a queue.
constexpr Duration patience_for_record = std::chrono::seconds(20);
/// A page of a timeline comes without its inline comments, so an empty one need not be past the end.
constexpr int empty_pages_at_end = 2;
constexpr int most_timeline_pages = 1000;

bool is_about(json::Value activity, const std::string& branch) {
  const auto type = activity["op_type"].string_or("");
  const auto ref = activity["ref_name"].string_or("");
  return (type == "commit_repo" || type == "delete_branch") && (ref == "refs/heads/" + branch || ref == branch);
}

/// A new branch gets this entry, and then that of its push.
bool is_creation(json::Value activity) {
  return activity["op_type"].string() == "commit_repo" && activity["content"].string_or("").empty();
}

}  // namespace

/// Without a page's number, Gitea 1.25 gives the whole list, and other versions the first page. Its total is not to be
/// trusted.
void Project::for_each_timeline_entry(int number, const std::function<void(json::Value)>& visit) {
  const auto first = fmt::format("{}/issues/{}/timeline?limit=50", root_, number);
  std::set<std::int64_t> seen;
  for (int page = 1, empty = 0; empty < empty_pages_at_end; ++page) {
    if (page > most_timeline_pages) throw TransientError(fmt::format("the timeline of #{} has no end", number));
    const auto document = get(page == 1 ? first : fmt::format("{}&page={}", first, page)).document();
    const auto entries = document.root().is_null() ? std::vector<json::Value>() : document.root().items();
    empty = entries.empty() ? empty + 1 : 0;
    for (const auto& entry : entries) {
      if (seen.insert(entry["id"].integer()).second) visit(entry);
    }
  }
}

Timeline Project::timeline(int number) {
  Timeline events;
  for_each_timeline_entry(number, [&](json::Value entry) {
    if (auto event = read_pull_event(entry)) events.push_back(*std::move(event));
  });
  return events;
}

Pushes Project::pushes_in(const std::string& repository, const std::string& branch, Instant since,
                          bool only_this_life) {
  Instant floor = std::chrono::floor<std::chrono::seconds>(since);
  const auto is_past_end = [&](json::Value activity) {
    const auto time = activity["created"].time();
    if (only_this_life && is_about(activity, branch) && is_creation(activity)) floor = std::max(floor, time);
    return time < floor;
  };
  std::map<std::int64_t, std::optional<Push>> by_id;  // nothing for a creation
  for_each({.path = repository + "/activities/feeds", .must_settle = false, .is_past_end = is_past_end},
           [&](json::Value activity) {
             if (!is_about(activity, branch)) return;
             by_id[activity["id"].integer()] =
                 is_creation(activity) ? std::nullopt : std::optional(read_push(activity));
           });
  Pushes pushes;
  bool is_new = false;
  for (auto& [id, push] : by_id) {
    if (push && is_new) push->before.clear();
    if (push) pushes.push_back(*push);
    is_new = !push;
  }
  return pushes;
}

Pushes Project::pushes_to(const std::string& branch, Instant since) { return pushes_in(root_, branch, since, false); }

/// Second best: a forced push or a new base wipes these entries, and the first one names whoever opened the PR.
Pushes Project::pushes_in_timeline(int number) {
  Pushes pushes;
  for_each_timeline_entry(number, [&](json::Value entry) {
    if (entry["type"].string_or("") != "pull_push") return;
    const json::Document detail(entry["body"].string());
    if (detail["commit_ids"].is_null() || detail["commit_ids"].items().empty()) return;
    const auto after = rest::read_sha(detail["commit_ids"].items().back());
    if (!pushes.empty() && pushes.back().after == after) return;
    pushes.push_back({.after = after, .pusher = rest::read_login(entry["user"]), .time = entry["created_at"].time()});
  });
  return pushes;
}

Pushes Project::head_pushes(const Pull& of) {
  auto& memory = connection_.memory();
  const auto key = fmt::format("{} {} {} {}", current().id, of.number, of.head, format_time(of.updated_at));
  if (const auto known = memory.head_pushes.find(key)) return *known;

  const auto reaches_head = [&](const Pushes& pushes) {
    return std::ranges::find(pushes, of.head, &Push::after) != pushes.end();
  };
  Pushes pushes;
  try {
    if (!of.head_repo.empty()) {
      pushes = pushes_in(path_of(of.head_repo), of.head_branch, of.created_at - branch_age_when_proposed, true);
    }
  } catch (const forge::Refused& refusal) {
    if (refusal.cause() != forge::Cause::not_found) throw;  // a private fork
  }
  if (pushes.empty()) pushes = pushes_in_timeline(of.number);
  if (reaches_head(pushes)) {
    memory.head_pushes.keep(key, std::make_shared<const Pushes>(pushes));
    return pushes;
  }
  const auto now = connection_.now();
  const auto since = memory.push_awaited_since.find(key);
  if (!since) memory.push_awaited_since.keep(key, std::make_shared<const Instant>(now));
  if (!of.open || (since && now - *since > patience_for_record)) return pushes;
  throw TransientError(fmt::format("{} has not yet recorded who pushed {}", forge_name(), short_sha(of.head)),
                       now + std::chrono::seconds(1));
}

}  // namespace mergebot::gitea
