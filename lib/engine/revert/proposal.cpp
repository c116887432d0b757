#include "engine/revert/proposal.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/errors.hpp"
#include "base/markdown.hpp"
#include "engine/refusals.hpp"

namespace mergebot::engine {
namespace {

constexpr int most_names_tried = 20;

/// Somebody may have worked on the branch of an earlier try, so none is ever used twice.
std::optional<std::string> unused_branch_name(const Context& context, const std::string& stem) {
  for (int attempt = 1; attempt <= most_names_tried; ++attempt) {
    auto name = attempt == 1 ? stem : fmt::format("{}-{}", stem, attempt);
    if (!context.project().branch_tip(name) && context.project().pulls_from_branch(name).empty()) return name;
  }
  return std::nullopt;
}

Proposed open_proposed_pull(const Context& context, store::Proposal proposal) {
  try {
    proposal.number =
        context.project().open_pull({proposal.title, proposal.body, proposal.head_branch, proposal.base}).number;
    return {.proposal = std::move(proposal), .is_new = true};
  } catch (const forge::Refused& refusal) {
    // An earlier request, whose answer was lost, may be what it refuses to repeat.
    const auto pulls = context.project().pulls_from_branch(proposal.head_branch);
    if (pulls.empty()) {
      return {.refusal = fmt::format("The branch {} is pushed, but GitHub would not open a PR from it: {}\n\nOpen one "
                                     "by hand, or say the command again.",
                                     markdown::code(proposal.head_branch), markdown::code(refusal.what(), 1000))};
    }
    proposal.number = pulls.front().number;
    return {.proposal = std::move(proposal), .is_new = true};
  }
}

void drop_proposal(const Context& context, const store::Proposal& proposal) {
  context.write([&](const Transaction& tx) { store::forget_proposal(tx.db, tx.repo, proposal.id); });
}

}  // namespace

std::optional<Proposed> resume_proposal(const Context& context, std::string_view purpose, const Sha& landed_commit,
                                        const std::string& base) {
  auto proposal = context.read(
      [&](store::Db& db) { return store::latest_proposal(db, context.repo.id, purpose, landed_commit, base); });
  if (!proposal) return std::nullopt;
  if (proposal->number != 0) {
    return context.project().pull(proposal->number).open ? std::optional(Proposed{.proposal = *proposal})
                                                         : std::nullopt;
  }
  if (const auto pulls = context.project().pulls_from_branch(proposal->head_branch); !pulls.empty()) {
    proposal->number = pulls.front().number;
    return Proposed{.proposal = *proposal, .is_new = true};
  }
  if (context.project().branch_tip(proposal->head_branch) == proposal->head) {
    return open_proposed_pull(context, *proposal);
  }
  drop_proposal(context, *proposal);
  return std::nullopt;
}

Proposed propose(const Context& context, store::Proposal proposal,
                 const std::function<void(const Transaction&, std::int64_t id)>& also) {
  const auto stem = "mergebot/" + proposal.head_branch;
  const auto name = unused_branch_name(context, stem);
  if (!name) {
    return {.refusal = fmt::format("The bot has used all {} names that it has for a branch like {}.", most_names_tried,
                                   markdown::code(stem))};
  }
  proposal.head_branch = *name;
  context.write([&](const Transaction& tx) {
    proposal.id = store::add_proposal(tx.db, tx.repo, proposal);
    if (also) also(tx, proposal.id);
  });
  const auto result = context.mirror().push({{.ref = "refs/heads/" + *name, .target = proposal.head, .lease = ""}});
  if (result.status == git::PushStatus::moved) throw TransientError("the new branch's name has just been taken");
  if (result.status == git::PushStatus::pushed) return open_proposed_pull(context, std::move(proposal));
  drop_proposal(context, proposal);
  return {.refusal = push_refusal(result, *name, context.bot().login)};
}

}  // namespace mergebot::engine
