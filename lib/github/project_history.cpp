#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "github/project.hpp"
#include "github/readers.hpp"

namespace mergebot::github {
namespace {

/// A long-lived branch has pushes without end.
constexpr auto longest_life_before_a_pull = std::chrono::days(365);

constexpr std::array<std::pair<std::string_view, PullEventKind>, 8> used_pull_events{{
    {"base_ref_changed", PullEventKind::base_changed},
    {"automatic_base_change_succeeded", PullEventKind::base_changed},
    {"convert_to_draft", PullEventKind::drafted},
    {"ready_for_review", PullEventKind::readied},
    {"review_requested", PullEventKind::review_requested},
    {"review_request_removed", PullEventKind::review_unrequested},
    {"labeled", PullEventKind::labeled},
    {"unlabeled", PullEventKind::unlabeled},
}};

/// Zeros stand for a branch that does not exist.
Sha read_branch_end(json::Value value) {
  auto sha = read_sha(value);
  return sha.find_first_not_of('0') == Sha::npos ? Sha() : sha;
}

Push read_push(json::Value activity) {
  return {.before = read_branch_end(activity["before"]),
          .after = read_branch_end(activity["after"]),
          .pusher = read_login(activity["actor"]),
          .time = activity["timestamp"].time()};
}

}  // namespace

Timeline Project::timeline(int number) {
  Timeline events;
  // The list only grows at its end.
  for_each({.path = fmt::format("{}/issues/{}/events", root_, number), .must_settle = false}, [&](json::Value item) {
    const auto name = item["event"].string_or("");
    const auto used = std::ranges::find_if(used_pull_events, [&](const auto& entry) { return entry.first == name; });
    if (used == used_pull_events.end()) return;
    events.push_back({.kind = used->second,
                      .time = item["created_at"].time(),
                      .actor = read_login(item["actor"]),
                      .subject = item["label"]["name"].string_or(item["requested_reviewer"]["login"].string_or(""))});
  });
  std::ranges::stable_sort(events, {}, &PullEvent::time);
  return events;
}

Pushes Project::pushes_in(const std::string& repository, const std::string& branch, Instant since) {
  const Instant from = std::chrono::floor<std::chrono::seconds>(since);
  auto pushes = list({.path = repository + "/activity",
                      .query = {{"ref", "refs/heads/" + branch}},
                      .must_settle = false,
                      .is_past_end = [from](json::Value item) { return item["timestamp"].time() < from; }},
                     read_push);
  std::ranges::reverse(pushes);
  return pushes;
}

Pushes Project::pushes_to(const std::string& branch, Instant since) { return pushes_in(root_, branch, since); }

Pushes Project::head_pushes(const Pull& of) {
  if (of.head_repo.empty()) return {};
  try {
    return pushes_in(of.from_fork ? repository_path({.name = of.head_repo}) : root_, of.head_branch,
                     of.created_at - longest_life_before_a_pull);
  } catch (const forge::Refused&) {
    return {};
  }
}

std::string Project::login_of_email(const std::string& email, const Strings& likely) {
  for (const auto& login : likely) {
    const auto known = account(login);
    if (equals_ignoring_case(known.email, email) || equals_ignoring_case(known.public_email, email)) return login;
  }
  // A private address shows only in the account that GitHub links to a commit made with it.
  const auto commits =
      get(fmt::format("{}/commits?per_page=1&author={}", root_, http::percent_encode(email))).document();
  for (const auto& commit : commits.root().items()) {
    if (equals_ignoring_case(commit["commit"]["author"]["email"].string_or(""), email)) {
      return commit["author"]["login"].string_or("");
    }
  }
  return {};
}

}  // namespace mergebot::github
