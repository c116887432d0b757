#pragma once

#include <string>

#include "engine/repo/repo.hpp"
#include "forge/refusal.hpp"
#include "git/mirror.hpp"

/// Explains, in Markdown and with the next step for each cause, why the forge would not let the bot write to a branch.
namespace mergebot::engine {

[[nodiscard]] std::string advice_on(const forge::Causes& causes, const Repo& repo);
[[nodiscard]] std::string push_refusal(const git::PushResult& result, const std::string& branch, const Repo& repo);
[[nodiscard]] std::string merge_refusal(const forge::Refused& refusal, const std::string& branch, const Repo& repo);

}  // namespace mergebot::engine
