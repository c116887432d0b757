#include "simulation/who_saw.hpp"

#include <algorithm>
#include <map>

namespace mergebot::simulation {
namespace {

class ReviewExaminer {
 public:
  ReviewExaminer(Hub& hub, const Books& books, const Pull& pull, const Destination& destination)
      : hub_(hub), books_(books), pull_(pull), destination_(destination), hosted_(hub.hosted(pull.number)) {}

  [[nodiscard]] std::string examine(const PullState& reviewed) const {
    const auto& reviews = reviewed.reviews;
    std::map<std::string, std::size_t> latest;
    for (std::size_t i = 0; i < reviews.size(); ++i) {
      if (role_held_by(reviews[i].reviewer) >= Role::write) latest[reviews[i].reviewer] = i;
    }
    std::string lack = "unapproved";
    Strings approvers;
    for (const auto& [reviewer, index] : latest) {
      if (reviews[index].state == ReviewState::changes_requested) return "against a request for changes";
      if (reviews[index].state != ReviewState::approved) continue;
      lack = flaw_of_approval(reviewer, index);
      if (lack.empty()) approvers.push_back(reviewer);
    }
    if (approvers.empty() && !is_trusted_authors_alone(reviewed)) return lack;
    return lacks_an_owner(approvers) ? "without the owner of one of its files" : "";
  }

 private:
  /// Those that it changes, whichever tip of its base it is taken to start from.
  [[nodiscard]] Strings changed_paths() const {
    const auto& history = hub_.history;
    const auto& onto = destination_.parent.empty() ? hub_.tip(destination_.branch) : destination_.parent;
    const auto trees = trees_from(hub_, books_, pull_, onto);
    if (trees.empty())
      return history.changed_paths(history.merge_base(pull_.head, hub_.tip(pull_.base)).value(), pull_.head);
    auto paths = history.changed_paths(onto, trees.front());
    for (const auto& tree : trees) {
      const auto others = history.changed_paths(onto, tree);
      std::erase_if(paths, [&](const std::string& path) { return !includes(others, path); });
    }
    return paths;
  }

  [[nodiscard]] bool lacks_an_owner(const Strings& approvers) const {
    const auto& house = books_.house;
    return (house.per_path || house.has_code_owners) && std::ranges::any_of(changed_paths(), [&](const auto& path) {
             const auto owners = house.owners_of(path);
             return !owners.empty() && std::ranges::find_first_of(owners, approvers) == owners.end();
           });
  }

  [[nodiscard]] bool is_trusted_authors_alone(const PullState& state) const {
    if (!books_.house.trusts_author || pull_.author != trusted_author || state.retargeted_by_another) return false;
    return std::ranges::all_of(changed_paths(), [&](const std::string& path) {
      const auto work = books_.work.find(path);
      return work != books_.work.end() &&
             (work->second.by == trusted_author || !hub_.history.files(pull_.head).contains(path));
    });
  }

  [[nodiscard]] bool is_same_change(const Pull& approved) const {
    if (approved.head == pull_.head && approved.base == pull_.base) return true;
    auto places = hub_.branches.at(destination_.branch);
    if (!destination_.parent.empty()) places.push_back(destination_.parent);
    return std::ranges::any_of(places, [&](const Sha& onto) {
      const auto trees = trees_from(hub_, books_, pull_, onto);
      return std::ranges::any_of(trees_from(hub_, books_, approved, onto),
                                 [&](const Sha& tree) { return includes(trees, tree); });
    });
  }

  /// Whatever the commits say of their authors.
  [[nodiscard]] bool holds_work_of(const std::string& login) const {
    const auto& landed = hub_.history.files(hub_.tip(destination_.branch));
    return std::ranges::any_of(hub_.history.files(pull_.head), [&](const auto& file) {
      const auto work = books_.work.find(file.first);
      return work != books_.work.end() && work->second.pull == pull_.number && work->second.by == login &&
             !landed.contains(file.first);
    });
  }

  [[nodiscard]] std::string flaw_of_approval(const std::string& reviewer, std::size_t index) const {
    const auto& given =
        *std::ranges::find_if(hosted_.states, [&](const PullState& state) { return state.reviews.size() > index; });
    if (holds_work_of(reviewer)) return "on the approval of somebody who had pushed to it";
    if (includes(pull_.requested_reviewers, reviewer)) return "while its review was requested again";
    const bool author_writes = role_held_by(pull_.author) >= Role::write;
    const bool trusted = author_writes && books_.keep_approvals != KeepApprovals::same_change;
    if (!trusted && given.since < books_.last_reverted(pull_.number)) return "on an approval from before its revert";
    if (trusted || books_.keep_approvals == KeepApprovals::all || is_same_change(given.pull)) return "";
    return given.pull.base == pull_.base ? "with a change that its approver had not seen"
                                         : "on an approval for another base";
  }

  Hub& hub_;
  const Books& books_;
  const Pull& pull_;
  const Destination& destination_;
  const HostedPull& hosted_;
};

}  // namespace

Strings trees_from(Hub& hub, const Books& books, const Pull& pull, const Sha& onto) {
  auto starts = hub.branches.at(pull.base);
  for (int lower = hub.hosted(pull.number).lower; lower != 0; lower = hub.hosted(lower).lower) {
    for (const auto& arrival : books.arrivals) {
      if (arrival.pull == lower) starts.insert(starts.end(), {arrival.head, books.as_pushed(arrival.head)});
    }
  }
  Strings trees;
  trees.reserve(starts.size());
  for (const auto& start : starts) trees.push_back(hub.history.place(pull.head, start, onto));
  std::erase(trees, "");
  return trees;
}

std::string lack_of_approval(Hub& hub, const Books& books, const Pull& pull, const PullState& reviewed,
                             const Destination& destination) {
  return ReviewExaminer(hub, books, pull, destination).examine(reviewed);
}

}  // namespace mergebot::simulation
