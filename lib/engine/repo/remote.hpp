#pragma once

#include <optional>
#include <string>

#include "forge/members.hpp"
#include "forge/refs.hpp"
#include "git/mirror.hpp"

/// Small questions to the forge that every layer asks.
namespace mergebot::engine {

/// The tip as the forge has it now, fetched into the mirror. Nothing if there is no such branch.
[[nodiscard]] std::optional<Sha> fetch_tip(forge::Refs& refs, git::Mirror& mirror, const std::string& branch);

/// Fetches it if need be. False if the mirror has lost a commit that the forge does not have either.
[[nodiscard]] bool mirror_has(git::Mirror& mirror, const Sha& commit);

/// A deleted account has only its login.
[[nodiscard]] Account account_of(forge::Members& members, const std::string& login);

/// How git reaches the repository `name`: the one of `refs`, or a fork of it.
[[nodiscard]] git::RemoteSource remote_of(forge::Refs& refs, std::string name);

}  // namespace mergebot::engine
