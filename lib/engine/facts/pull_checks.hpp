#pragma once

#include <vector>

#include "engine/facts/ports.hpp"

/// Gathers what decides which of a PR's runs count, and which checks its base asks for.
namespace mergebot::engine {

/// What is known to have run on the branch of late, and on `merge_base`.
[[nodiscard]] std::vector<Check> stored_checks_of_base(const Repo& repo, const std::string& branch, const Sha& tip,
                                                       const Sha& merge_base);

/// Fills in the layer's history, its checks and its base's. Its other facts and its comparison must be there, and
/// `report` must have been recorded. Most PRs cost no request.
void read_checks(const FactPorts& ports, const Situation& situation, Layer& layer, const CiReport& report,
                 std::vector<RequiredCheck> required);

/// The checks of a layer that was read before, as webhooks have told them since.
[[nodiscard]] std::vector<Check> recall_checks(const Repo& repo, store::Db& db, const Layer& layer);
/// Likewise for a head in the stack of `asked_on`. Without the PR's history if no reading of it is remembered.
[[nodiscard]] std::vector<Check> recall_checks(const FactPorts& ports, int asked_on, const Sha& head);

}  // namespace mergebot::engine
