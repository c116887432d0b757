#pragma once

#include "engine/facts/fresh_reads.hpp"

/// Gathers what the rules need to know about reviews and people.
namespace mergebot::engine {

[[nodiscard]] Ownership code_owners_at(const FactPorts& ports, const Sha& tip, const Strings& paths);

/// Fills in who owns the PR's paths at `target_tip`, if the policy asks. The change must have been worked out.
void read_code_owners(const FactPorts& ports, const Policy& policy, const Sha& target_tip, Layer& layer);

/// The teams that `policy` needs to judge the PR.
void want_teams(FreshReads& reads, const Policy& policy, const PullFacts& facts);

/// Everybody whose role or team matters, and who pushed. The PR's reviews must have been read.
void want_people(const FactPorts& ports, FreshReads& reads, const Policy& policy, Layer& layer);

/// Fills in the PR's opinions, timeline, changers and earlier landings from what has been read.
void weigh_reviews(const FactPorts& ports, const FreshReads& reads, Layer& layer);

}  // namespace mergebot::engine
