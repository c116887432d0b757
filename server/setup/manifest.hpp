#pragma once

#include <string>

#include "github/inspector.hpp"

/// The App that the bot needs, as deploy/app-manifest.json describes it.
namespace mergebot::server::setup {

[[nodiscard]] const github::Grants& needed_grants();

/// JSON for GitHub, which sends the browser on to `callback` once it has made the App.
[[nodiscard]] std::string manifest_for(const std::string& name, const std::string& public_url,
                                       const std::string& callback);

}  // namespace mergebot::server::setup
