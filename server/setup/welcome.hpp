#pragma once

#include "config/service.hpp"
#include "server/web/pages.hpp"

namespace mergebot::server::setup {

/// /welcome, the last step of the set-up: what `doctor` finds, the repositories, and the comment to try.
void add_welcome_route(Routes& routes, web::Pages& pages, const config::Service& service);

}  // namespace mergebot::server::setup
