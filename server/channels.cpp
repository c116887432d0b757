#include "server/channels.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <chrono>

#include "server/json.hpp"

namespace mergebot::server {

void post_notice(http::Client& client, const MapIgnoringCase<std::string>& channels, const std::string& channel,
                 const std::string& text) {
  const auto found = channels.find(channel);
  if (found == channels.end()) {
    throw InputError(fmt::format("`notify` names the channel {}, which is not in MERGEBOT_CHANNELS", channel));
  }
  int status = 0;
  try {
    status = client
                 .send({"POST", found->second, {{"Content-Type", "application/json"}}, to_text({{"text", text}})},
                       {.timeout = std::chrono::seconds(10), .max_body_bytes = std::size_t{1} << 20U})
                 .status;
  } catch (const http::NetworkError&) {
    throw TransientError(fmt::format("the channel {} cannot be reached", channel));
  }
  if (status / 100 == 2) return;
  const auto cause = fmt::format("the channel {} answered with status {}", channel, status);
  if (status >= 500 || status == 408 || status == 429) throw TransientError(cause);
  throw InputError(cause + "; check its URL in MERGEBOT_CHANNELS");
}

}  // namespace mergebot::server
