#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/merge/merge.hpp"
#include "core/model/effect.hpp"

/// The life of a merge. docs/architecture.md has the picture.
namespace mergebot {

/// Somebody with the right to do so said `merge`.
struct MergeRequested {
  Merge merge;  // as asked for
  Verdict verdict;
  bool reopened = false;  // the PR has been reopened since it last landed
};

/// How far the facts behind a verdict can be trusted.
enum class Facts {
  remembered,  // kept current by webhooks: enough to go on waiting, and for nothing else
  fresh,
  fresh_on_branch,  // read while no other landing on the target can happen
};

struct Assessed {
  std::int64_t serial = 0;
  Facts facts = Facts::remembered;
  std::vector<PinnedPull> pulls;  // as they are now
  std::string target;
  Verdict verdict;
};

/// The queue knows where the merge stands.
struct Placed {
  std::int64_t serial = 0;
  QueuePlace place;
};

/// A candidate of the queue that holds this merge has passed its checks.
struct CandidatePassed {
  Assessed assessed;
};

/// The queue has given this PR of the stack the target as its base, so that the forge can merge it.
struct MovedToTarget {
  int pull = 0;
};

struct CancelRequested {
  std::string by;
};

/// The branch holds this PR's commit, whatever the merge's state says.
struct Landed {
  PinnedPull pull;
  std::string target;
  Sha commit;
  bool pushed = false;         // then the forge does not close the PR by itself
  int asked_on = 0;            // the PR on which the merge was asked for: this one, or one above it
  std::optional<Merge> above;  // the merge of `asked_on`, if that is another PR
};

/// The landing did not go through, and may be tried again.
struct LandingMissed {};

/// The merge cannot go on, for a reason that is not the gate's.
struct MergeBroke {
  std::int64_t serial = 0;
  std::string why;  // Markdown, with the next step
};

struct LandingReverted {};

using MergeEvent = std::variant<MergeRequested, Assessed, Placed, CandidatePassed, MovedToTarget, CancelRequested,
                                Landed, LandingMissed, MergeBroke, LandingReverted>;

struct Circumstances {
  Instant now;
  MergeSettings settings;
  std::string handle;
  bool queue_enabled = false;
  std::optional<QueuePlace> place;
};

struct Decision {
  std::optional<Merge> merge;
  Effects effects;
  bool land = false;  // the only permission to write to the target branch
};

/// Whether a merge that passes the gate joins the queue, rather than land at once.
[[nodiscard]] bool goes_through_queue(const Merge& merge, bool queue_enabled);

[[nodiscard]] Decision decide(const std::optional<Merge>& current, const MergeEvent& event,
                              const Circumstances& circumstances);

}  // namespace mergebot
