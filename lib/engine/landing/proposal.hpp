#pragma once

#include <functional>
#include <optional>
#include <string>

#include "engine/landing/ports.hpp"
#include "store/proposals.hpp"

/// Opens a PR from a new branch of the bot's, once, wherever a run is cut short.
namespace mergebot::engine {

struct Proposed {
  store::Proposal proposal;
  bool is_new = false;  // then the caller saves its number, in the transaction that announces it
  std::string refusal;  // Markdown; if it is not empty, there is no PR
};

/// The open PR for this purpose, commit and base, if there is one. One that was left half made is completed.
[[nodiscard]] std::optional<Proposed> resume_proposal(const LandingPorts& ports, std::string_view purpose,
                                                      const Sha& landed_commit, const std::string& base);

/// The branch is `proposal.head_branch` under "mergebot/", with a number added if that is taken. `also` runs in the
/// transaction that records the proposal.
[[nodiscard]] Proposed propose(const LandingPorts& ports, store::Proposal proposal,
                               const std::function<void(const Transaction&, std::int64_t id)>& also = {});

}  // namespace mergebot::engine
