#pragma once

#include "engine/commands.hpp"
#include "engine/features.hpp"

namespace mergebot::engine {

[[nodiscard]] Feature labels_feature();

// The bot's own labels vet no commit for CI tags. Those that it adds on a writer's word count as that writer's.
/// For `label`, which asks the forge what the head is only if that can matter.
void credit_label_command(const Context& context, const Invocation& invocation, const Strings& labels);
/// For a command that is known to have been given on `head`.
void credit_labels(const Transaction& tx, int pull, const Sha& head, const std::string& login, const Strings& labels);

}  // namespace mergebot::engine
