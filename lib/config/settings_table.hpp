#pragma once

#include "config/schema.hpp"
#include "core/model/settings.hpp"

namespace mergebot::config {

/// Every key of a settings file.
[[nodiscard]] schema::Binding bind_settings(Settings& settings);

}  // namespace mergebot::config
