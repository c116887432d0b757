#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "base/clock.hpp"
#include "config/service.hpp"
#include "forge/event.hpp"
#include "forge/forge.hpp"
#include "http/client.hpp"
#include "rest/oauth.hpp"
#include "store/db.hpp"

/// The one place where the service chooses an adapter.
namespace mergebot::server {

using WebhookParser = std::optional<forge::Event> (*)(std::string_view event_name, std::string_view content_type,
                                                      std::string_view body);

struct Adapter {
  std::unique_ptr<forge::Forge> forge;
  WebhookParser parse_webhook = nullptr;
  rest::OAuthClient sign_in;
};

/// Makes no request. Throws InputError.
[[nodiscard]] Adapter adapter_for(const config::Service& configuration, http::Client& client, Clock& clock);

/// Throws InputError, having changed nothing, if the data directory belongs to another forge.
void require_own_data(const config::Service& configuration);
void claim_data(store::Db& db, const config::Service& configuration);

}  // namespace mergebot::server
