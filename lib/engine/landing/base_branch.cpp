#include "engine/landing/base_branch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "engine/landing/commits.hpp"
#include "engine/repo/inbox.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/picture.hpp"
#include "engine/repo/remote.hpp"
#include "store/merges.hpp"

namespace mergebot::engine {
namespace {

/// No request to the forge is still on its way after this long.
constexpr Duration longest_doubt = std::chrono::hours(1);
/// GitHub ends a request after ten seconds, so this is generous, and yet people can wait for it.
constexpr Duration wait_for_another_try = std::chrono::minutes(3);

constexpr Duration time_for_a_cancel = std::chrono::milliseconds(500);

struct Finding {
  std::optional<store::Landing> landed;
  bool may_yet_land = false;
};

/// The forge's merge API names no base, and takes the one that the PR has by then.
store::Landing as_merged(store::Landing landing, const std::string& base, const Sha& commit) {
  if (base != landing.branch) landing.former_tip.clear();
  landing.branch = base;
  landing.commit = commit;
  return landing;
}

void confirm_landing(const Repo& repo, const Transaction& tx, const store::Landing& landing) {
  if (!store::confirm_landing(tx.db, landing, tx.now)) return;
  apply_event(
      repo, tx, landing.pull.number,
      Landed{landing.pull, landing.branch, landing.commit, landing.method == MergeMethod::push, landing.asked_on});
  reconsider(tx, landing.pull.number);
  tx.announce(LandingConfirmed{store::latest_landing(tx.db, tx.repo, landing.pull.number).value()});
}

/// Never forced, so of two tries from one tip only one can succeed.
git::PushResult push_to_base(const LandingPorts& ports, const std::string& branch, const Sha& commit,
                             const std::function<void(const Transaction&, bool pushed)>& settle) {
  auto result = ports.mirror.push({{.ref = "refs/heads/" + branch, .target = commit}});
  if (result.status != git::PushStatus::moved) {
    ports.repo.write([&](const Transaction& tx) { settle(tx, result.status == git::PushStatus::pushed); });
  }
  return result;
}

Finding look_at_branch(const LandingPorts& ports, const store::Landing& landing, const std::optional<Sha>& tip) {
  if (tip && ports.mirror.is_ancestor(landing.commit, *tip)) return {.landed = landing};
  // The push is a fast-forward, so it cannot succeed once the branch has left its path.
  return {.may_yet_land = tip == landing.former_tip || (tip && mirror_has(ports.mirror, landing.commit) &&
                                                        ports.mirror.is_ancestor(*tip, landing.commit))};
}

Finding look_at_pull(const LandingPorts& ports, const store::Landing& landing) {
  const auto pull = ports.pulls.pull(landing.pull.number);
  if (pull.head != landing.pull.head) return {};
  // A closed PR can be reopened before the request arrives.
  if (!pull.merged) {
    // This is newer than the facts on which the next try would rest.
    ports.repo.write([&](const Transaction& tx) { record_pull(tx, pull); });
    return {.may_yet_land = true};
  }
  // Whoever pressed the button meant the base that they saw, and the audit log must name them.
  if (!pull.merged_by.empty() && !ports.repo.is_bot(pull.merged_by)) return {};
  const auto tries = ports.repo.query(store::landings_in_doubt_of, pull.number);
  const auto explains_it = std::ranges::find_if(tries, [&](const store::Landing& other) {
    return other.method != MergeMethod::push && other.branch == pull.base && other.pull.head == pull.head;
  });
  return {.landed = as_merged(explains_it == tries.end() ? landing : *explains_it, pull.base, pull.merge_commit)};
}

/// The forge merges a PR once, and of two pushes from one tip only one succeeds.
bool exclude_each_other(const store::Landing& one, const store::Landing& other) {
  const bool pushes = one.method == MergeMethod::push;
  return pushes == (other.method == MergeMethod::push) && (!pushes || one.branch == other.branch);
}

Sha ask_forge_to_merge(const LandingPorts& ports, const store::Landing& landing, const CommitMessage& message) {
  const auto& pull = landing.pull;
  // The forge would name the bot, which opened the PR, as the author of a squashed commit.
  if (landing.method == MergeMethod::squash && is_as_proposed(ports, landing)) {
    try {
      return ports.pulls.merge({pull.number, pull.head, MergeMethod::rebase});
    } catch (const forge::Refused& refusal) {
      if (forge::patience_with(refusal.cause()) > Duration::zero()) throw;
    }
  }
  return ports.pulls.merge({pull.number, pull.head, landing.method, message.title, message.body});
}

void settle_revert(const LandingPorts& ports, const store::Revert& revert, const std::optional<Sha>& tip) {
  const bool arrived = tip && ports.mirror.is_ancestor(revert.commit, *tip);
  if (!arrived && tip == revert.former_tip && ports.repo.now() - revert.time <= longest_doubt) return;
  ports.repo.write([&](const Transaction& tx) {
    arrived ? confirm_revert(ports.repo, tx, revert) : store::forget_revert(tx.db, revert.id);
    reconsider_all(tx);  // for the stacks above it
  });
}

}  // namespace

std::optional<Instant> landing_held_until(const Transaction& tx, const store::Landing& landing) {
  if (cancel_may_be_waiting(tx, landing.pull.number)) return tx.now + time_for_a_cancel;
  for (const auto& doubt : store::landings_in_doubt_of(tx.db, tx.repo, landing.pull.number)) {
    const auto until = doubt.time + wait_for_another_try;
    if (!exclude_each_other(doubt, landing) && tx.now < until) return until;
  }
  return std::nullopt;
}

void record_tries(const Transaction& tx, std::vector<store::Landing>& landings) {
  for (auto& landing : landings) landing.id = store::add_landing(tx.db, tx.repo, landing);
}

void forget_tries(const Transaction& tx, const std::vector<store::Landing>& landings) {
  for (const auto& landing : landings) store::forget_landing(tx.db, landing.id);
}

bool may_still_land(const Transaction& tx, const Situation& situation, std::size_t lowest_layer) {
  const auto merge = store::merge_of(tx.db, tx.repo, situation.pull().number);
  const auto may_be_cancelled = [&](const Layer& layer) { return cancel_may_be_waiting(tx, layer.facts.pull.number); };
  return merge && merge->cancelled_by.empty() && is_current_from(tx.db, tx.repo, situation, lowest_layer) &&
         std::ranges::none_of(std::span(situation.layers).subspan(lowest_layer), may_be_cancelled);
}

git::PushResult push_landings(const LandingPorts& ports, const std::vector<store::Landing>& landings) {
  return push_to_base(ports, landings.back().branch, landings.back().commit, [&](const Transaction& tx, bool pushed) {
    for (const auto& each : landings)
      pushed ? confirm_landing(ports.repo, tx, each) : store::forget_landing(tx.db, each.id);
  });
}

git::PushResult push_reverts(const LandingPorts& ports, std::vector<store::Revert> reverts) {
  ports.repo.write([&](const Transaction& tx) {
    for (auto& revert : reverts) revert.id = store::add_revert(tx.db, tx.repo, revert);
  });
  return push_to_base(ports, reverts.back().branch, reverts.back().commit, [&](const Transaction& tx, bool pushed) {
    for (const auto& each : reverts)
      pushed ? confirm_revert(ports.repo, tx, each) : store::forget_revert(tx.db, each.id);
  });
}

std::optional<forge::Refused> merge_on_forge(const LandingPorts& ports, const store::Landing& landing,
                                             const CommitMessage& message) {
  Sha commit;
  try {
    commit = ask_forge_to_merge(ports, landing, message);
  } catch (const forge::Refused& refusal) {
    // An earlier request, whose answer was lost, may be what it refuses to repeat.
    settle_doubts(ports, landing.branch);
    ports.repo.write([&](const Transaction& tx) { store::forget_landing(tx.db, landing.id); });
    return refusal;
  }
  // The tip is needed next anyway, and nearly always shows where the PR went.
  const bool arrived = ports.refs.branch_tip(landing.branch) == commit;
  const auto merged = as_merged(landing, arrived ? landing.branch : ports.pulls.pull(landing.pull.number).base, commit);
  ports.repo.write([&](const Transaction& tx) { confirm_landing(ports.repo, tx, merged); });
  return std::nullopt;
}

bool may_pass(const forge::Refused& refusal, const Run& run) {
  Duration waited{};
  for (int wait = 0; wait < run.waits(); ++wait) waited += back_off_after(wait);
  return waited < forge::patience_with(refusal.cause());
}

void settle_doubts(const LandingPorts& ports, const std::string& branch) {
  const auto doubts = ports.repo.query(store::landings_in_doubt, branch);
  auto reverts = ports.repo.query(store::reverts_in_doubt);
  std::erase_if(reverts, [&](const store::Revert& revert) { return revert.branch != branch; });
  if (doubts.empty() && reverts.empty()) return;
  const auto tip = fetch_tip(ports.refs, ports.mirror, branch);
  const auto findings = mapped(doubts, [&](const store::Landing& landing) {
    return landing.method == MergeMethod::push ? look_at_branch(ports, landing, tip) : look_at_pull(ports, landing);
  });
  ports.repo.write([&](const Transaction& tx) {
    for (std::size_t i = 0; i < doubts.size(); ++i) {
      if (const auto& landed = findings[i].landed) {
        confirm_landing(ports.repo, tx, *landed);
      } else if (!findings[i].may_yet_land || tx.now - doubts[i].time > longest_doubt) {
        store::forget_landing(tx.db, doubts[i].id);
      }
    }
  });
  for (const auto& revert : reverts) settle_revert(ports, revert, tip);
}

void confirm_revert(const Repo& repo, const Transaction& tx, const store::Revert& revert) {
  if (!store::mark_reverted(tx.db, revert.landing, revert.commit, tx.now)) return;
  store::confirm_revert(tx.db, revert);
  const auto landing = store::landing_with_id(tx.db, revert.landing).value();
  const int number = landing.pull.number;
  tx.announce(RevertConfirmed{revert, landing});
  // A merge that was asked for before the revert, here or higher in the stack, would bring the change back.
  for (const int asked_on : store::merges_with_pull(tx.db, tx.repo, number)) {
    break_merge(repo, tx, asked_on, fmt::format("#{} was reverted after this merge was asked for.", number));
  }
  apply_event(repo, tx, number, LandingReverted{});
  reconsider(tx, number);
  tx.announce(SyncWanted{landing.branch});
}

}  // namespace mergebot::engine
