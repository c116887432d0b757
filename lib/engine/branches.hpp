#pragma once

#include "engine/context.hpp"
#include "store/landings.hpp"

/// Keeps up with the branches that PRs land on. All of this runs in the branch's lane.
namespace mergebot::engine {

/// Fetches the branch's tip ahead of need, follows the rules file, and settles doubts.
extern const TaskKind sync_branch_task;

/// The tip as the forge has it now, fetched into the mirror. Nothing if there is no such branch.
[[nodiscard]] std::optional<Sha> fetch_tip(const Context& context, const std::string& branch);

/// Records a landing as in doubt, before it is tried. Throws TransientError while an earlier try, which could land as
/// well, may be on its way.
[[nodiscard]] std::int64_t record_try(const Transaction& tx, const store::Landing& landing);

/// Looks at the branch, and at the PRs that the forge was asked to merge, to learn which landings in doubt happened.
void settle_doubts(const Context& context, const std::string& branch);

/// Records that the landing happened, with all that follows from it. Once only, however often it is called.
void confirm(const Context& context, const Transaction& tx, const store::Landing& landing);

/// The landing as the forge carried it out. Its merge API names no base, and takes the one that the PR has by then.
[[nodiscard]] store::Landing as_merged(store::Landing landing, const std::string& base, const Sha& commit);

}  // namespace mergebot::engine
