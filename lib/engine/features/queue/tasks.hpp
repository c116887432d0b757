#pragma once

#include <cstdint>
#include <string>

#include "engine/repo/transaction.hpp"
#include "store/queues.hpp"
#include "store/trials.hpp"

namespace mergebot::engine {

/// Brings one branch's queue to where it should be, from wherever it is. While there is nothing to do it asks the
/// forge nothing, so it can run for every check event.
struct TakeQueueTurn {
  static constexpr Kind kind{.name = "queue", .lane = branch_lane, .writes = true, .urgency = forge::Urgency::landing};
  std::string branch;
  void fields(auto& each) { each("branch", branch); }
};

/// Reads the CI that the queue waits on and that has gone quiet, in case webhooks were lost.
struct PollCandidates {
  static constexpr Kind kind{.name = "queue_poll", .lane = {"queue_poll"}};
  std::string branch;
  void fields(auto& each) { each("branch", branch); }
};

/// Cancels the CI of finished candidates, and deletes their branches.
struct SweepCandidates {
  static constexpr Kind kind{.name = "queue_sweep", .lane = {"queue_sweep"}, .writes = true};
};

/// Asks for another sweep of this candidate, if it has been dropped.
struct SweepLate {
  static constexpr Kind kind{.name = "queue_late_sweep", .lane = SweepCandidates::kind.lane};
  Sha commit;
  void fields(auto& each) { each("commit", commit); }
};

/// Writes a merge's place into its `Merge started` comment.
struct TellQueuePlace {
  static constexpr Kind kind{.name = "queue_comment",
                             .lane = outbox_lane,
                             .thread = comments_thread,
                             .writes = true,
                             .urgency = forge::Urgency::cosmetic};
  int number = 0;
  std::int64_t serial = 0;
  void fields(auto& each) { each("serial", serial); }
};

/// Pushes the PR's try, watches its CI and reports.
struct FollowTry {
  static constexpr Kind kind{.name = "try", .lane = {"try"}, .writes = true};
  int number = 0;
};

inline void ask_for_turn(const Transaction& tx, const std::string& branch) { tx.schedule(TakeQueueTurn{branch}); }

/// Does nothing unless the commit is a finished candidate.
inline void ask_for_sweep(const Transaction& tx, const Sha& commit) {
  if (store::owe_sweep(tx.db, tx.repo, commit)) tx.schedule(SweepCandidates{});
}

inline void drop_trial(const Transaction& tx, const queue::Trial& trial) {
  store::drop_trial(tx.db, tx.repo, trial.commit, tx.now);
  ask_for_sweep(tx, trial.commit);
}

template <typename Change>
void change_queue(const Transaction& tx, const std::string& branch, Change change) {
  auto known = store::queue_of(tx.db, tx.repo, branch);
  change(known);
  store::save_queue(tx.db, tx.repo, known);
}

}  // namespace mergebot::engine
