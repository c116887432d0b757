#pragma once

#include <map>
#include <string>
#include <vector>

#include "git/access.hpp"

/// The calls of Mirror that exist to talk to a remote.
namespace mergebot::git {

[[nodiscard]] bool fetch_commits(const Access& access, const std::vector<Id>& commits);
[[nodiscard]] std::map<std::string, Id> list_remote_refs(const Access& access, const std::string& prefix);
[[nodiscard]] PushResult push_updates(const Access& access, const RemoteSource& target,
                                      const std::vector<RefUpdate>& updates);

}  // namespace mergebot::git
