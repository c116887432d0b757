#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "forge/forge.hpp"

namespace mergebot::engine {

/// Who the bot is on its forge, and whom it serves. Thread-safe.
class Bot {
 public:
  Bot(forge::Forge& forge, Strings handles, Strings allowed_owners, std::string public_url)
      : forge_(forge),
        handles_(std::move(handles)),
        allowed_owners_(std::move(allowed_owners)),
        public_url_(std::move(public_url)) {}

  /// The first call asks the forge.
  [[nodiscard]] const forge::Identity& identity();
  [[nodiscard]] Strings handles() { return handles_.empty() ? Strings{identity().handle} : handles_; }
  /// Nothing until identity() has answered once.
  [[nodiscard]] std::optional<forge::Identity> known_identity();
  /// "mergebot" until the real one is known.
  [[nodiscard]] std::string known_handle() {
    return handles_.empty() && !known_identity() ? "mergebot" : handles().front();
  }
  /// Never asks the forge, so it says yes until identity() has answered once.
  [[nodiscard]] bool may_serve(const forge::Repository& repository);

  [[nodiscard]] forge::Site site() const { return forge_.site(); }
  /// Of the bot's own pages; may be empty.
  [[nodiscard]] const std::string& public_url() const { return public_url_; }

 private:
  forge::Forge& forge_;
  const Strings handles_;
  const Strings allowed_owners_;
  const std::string public_url_;
  std::mutex identity_mutex_;
  std::optional<forge::Identity> identity_;
};

}  // namespace mergebot::engine
