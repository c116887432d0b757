#pragma once

#include <memory>
#include <string>

#include "engine/context.hpp"

/// Which rules and settings are in force.
namespace mergebot::engine {

[[nodiscard]] std::shared_ptr<const Policy> stored_policy(Services& services, store::RepoId repo);

/// True until an admin stores rules.
[[nodiscard]] bool follows_rules_file(const Context& context);

/// Like stored_policy(), but a rules file that is followed is read at this commit of the default branch.
[[nodiscard]] std::shared_ptr<const Policy> policy_at(const Context& context, const Sha& default_tip);

/// Stores the rules file as a new version, if it is followed and has changed.
void store_rules_file(const Context& context, const Sha& default_tip);

[[nodiscard]] bool is_rules_file(std::string_view path);
/// Why the rules file in a tree cannot be read; empty if it can, or if there is none.
[[nodiscard]] std::string rules_file_error(const Context& context, const Sha& tree);

}  // namespace mergebot::engine
