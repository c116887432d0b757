#pragma once

#include "engine/repo/run.hpp"
#include "forge/issues.hpp"
#include "forge/members.hpp"
#include "forge/pulls.hpp"
#include "forge/refs.hpp"

/// Finds the bypasses that no merge records: what reached a served branch without the bot, and reverts in a freeze.
namespace mergebot::engine {

struct AuditPorts {
  const Repo& repo;
  forge::Refs& refs;
  forge::Members& members;
  forge::Pulls& pulls;
  forge::Issues& issues;
  git::Mirror& mirror;
};

void tell_audit(const Transaction& tx, const Heard& news);
void tell_audit(const Transaction& tx, const BranchSynced& news);
void tell_audit(const Transaction& tx, const CaughtUp& news);
void tell_audit(const Transaction& tx, const RevertConfirmed& news);

[[nodiscard]] Duties<AuditPorts> audit_duties();

}  // namespace mergebot::engine
