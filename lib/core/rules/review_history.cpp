#include "core/rules/review_history.hpp"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <ranges>

#include "core/rules/approvals.hpp"

namespace mergebot {
namespace {

/// A webhook's time and the timeline's can differ by this much for one event.
constexpr std::chrono::seconds stamp_slack{1};
/// Each costs several git commands. Whoever pushed before these is taken to have changed the PR.
constexpr int most_pushes_examined = 200;

std::vector<PullEvent> retargets_between(const Timeline& timeline, Instant first, Instant last) {
  std::vector<PullEvent> found;
  std::ranges::copy_if(timeline, std::back_inserter(found), [&](const PullEvent& event) {
    return event.kind == PullEventKind::base_changed && event.time >= first && event.time <= last;
  });
  return found;
}

/// The timeline's retargets that a change on the bot's record may stand for.
std::vector<PullEvent> retargets_behind(const ReviewHistory& history, std::size_t index) {
  const auto& change = history.base_changes[index];
  if (!change.inferred)
    return retargets_between(history.timeline, change.time - stamp_slack, change.time + stamp_slack);
  const auto after_the_last = index == 0 ? Instant{} : history.base_changes[index - 1].time + Duration(1);
  return retargets_between(history.timeline, after_the_last, change.time + stamp_slack);
}

ReviewedChange change_reviewed(const Review& review, const Pull& pull, const ReviewHistory& history,
                               const IsSameChange& is_same_change) {
  const auto base = base_at(review.submitted_at, pull, history);
  if (base.kind == BaseThen::unknown) return ReviewedChange::unknown_base;
  const bool former = base.kind == BaseThen::former;
  const auto seen = history.tips_seen.find(review.id);
  const bool trusts_seen = seen != history.tips_seen.end() && (former || history.stacked);
  const auto& tip = trusts_seen ? seen->second : former ? base.tip : history.base_tip;
  if (!former && review.commit == pull.head && tip == history.base_tip) return ReviewedChange::current;
  // A former base may have been rewound before the retarget, and a late webhook may name the new one: both must agree.
  const bool same = review.state == ReviewState::approved && is_same_change(review.commit, tip) &&
                    (!former || is_same_change(review.commit, base.tip));
  return same ? ReviewedChange::same : ReviewedChange::different;
}

/// Leaves out deletions, and the life of an earlier branch of the same name.
Pushes pushes_to_this_branch(const Pull& pull, const Pushes& recorded) {
  Pushes pushes;
  bool deleted = false;
  for (const auto& push : recorded) {
    if (!push.after.empty()) {
      const bool restored = !pushes.empty() && pushes.back().after == push.after;
      if (deleted && !restored && push.time <= pull.created_at) pushes.clear();
      pushes.push_back(push);
    }
    deleted = push.after.empty();
  }
  return pushes;
}

/// False, and nothing is dropped, if no push brought the head.
bool drop_pushes_after(const Sha& head, Pushes& pushes) {
  const auto last = std::find_if(pushes.rbegin(), pushes.rend(), [&](const Push& push) { return push.after == head; });
  if (last == pushes.rend()) return false;
  pushes.erase(last.base(), pushes.end());
  return true;
}

}  // namespace

BaseThen base_at(Instant time, const Pull& pull, const ReviewHistory& history) {
  const auto later = retargets_between(history.timeline, time, Instant::max());
  if (!later.empty() && later.front().subject == pull.base) return {};
  for (std::size_t i = 0; i < history.base_changes.size(); ++i) {
    const auto& change = history.base_changes[i];
    const auto behind = retargets_behind(history, i);
    // Without an entry, the timeline is lagging.
    if ((behind.empty() ? change.time : behind.back().time) < time) continue;
    const bool is_next = later.empty() || (behind.empty() ? change.time < later.front().time : behind[0] == later[0]);
    if (!is_next || behind.size() > 1) return {BaseThen::unknown};
    return change.former_branch == pull.base ? BaseThen{} : BaseThen{BaseThen::former, change.former_tip};
  }
  return {later.empty() ? BaseThen::present : BaseThen::unknown};
}

std::vector<Opinion> opinions_on(const Pull& pull, const ReviewHistory& history, const IsSameChange& is_same_change) {
  return mapped(standing_reviews(history.reviews), [&](const Review& review) {
    return Opinion{review, change_reviewed(review, pull, history, is_same_change)};
  });
}

Pushes pushes_up_to_head(const Pull& pull, const Pushes& recorded, const Pushes& heard, std::string_view bot) {
  auto pushes = pushes_to_this_branch(pull, recorded);
  if (!drop_pushes_after(pull.head, pushes)) {
    std::ranges::copy_if(heard, std::back_inserter(pushes), [&](const Push& push) {
      return std::ranges::find(recorded, push.after, &Push::after) == recorded.end();
    });
  }
  if (!drop_pushes_after(pull.head, pushes)) {
    const bool closed_to_maintainers = pull.from_fork && !pull.maintainer_can_modify;
    pushes.push_back({.after = pull.head, .pusher = closed_to_maintainers ? pull.author : ""});
  }
  for (std::size_t i = 1; i < pushes.size(); ++i) pushes[i].before = pushes[i - 1].after;
  for (auto& push : pushes) {
    for (const auto& told : heard) {
      if (told.after == push.after && equals_ignoring_case(push.pusher, bot)) push.pusher = told.pusher;
    }
  }
  return pushes;
}

Changers changers_of(const Pull& pull, const Pushes& pushes, const std::function<PushEffect(const Push&)>& effect_of) {
  Changers changers;
  int examined = 0;
  for (const auto& push : std::views::reverse(pushes)) {
    if (push.before == push.after || equals_ignoring_case(push.pusher, pull.author) ||
        includes_ignoring_case(changers.logins, push.pusher)) {
      continue;
    }
    const auto effect = ++examined > most_pushes_examined ? PushEffect::lasts : effect_of(push);
    if (effect == PushEffect::on_base) break;
    if (effect == PushEffect::none) continue;
    if (push.pusher.empty()) {
      changers.unknown = true;
    } else {
      changers.logins.push_back(push.pusher);
    }
  }
  return changers;
}

}  // namespace mergebot
