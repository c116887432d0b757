#include "engine/landing/proposal.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/errors.hpp"
#include "base/markdown.hpp"
#include "engine/landing/refusals.hpp"

namespace mergebot::engine {
namespace {

constexpr int most_names_tried = 20;

/// Somebody may have worked on the branch of an earlier try, so none is ever used twice.
std::optional<std::string> unused_branch_name(const LandingPorts& ports, const std::string& stem) {
  for (int attempt = 1; attempt <= most_names_tried; ++attempt) {
    auto name = attempt == 1 ? stem : fmt::format("{}-{}", stem, attempt);
    if (!ports.refs.branch_tip(name) && ports.pulls.pulls_from_branch(name).empty()) return name;
  }
  return std::nullopt;
}

Proposed open_proposed_pull(const LandingPorts& ports, store::Proposal proposal) {
  try {
    proposal.number =
        ports.pulls.open_pull({proposal.title, proposal.body, proposal.head_branch, proposal.base}).number;
    return {.proposal = std::move(proposal), .is_new = true};
  } catch (const forge::Refused& refusal) {
    // An earlier request, whose answer was lost, may be what it refuses to repeat.
    const auto pulls = ports.pulls.pulls_from_branch(proposal.head_branch);
    if (pulls.empty()) {
      return {.refusal = fmt::format("The branch {} is pushed, but {} would not open a PR from it: {}\n\nOpen one "
                                     "by hand, or say the command again.",
                                     markdown::code(proposal.head_branch), ports.repo.forge_name(),
                                     markdown::code(refusal.what(), 1000))};
    }
    proposal.number = pulls.front().number;
    return {.proposal = std::move(proposal), .is_new = true};
  }
}

void drop_proposal(const LandingPorts& ports, const store::Proposal& proposal) {
  ports.repo.write([&](const Transaction& tx) { store::forget_proposal(tx.db, tx.repo, proposal.id); });
}

}  // namespace

std::optional<Proposed> resume_proposal(const LandingPorts& ports, std::string_view purpose, const Sha& landed_commit,
                                        const std::string& base) {
  auto proposal = ports.repo.query(store::latest_proposal, purpose, landed_commit, base);
  if (!proposal) return std::nullopt;
  if (proposal->number != 0) {
    return ports.pulls.pull(proposal->number).open ? std::optional(Proposed{.proposal = *proposal}) : std::nullopt;
  }
  if (const auto pulls = ports.pulls.pulls_from_branch(proposal->head_branch); !pulls.empty()) {
    proposal->number = pulls.front().number;
    return Proposed{.proposal = *proposal, .is_new = true};
  }
  if (ports.refs.branch_tip(proposal->head_branch) == proposal->head) {
    return open_proposed_pull(ports, *proposal);
  }
  drop_proposal(ports, *proposal);
  return std::nullopt;
}

Proposed propose(const LandingPorts& ports, store::Proposal proposal,
                 const std::function<void(const Transaction&, std::int64_t id)>& also) {
  const auto stem = "mergebot/" + proposal.head_branch;
  const auto name = unused_branch_name(ports, stem);
  if (!name) {
    return {.refusal = fmt::format("The bot has used all {} names that it has for a branch like {}.", most_names_tried,
                                   markdown::code(stem))};
  }
  proposal.head_branch = *name;
  ports.repo.write([&](const Transaction& tx) {
    proposal.id = store::add_proposal(tx.db, tx.repo, proposal);
    if (also) also(tx, proposal.id);
  });
  const auto result = ports.mirror.push({{.ref = "refs/heads/" + *name, .target = proposal.head, .lease = ""}});
  if (result.status == git::PushStatus::moved) throw TransientError("the new branch's name has just been taken");
  if (result.status == git::PushStatus::pushed) return open_proposed_pull(ports, std::move(proposal));
  drop_proposal(ports, proposal);
  return {.refusal = push_refusal(result, *name, ports.repo)};
}

}  // namespace mergebot::engine
