#pragma once

#include "engine/features/diagnosis/ports.hpp"
#include "engine/repo/replies.hpp"

/// Runs a workflow's failed jobs again: once for each attempt, however often a task is cut short.
namespace mergebot::engine {

/// Starts the wanted re-runs whose runs are known to have finished.
struct StartReruns {
  static constexpr Kind kind{.name = "rerun", .lane = {"rerun"}, .writes = true};
  int number = 0;
  Sha head;
  void fields(auto& each) { each("head", head); }
};

[[nodiscard]] Duties<DiagnosisPorts> rerun_duties();

Step run_retry(const DiagnosisPorts& ports, const Invocation& invocation);

}  // namespace mergebot::engine
