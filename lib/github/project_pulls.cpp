#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "github/bodies.hpp"
#include "github/project.hpp"
#include "github/readers.hpp"

namespace mergebot::github {

Pull Project::pull(int number) { return read_pull(get(fmt::format("{}/pulls/{}", root_, number)).document().root()); }

std::vector<Pull> Project::filtered_pulls(http::Query query, const forge::PullFilter& filter) {
  if (!filter.head_branch.empty()) query["head"] = known_.owner() + ":" + filter.head_branch;
  if (!filter.base.empty()) query["base"] = filter.base;
  auto pulls = list({.path = root_ + "/pulls", .query = std::move(query), .must_settle = false}, read_pull);
  // GitHub ignores a filter that it cannot make sense of, and the same owner can have a fork.
  std::erase_if(pulls, [&](const Pull& found) {
    return !filter.head_branch.empty() && (found.from_fork || found.head_branch != filter.head_branch);
  });
  return pulls;
}

std::vector<Pull> Project::open_pulls(const forge::PullFilter& filter) {
  // Oldest first, so that a new one shifts no page.
  return filtered_pulls({{"state", "open"}, {"sort", "created"}, {"direction", "asc"}}, filter);
}

std::vector<Pull> Project::pulls_from_branch(const std::string& head_branch) {
  if (head_branch.empty()) return {};
  return filtered_pulls({{"state", "all"}, {"sort", "created"}, {"direction", "desc"}}, {.head_branch = head_branch});
}

std::vector<Pull> Project::closed_pulls_into(const std::string& base, int most) {
  auto pulls = list({.path = root_ + "/pulls",
                     .query = {{"state", "closed"}, {"base", base}, {"sort", "created"}, {"direction", "desc"}},
                     .must_settle = false,
                     .is_past_end = rest::after_the_first(most)},
                    read_pull);
  std::erase_if(pulls, [&](const Pull& found) { return found.base != base; });
  return pulls;
}

std::vector<Pull> Project::pulls_updated_since(Instant since) {
  // GitHub's times are whole seconds.
  const Instant from = std::chrono::floor<std::chrono::seconds>(since);
  return list({.path = root_ + "/pulls",
               .query = {{"state", "all"}, {"sort", "updated"}, {"direction", "desc"}},
               .must_settle = false,
               .is_past_end = [from](json::Value item) { return item["updated_at"].time() < from; },
               .updated_since = from},
              read_pull);
}

std::vector<Pull> Project::pulls_of_commit(const Sha& commit) {
  return list({.path = fmt::format("{}/commits/{}/pulls", root_, path_segment(commit))}, read_pull);
}

std::vector<Review> Project::reviews(int number) {
  std::vector<Review> submitted;
  for_each({.path = fmt::format("{}/pulls/{}/reviews", root_, number)}, [&](json::Value item) {
    if (auto review = read_review(item)) submitted.push_back(*std::move(review));
  });
  // The list is in the order in which reviews were begun, but the one submitted last has the last word.
  std::ranges::stable_sort(submitted, {}, &Review::submitted_at);
  return submitted;
}

Pull Project::open_pull(const forge::NewPull& proposal) { return read_pull(propose(proposal).document().root()); }

}  // namespace mergebot::github
