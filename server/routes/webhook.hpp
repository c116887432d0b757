#pragma once

#include <string>

#include "server/forges.hpp"
#include "server/routes/routes.hpp"

namespace mergebot::server {

void add_webhook_route(Routes& routes, const Backend& backend, WebhookParser parse, const std::string& secret);

}  // namespace mergebot::server
