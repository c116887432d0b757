#pragma once

#include <string>

#include "base/text.hpp"
#include "http/client.hpp"

namespace mergebot::server {

/// Posts Slack's {"text"} to the URL that `channels` gives the name. Throws TransientError if that may work later.
/// No error shows the URL, which is a secret.
void post_notice(http::Client& client, const MapIgnoringCase<std::string>& channels, const std::string& channel,
                 const std::string& text);

}  // namespace mergebot::server
