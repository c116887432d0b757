#include "bench/service/charges.hpp"

#include "base/text.hpp"

namespace mergebot::bench {

Charges charges_for(std::span<const sandbox::Exchange> exchanges) {
  Charges charges;
  for (const auto& [method, path, status] : exchanges) {
    if (path == "/api/graphql") ++charges.queries;
    if (path.ends_with("/access_tokens")) ++charges.tokens;
    const bool by_the_app = path.starts_with("/api/v3/app") || path.ends_with("/installation");
    if (!path.starts_with("/api/v3/") || by_the_app || status == 304) continue;
    ++charges.calls;
    if (method == "GET") continue;
    ++charges.writes;
    if (contains(path, "/comments")) ++charges.content;
  }
  return charges;
}

}  // namespace mergebot::bench
