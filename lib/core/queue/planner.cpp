#include "core/queue/planner.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <tuple>
#include <utility>

#include "core/queue/strands.hpp"

namespace mergebot::queue {
namespace {

int count_of(const Positions& positions) { return static_cast<int>(positions.size()); }

/// A strand's bid for slots.
struct Claim {
  Strand* strand = nullptr;
  Positions wanted;  // the untested entries that it would test next
  bool splits = false;
  int granted = 0;

  [[nodiscard]] int slots() const { return count_of(strand->running) + granted; }
};

class Planner {
 public:
  Planner(const Line& line, const QueueSettings& settings)
      : line_(line),
        settings_(settings),
        survey_(survey_of(line, settings.parallel * settings.batch_size)),
        plan_{.land = survey_.passed, .blame = survey_.blamed, .drop = survey_.futile},
        free_slots_(settings.parallel - line.slots_in_other_use - survey_.running) {}

  Plan run() {
    // The slots of a strand whose highest priority has all it wants go to the next priority.
    while (free_slots_ > 0) {
      auto claims = open_claims();
      if (claims.empty()) break;
      share_slots(claims);
      for (auto& claim : claims) use_slots(claim);
    }
    if (plan_.land.empty() && plan_.drop.empty() && plan_.start.empty()) free_a_slot();
    std::ranges::sort(plan_.start);
    return std::move(plan_);
  }

 private:
  [[nodiscard]] Positions untested_among(const Positions& positions) const {
    Positions untested;
    std::ranges::copy_if(positions, std::back_inserter(untested),
                         [&](int each) { return survey_.at(each).standing == Standing::untested; });
    return untested;
  }

  [[nodiscard]] Priority rank_of(const Claim& claim) const { return survey_.at(claim.wanted.front()).rank; }

  /// No batch mixes priorities, so that a hotfix does not fail with another's fault.
  [[nodiscard]] Claim claim_of(Strand& strand) const {
    Claim claim{&strand, untested_among(strand.entries)};
    if (claim.wanted.empty()) return claim;
    const auto rank = rank_of(claim);
    std::erase_if(claim.wanted, [&](int each) { return survey_.at(each).rank < rank; });
    for (const int failed : strand.failed) {
      auto suspects = untested_among(survey_.at(failed).members);
      if (!suspects.empty() && survey_.at(suspects.front()).rank == rank) return {&strand, std::move(suspects), true};
    }
    return claim;
  }

  std::vector<Claim> open_claims() {
    std::vector<Claim> claims;
    for (auto& strand : survey_.strands) {
      if (auto claim = claim_of(strand); !claim.wanted.empty()) claims.push_back(std::move(claim));
    }
    return claims;
  }

  /// The highest priority, then the strand with the fewest slots, then the one that has waited longest.
  Claim* strongest(std::vector<Claim>& claims) const {
    const auto weakness = [&](const Claim& claim) {
      return std::tuple(-static_cast<int>(rank_of(claim)), claim.slots(), claim.wanted.front());
    };
    Claim* best = nullptr;
    for (auto& claim : claims) {
      if (claim.granted < count_of(claim.wanted) && (best == nullptr || weakness(claim) < weakness(*best)))
        best = &claim;
    }
    return best;
  }

  void share_slots(std::vector<Claim>& claims) const {
    const auto rank = rank_of(*strongest(claims));
    for (int slot = 0; slot < free_slots_; ++slot) {
      auto* claim = strongest(claims);
      if (claim == nullptr || rank_of(*claim) < rank) return;
      ++claim->granted;
    }
  }

  void use_slots(Claim& claim) {
    if (claim.granted == 0) return;
    // Slots that nobody else wants are its own to count on.
    const int slots = survey_.strands.size() == 1 ? settings_.parallel : claim.slots();
    const auto pace = claim.splits ? Pace{} : pace_for(line_.failure_rate, slots, settings_.batch_size);
    for (; claim.granted > 0 && !claim.wanted.empty(); --claim.granted) {
      const int testing = count_of(claim.strand->entries) - count_of(untested_among(claim.strand->entries));
      const int size = claim.splits
                           ? next_part(count_of(claim.wanted) + 1, claim.granted, slots)
                           : next_batch(std::min(count_of(claim.wanted), pace.reach - testing), claim.granted, pace);
      start(*claim.strand, best_batch(claim.wanted, size));
      claim.wanted = untested_among(claim.wanted);
    }
  }

  /// The candidate that adds the most entries up to `size`, and rests on the fewest that may yet fail. A stack that is
  /// larger than a batch goes alone.
  [[nodiscard]] int best_batch(const Positions& wanted, int size) const {
    int best = wanted.front();
    std::pair best_merit{0, 0};
    for (const int last : wanted) {
      const auto& members = survey_.at(last).members;
      const auto added = untested_among(members);
      int pulls = 0;
      for (const int each : added) pulls += line_.entries[static_cast<std::size_t>(each - 1)].pulls;
      if (count_of(added) > size || (added.size() > 1 && pulls > settings_.batch_size)) continue;
      if (const std::pair merit{count_of(added), -count_of(members)}; merit > best_merit) {
        best_merit = merit;
        best = last;
      }
    }
    return best;
  }

  void start(Strand& strand, int last) {
    for (const int member : survey_.at(last).members) survey_.at(member).standing = Standing::testing;
    strand.running.push_back(last);
    plan_.start.push_back(last);
    --free_slots_;
  }

  /// Whether it only runs ahead of time, on top of another that has yet to pass.
  [[nodiscard]] bool is_speculative(const Strand& strand, int last) const {
    return std::ranges::any_of(strand.running, [&](int other) {
      return other != last && std::ranges::binary_search(survey_.at(last).members, other);
    });
  }

  /// A higher priority waits for no slot, and no strand waits for one that another uses to run ahead.
  void free_a_slot() {
    auto claims = open_claims();
    const auto* claim = strongest(claims);
    if (claim == nullptr || free_slots_ < 0) return;
    std::optional<std::tuple<bool, int, int>> victim;
    for (const auto& strand : survey_.strands) {
      if (strand.running.empty()) continue;
      const int last = strand.running.back();
      const auto rank = survey_.at(survey_.at(last).members.front()).rank;
      const bool speculative = is_speculative(strand, last);
      if (rank < rank_of(*claim) || (rank == rank_of(*claim) && speculative && claim->slots() == 0)) {
        victim = std::max(victim, std::optional(std::tuple(speculative, count_of(strand.running), last)));
      }
    }
    if (victim) plan_.drop.push_back(std::get<2>(*victim));
  }

  const Line& line_;
  const QueueSettings& settings_;
  Survey survey_;
  Plan plan_;
  int free_slots_;
};

}  // namespace

Plan plan(const Line& line, const QueueSettings& settings) { return Planner(line, settings).run(); }

}  // namespace mergebot::queue
