#pragma once

#include <memory>
#include <string>

#include "base/clock.hpp"
#include "forge/forge.hpp"
#include "http/client.hpp"

/// The adapter for Gitea, and for Forgejo, which descends from it.
namespace mergebot::gitea {

struct Options {
  std::string url;  // where people reach it
  std::string token;
  bool forgejo = false;
};

/// Makes no request. Throws InputError if the URL is not one.
[[nodiscard]] std::unique_ptr<forge::Forge> connect(const Options& options, http::Client& client, Clock& clock);

}  // namespace mergebot::gitea
