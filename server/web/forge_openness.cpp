#include "server/web/forge_openness.hpp"

#include <spdlog/spdlog.h>

#include "base/text.hpp"

namespace mergebot::server::web {

bool ForgeOpenness::admits_strangers(const std::string& public_repository) {
  using namespace std::chrono_literals;
  // It has no such mode, and refuses strangers only when their address has asked too often.
  if (api_url_ == "https://api.github.com") return true;
  const auto lock = has_asked_ ? std::unique_lock(asking_, std::try_to_lock) : std::unique_lock(asking_);
  if (!lock || clock_.now() < ask_again_at_) return admits_;
  int status = 0;
  try {
    const http::Request request{.target = api_url_ + "/repos/" + public_repository,
                                .headers = {{"User-Agent", "mergebot"}}};
    status = client_.send(request, {.timeout = 3s}).status;
  } catch (const http::NetworkError& error) {
    spdlog::warn("The forge does not say whether strangers may read it: error={}", one_line(error.what()));
  }
  const bool answered = status >= 200 && status < 500 && status != 429;
  // The last two are about a repository that was renamed or has gone, which a closed forge does not let on.
  if (answered) admits_ = status == 200 || status == 301 || status == 404;
  ask_again_at_ = clock_.now() + (answered ? Duration(10min) : Duration(10s));
  has_asked_ = true;
  return admits_;
}

}  // namespace mergebot::server::web
