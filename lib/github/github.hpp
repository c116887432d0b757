#pragma once

#include <memory>
#include <string>

#include "base/clock.hpp"
#include "forge/forge.hpp"
#include "http/client.hpp"

namespace mergebot::github {

struct Options {
  std::string web_url = "https://github.com";
  std::string api_url = "https://api.github.com";
  std::string app_id;       // with `private_key`, or else `token`
  std::string private_key;  // PEM
  std::string token;
};

/// Makes no request. Throws InputError if the key is not an RSA private key.
[[nodiscard]] std::unique_ptr<forge::Forge> connect(const Options& options, http::Client& client, Clock& clock);

}  // namespace mergebot::github
