#pragma once

#include "core/rules/facts.hpp"

/// Finds what may be misspelt in rules and settings.
namespace mergebot {

/// The checks that the policy waits for and that select none of those `seen`.
[[nodiscard]] Strings unknown_checks(const Policy& policy, const Strings& seen);

/// The labels and patterns that people would have to add, and that match none that the repository has.
[[nodiscard]] Strings unknown_labels(const Settings& settings, const Strings& existing);

}  // namespace mergebot
