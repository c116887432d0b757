#pragma once

#include <functional>
#include <string>

#include "simulation/hub.hpp"

/// Judges CI by what each job really checked out and did, which the bot cannot see.
namespace mergebot::simulation {

/// Whether a failure of this job of this workflow may be overlooked.
using Excuse = std::function<bool(const std::string& workflow, const std::string& job)>;

/// What kept the PR from being tested at that tick, to follow the word "landed". Empty if nothing did.
[[nodiscard]] std::string lack_of_testing(Hub& hub, const Pull& pull, Tick tick, const Excuse& excuse);

/// Whether every job of the mandatory workflow had passed on the commit's very tree.
[[nodiscard]] bool tree_had_passed(const Hub& hub, const Sha& commit, Tick tick);

/// Being cancelled counts, except in the mandatory workflow.
[[nodiscard]] bool job_had_failed(const Hub& hub, const Sha& commit, const std::string& workflow,
                                  const std::string& job, Tick tick);

}  // namespace mergebot::simulation
