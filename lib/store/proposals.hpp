#pragma once

#include "core/model/pull.hpp"
#include "store/db.hpp"

namespace mergebot::store {

constexpr std::string_view to_revert = "revert";
constexpr std::string_view to_cherry_pick = "cherry-pick";

/// A PR that the bot opens about a landed commit. It is written before its branch is pushed.
struct Proposal {
  std::int64_t id = 0;
  std::string purpose;
  Sha landed_commit;
  std::string base;
  std::string head_branch;
  Sha head;
  std::string title;
  std::string body;
  std::string note;  // for the reply that announces it
  int number = 0;    // 0 until the PR is known to be open
};

/// Returns its id.
std::int64_t add_proposal(Db& db, RepoId repo, const Proposal& proposal);
void number_proposal(Db& db, std::int64_t id, int number);
/// For one whose branch was never pushed. The reverts that it held go with it.
void forget_proposal(Db& db, RepoId repo, std::int64_t id);

[[nodiscard]] std::optional<Proposal> latest_proposal(Db& db, RepoId repo, std::string_view purpose,
                                                      const Sha& landed_commit, std::string_view base);
[[nodiscard]] std::optional<Proposal> proposal_numbered(Db& db, RepoId repo, int number);

}  // namespace mergebot::store
