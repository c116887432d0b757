#include "engine/features/queue/landing.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <span>

#include "base/errors.hpp"
#include "core/merge/stack.hpp"
#include "core/queue/wording.hpp"
#include "engine/features/queue/boarding.hpp"
#include "engine/features/queue/sorting.hpp"
#include "engine/features/queue/tasks.hpp"
#include "engine/features/queue/tip.hpp"
#include "engine/features/queue/trials.hpp"
#include "engine/landing/base_branch.hpp"
#include "engine/landing/commits.hpp"
#include "engine/landing/refusals.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/outbox.hpp"
#include "engine/repo/own_check.hpp"
#include "store/merges.hpp"

namespace mergebot::engine {
namespace {

/// A request to merge whose answer was lost lands on whatever the base is by then.
constexpr Duration wait_for_a_lost_merge = std::chrono::minutes(3);

class CandidateLanding {
 public:
  CandidateLanding(const QueuePorts& ports, const queue::LaneMap& map, const queue::Lineup& lineup,
                   const queue::Contender& candidate)
      : ports_(ports),
        repo_(ports.repo),
        map_(map),
        lineup_(lineup),
        candidate_(candidate),
        trial_(candidate.trial),
        branch_(lineup.queue.branch),
        lanes_(lineup.lanes_of(candidate.members)),
        tip_(lineup.queue.tip) {}

  bool run() {
    if (another_may_yet_land()) return false;
    const auto entries = mapped(candidate_.members, [&](int member) { return lineup_.entry(member); });
    const auto passengers = look_at_passengers(ports_, entries, trial_, tip_);
    if (!confirm_passed(ports_, lineup_, candidate_)) return false;
    // After the facts, so that they cannot show a landing of which we do not know.
    settle_doubts(ports_.landing, branch_);
    if (!is_what_was_tested(passengers)) return false;

    const bool whole =
        repo_.settings().merge.method == MergeMethod::squash ? land_one_by_one(passengers) : push(passengers);
    if (whole) note_own_landing(ports_, lineup_, tip_, lanes_);
    return whole;
  }

 private:
  using Passengers = std::span<const Passenger>;

  [[nodiscard]] bool another_may_yet_land() const {
    return std::ranges::any_of(repo_.query(store::landings_in_doubt, branch_), [&](const store::Landing& doubt) {
      return doubt.method != MergeMethod::push && doubt.pull.number != candidate_.steps.front().pull &&
             repo_.now() < doubt.time + wait_for_a_lost_merge;
    });
  }

  [[nodiscard]] bool all_may_board(const Transaction& tx, Passengers passengers, MergeMethod method) const {
    bool all = true;
    for (const auto& passenger : passengers) all = may_board(ports_, tx, passenger, tip_, method) && all;
    return all;
  }

  /// If not, it goes, and so do those that could hand its commits on.
  [[nodiscard]] bool is_what_was_tested(Passengers passengers) const {
    auto touched = lanes_;
    for (const auto& passenger : passengers) {
      if (passenger.seats.empty()) break;
      for (const auto& layer : passenger.situation.value().layers) touched.add(map_.lanes_of(layer.facts.files));
    }
    const auto& seats = passengers.back().seats;
    if (!seats.empty() && touched == lanes_ && same_within(ports_, map_, lanes_, seats.back().commit, trial_.commit)) {
      return true;
    }
    repo_.write([&](const Transaction& tx) {
      for (const auto& passenger : passengers) store::note_queued_change(tx.db, tx.repo, passenger.entry.pull);
      // If one is about to leave, the candidates ahead of it are still good.
      const bool explained = std::ranges::any_of(passengers, [&](const Passenger& each) {
        return !may_board(ports_, tx, each, tip_, MergeMethod::push) &&
               !store::merge_of(tx.db, tx.repo, each.entry.pull).value().in_queue();
      });
      explained ? drop_trial(tx, trial_) : drop_its_lanes(tx);
    });
    return false;
  }

  void drop_its_lanes(const Transaction& tx) const {
    for (const auto& other : lineup_.candidates) {
      if (lineup_.lanes_of(other.members).overlap(lanes_)) drop_trial(tx, other.trial);
    }
  }

  /// Branch protection may require the bot's check on the very commit that is pushed.
  void vouch_for(const Sha& commit) const {
    try {
      ports_.ci.publish_check(
          {commit, Outcome::success, "Passed the merge queue", "Every PR in it has passed the gate."});
    } catch (const forge::Refused& refusal) {
      spdlog::warn("the check cannot be published: repo={} commit={} error={}", repo_.remote.name, commit,
                   one_line(refusal.what()));
    }
  }

  bool push(Passengers passengers) {
    std::vector<store::Landing> landings;
    repo_.write([&](const Transaction& tx) {
      if (!all_may_board(tx, passengers, MergeMethod::push)) return;
      for (const auto& passenger : passengers) {
        apply_event(repo_, tx, passenger.entry.pull, passenger.event);
        for (std::size_t i = 0; i < passenger.seats.size(); ++i) {
          landings.emplace_back(landing_of_layer(passenger.situation.value(), i, tx.now)).commit =
              passenger.seats[i].commit;
        }
      }
      record_tries(tx, landings);
    });
    if (landings.empty()) return false;
    const auto& commit = landings.back().commit;
    if (repo_.settings().ci.publish_check) {
      vouch_for(commit);
      const bool overtaken = repo_.write([&](const Transaction& tx) {
        const auto may_land = [&](const Passenger& each) { return may_still_land(tx, each.situation.value()); };
        if (std::ranges::all_of(passengers, may_land)) return false;
        forget_tries(tx, landings);
        return true;
      });
      if (overtaken) return false;
    }
    const auto result = push_landings(ports_.landing, landings);
    if (result.status == git::PushStatus::pushed) tip_ = commit;
    if (result.status == git::PushStatus::pushed || result.status == git::PushStatus::moved) return tip_ == commit;
    repo_.write([&](const Transaction& tx) {
      // Protection may want its checks on the pushed commit, which a new candidate would have.
      const bool wants_checks = std::ranges::count(result.causes, forge::Cause::needs_checks) > 0;
      if (wants_checks && commit != trial_.commit && repo_.settings().merge.method != MergeMethod::squash)
        return drop_its_lanes(tx);
      for (const auto& each : passengers) end_entry(repo_, tx, each.entry, push_refusal(result, branch_, repo_));
    });
    return false;
  }

  /// Nobody lands unless all may, since only the last tree is sure to have been tested.
  bool land_one_by_one(const std::vector<Passenger>& planned) {
    if (!repo_.write([&](const Transaction& tx) { return all_may_board(tx, planned, MergeMethod::squash); }))
      return false;
    for (const auto& plan : planned) {
      const auto passenger =
          &plan == &planned.front() ? plan : look_at_passengers(ports_, {plan.entry}, trial_, tip_).front();
      const auto tree_of = [&](const Seat& seat) { return ports_.mirror.commit(seat.commit).tree; };
      const bool as_planned = std::ranges::equal(passenger.seats, plan.seats, {}, tree_of, tree_of);
      if (!as_planned || !(forge_can_merge(passenger) ? merge(passenger) : push({&passenger, 1}))) return false;
    }
    return true;
  }

  /// The forge merges a PR of a stack once its base is the target, and then goes by all of its commits, those of the
  /// PRs below too. It would take ghstack's branches, and its own stacks, apart.
  [[nodiscard]] bool forge_can_merge(const Passenger& passenger) const {
    const auto& layers = passenger.situation.value().layers;
    for (std::size_t i = 0; i < layers.size(); ++i) {
      const auto& pull = layers[i].facts.pull;
      const auto& seat = passenger.seats[i];
      const bool stacked = pull.base != branch_ || layers.size() > 1;
      if (!stacked && layers[i].change.placement.start.empty()) continue;
      if (ghstack_orig_branch(pull) || (stacked && pull.stack != 0) ||
          ports_.mirror.merge(seat.parent, pull.head).tree != ports_.mirror.commit(seat.commit).tree) {
        return false;
      }
    }
    return true;
  }

  bool merge(const Passenger& passenger) {
    const bool boarded = repo_.write([&](const Transaction& tx) {
      return may_board(ports_, tx, passenger, tip_, MergeMethod::squash) &&
             apply_event(repo_, tx, passenger.entry.pull, passenger.event).land;
    });
    for (std::size_t i = 0; boarded && i < passenger.seats.size(); ++i) {
      if (!merge_layer(passenger, i)) return false;
    }
    return boarded;
  }

  bool merge_layer(const Passenger& passenger, std::size_t layer) {
    const auto& situation = passenger.situation.value();
    const auto& pull = situation.layers[layer].facts.pull;
    if (pull.base != branch_) {
      try {
        ports_.pulls.edit_pull(pull.number, {.base = branch_});
      } catch (const forge::Refused& refusal) {
        return take_refusal(passenger.entry, refusal);
      }
      repo_.write(
          [&](const Transaction& tx) { apply_event(repo_, tx, passenger.entry.pull, MovedToTarget{pull.number}); });
    }
    publish_before_landing(repo_, ports_.ci, pull, passenger.event.assessed.verdict);
    if (ports_.refs.branch_tip(branch_) != tip_) return false;
    std::vector landings{landing_of_layer(situation, layer, repo_.now())};
    landings.front().pull.base = branch_;
    landings.front().former_tip = tip_;
    landings.front().method = MergeMethod::squash;
    const bool permitted = repo_.write([&](const Transaction& tx) {
      if (!may_still_land(tx, situation, layer)) return false;
      record_tries(tx, landings);
      return true;
    });
    if (!permitted) return false;
    const auto refusal = merge_on_forge(ports_.landing, landings.front(), passenger.seats[layer].message);
    return refusal ? take_refusal(passenger.entry, *refusal) : landed_as_tested(pull.number, passenger.seats[layer]);
  }

  /// The merge API cannot be told which tip to expect, so that is looked at afterwards too.
  bool landed_as_tested(int pull, const Seat& seat) {
    const auto landing = repo_.query(store::latest_landing, pull);
    if (!landing || landing->branch != branch_) return false;
    if (!ports_.mirror.fetch({landing->commit})) throw TransientError("the commit that landed cannot be fetched yet");
    const auto landed = ports_.mirror.commit(landing->commit);
    if (landed.tree == ports_.mirror.commit(seat.commit).tree) {
      tip_ = landed.id;
      return true;
    }
    if (!same_within(ports_, map_, lanes_, landed.id, seat.commit)) {
      const auto text = queue::landed_on_another_tip(branch_, trial_.tested);
      repo_.write([&](const Transaction& tx) {
        emit(tx, pull, {PostComment{text}, Audit{"", "landed_untested", landed.id}});
      });
    }
    return false;
  }

  bool take_refusal(const queue::Entry& entry, const forge::Refused& refusal) const {
    repo_.write([&](const Transaction& tx) {
      auto trial = trial_;
      const bool is_new = trial.refused_since == Instant{} || tip_ != lineup_.queue.tip;
      if (is_new) trial.refused_since = tx.now;
      store::update_trial(tx.db, tx.repo, trial);
      // There is always a second try, before which the gate sees what may have changed.
      if (tx.now - trial.refused_since <
          std::max<Duration>(forge::patience_with(refusal.cause()), std::chrono::seconds(1)))
        return;
      end_entry(repo_, tx, entry, merge_refusal(refusal, branch_, repo_));
    });
    return false;
  }

  const QueuePorts& ports_;
  const Repo& repo_;
  const queue::LaneMap& map_;
  const queue::Lineup& lineup_;
  const queue::Contender& candidate_;
  const queue::Trial& trial_;
  const std::string& branch_;
  const queue::Lanes lanes_;
  Sha tip_;  // as far as it has landed
};

}  // namespace

void resume_after_landing(const QueuePorts& ports, const queue::Entry& entry) {
  const auto merge = merge_of(ports.repo, entry.pull).value();
  if (merge.phase != Phase::landing) return;
  auto moved = merge.pulls;
  std::erase_if(moved, [&](const PinnedPull& pull) {
    return pull.base == merge.target || ports.pulls.pull(pull.number).base != merge.target;
  });
  ports.repo.write([&](const Transaction& tx) {
    for (const auto& pull : moved) apply_event(ports.repo, tx, entry.pull, MovedToTarget{pull.number});
    apply_event(ports.repo, tx, entry.pull, LandingMissed{});
  });
}

bool land_candidate(const QueuePorts& ports, const queue::LaneMap& lanes, const queue::Lineup& lineup,
                    const queue::Contender& candidate) {
  return CandidateLanding(ports, lanes, lineup, candidate).run();
}

}  // namespace mergebot::engine
