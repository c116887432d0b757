#pragma once

#include <filesystem>

namespace mergebot::demo {

/// Starts a real Gitea and the bot, and lands a PR by comment. With `stay`, both are up until a signal comes.
void play_on_gitea(const std::filesystem::path& program, bool stay);

}  // namespace mergebot::demo
