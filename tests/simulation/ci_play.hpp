#pragma once

#include "simulation/hub.hpp"
#include "simulation/journal.hpp"
#include "simulation/random.hpp"

namespace mergebot::simulation {

/// Decides when runs begin and how they end, and plays the people who cancel or repeat them.
class CiPlay {
 public:
  CiPlay(Hub& hub, Random& random, Journal& journal) : actions_(hub.actions), random_(random), journal_(journal) {}

  /// What happens by itself between two acts of people.
  void move_on();
  /// Now and then one of the runs is left going, or yet to be created.
  void finish_runs_on(const Sha& commit);
  void meddle_with(const Sha& commit);
  /// False if no run there has failed or was cancelled.
  bool rerun_on(const Sha& commit);
  /// False if nothing was going.
  bool finish_all();

  [[nodiscard]] bool is_going_on(const Sha& commit) const;

 private:
  void finish_job(HostedRun& hosted);
  void finish_run(HostedRun& hosted);

  Actions& actions_;
  Random& random_;
  Journal& journal_;
};

}  // namespace mergebot::simulation
