#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "base/clock.hpp"
#include "config/service.hpp"
#include "server/setup/findings.hpp"

namespace mergebot::server::setup {

using Report = std::function<void(const Finding&)>;

enum class Mending { nothing, webhooks };

/// Runs every check that it can, whatever the earlier ones found. It changes only what `mending` names.
void examine(const std::optional<std::filesystem::path>& file, const config::Environment& environment, Clock& clock,
             const Report& report, Mending mending = Mending::nothing);

/// The same from inside the running service, which changes nothing. Gives the repositories that it found the bot on.
std::vector<forge::Repository> examine_running(const config::Service& service, Clock& clock, const Report& report);

}  // namespace mergebot::server::setup
