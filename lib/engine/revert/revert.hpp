#pragma once

#include <string>

#include "engine/commands.hpp"
#include "engine/features.hpp"

namespace mergebot::engine {

struct RevertRequest {
  int pull = 0;
  std::string requester;       // a login; empty for the bot itself
  std::string reason;          // plain text
  std::string classification;  // one of the classes of `revert -c`
  std::string link;            // to the command, or to the evidence
  Sha landed_commit;           // if given, nothing happens unless this is still the PR's latest, unreverted landing
  Role requester_role = Role::write;  // below that, replies count towards the hourly limit
  std::optional<Instant> written_at;  // now, unless given
};

[[nodiscard]] Feature revert_feature();

/// Schedules a revert, which answers on the PR and writes the audit log. Rights are the caller's to check.
void request_revert(const Transaction& tx, const RevertRequest& request);

void run_revert(Context& context, const Invocation& invocation, const RevertCommand& command);

}  // namespace mergebot::engine
