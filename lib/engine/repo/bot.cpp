#include "engine/repo/bot.hpp"

#include "base/errors.hpp"

namespace mergebot::engine {

const forge::Identity& Bot::identity() {
  if (const std::scoped_lock lock(identity_mutex_); identity_) return *identity_;
  try {
    auto asked = forge_.identity();
    const std::scoped_lock lock(identity_mutex_);
    if (!identity_) identity_ = std::move(asked);
    return *identity_;
  } catch (const forge::Refused& error) {
    // An admin can mend the credentials, and no command is to be lost meanwhile.
    throw TransientError(site().name + " does not say who the bot is: " + error.what());
  }
}

std::optional<forge::Identity> Bot::known_identity() {
  const std::scoped_lock lock(identity_mutex_);
  return identity_;
}

bool Bot::may_serve(const forge::Repository& repository) {
  if (!allowed_owners_.empty()) return includes_ignoring_case(allowed_owners_, repository.owner());
  const std::scoped_lock lock(identity_mutex_);
  return !identity_ || identity_->owner.empty() || equals_ignoring_case(identity_->owner, repository.owner());
}

}  // namespace mergebot::engine
