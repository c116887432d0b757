#pragma once

#include <string_view>

#include "core/model/settings.hpp"

/// Settings are laid over one another key by key. A key is `mode`, `notify`, `locked` or one like `merge.method`; its
/// value is replaced whole, also if it is a list or a map.
namespace mergebot::config {

enum class Level { owner, repository };

struct Layered {
  Settings settings;
  Strings keys;  // that the upper layer gave
  // Each is "line N: cause".
  Strings overruled;  // it would have changed a locked key, and was passed over
  Strings misfits;    // keys that do not go together, such as a queue without checks
};

/// Throws InputError for a key or a value that is wrong by itself.
[[nodiscard]] Layered lay_over(const Settings& below, std::string_view bytes, Level level);

/// Throws InputError unless nothing was overruled and everything fits.
void require_sound(const Layered& layered);

[[nodiscard]] Strings setting_keys();

/// By its own name or its section's. `key` may also be "rules".
[[nodiscard]] bool is_locked(const Settings& owners, std::string_view key);

}  // namespace mergebot::config
