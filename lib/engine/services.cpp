#include "engine/services.hpp"

#include "base/errors.hpp"

namespace mergebot::engine {

const forge::Identity& Services::identity() {
  if (const std::scoped_lock lock(identity_mutex_); identity_) return *identity_;
  try {
    auto asked = forge.identity();
    const std::scoped_lock lock(identity_mutex_);
    if (!identity_) identity_ = std::move(asked);
    return *identity_;
  } catch (const forge::Refused& error) {
    // An admin can mend the credentials, and no command is to be lost meanwhile.
    throw TransientError(std::string("GitHub does not say who the bot is: ") + error.what());
  }
}

Strings Services::handles() { return options.handles.empty() ? Strings{identity().handle} : options.handles; }

std::optional<forge::Identity> Services::known_identity() {
  const std::scoped_lock lock(identity_mutex_);
  return identity_;
}

bool Services::may_serve(const forge::Repository& repository) {
  if (!options.allowed_owners.empty()) return includes_ignoring_case(options.allowed_owners, repository.owner());
  const std::scoped_lock lock(identity_mutex_);
  return !identity_ || identity_->owner.empty() || equals_ignoring_case(identity_->owner, repository.owner());
}

}  // namespace mergebot::engine
