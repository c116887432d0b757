#pragma once

#include <string>

#include "http/client.hpp"

namespace mergebot::rest {

struct OAuthClient {
  std::string forge;  // its name
  std::string web_url;
  std::string api_url;
  std::string id;
  std::string secret;
  std::string scope;  // the least that tells a login, where asking for none would grant all
};

/// Where a browser goes to sign in. The forge sends it on to `callback`, with `state` and a code.
[[nodiscard]] std::string authorization_url(const OAuthClient& oauth, const std::string& callback,
                                            const std::string& state);

/// Whose code it is. The person's token serves that one question and is then dropped.
/// Throws forge::Refused or TransientError.
[[nodiscard]] std::string login_for_code(const OAuthClient& oauth, http::Client& client, const std::string& callback,
                                         const std::string& code);

}  // namespace mergebot::rest
