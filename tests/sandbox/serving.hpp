#pragma once

#include "http/message.hpp"
#include "http/url.hpp"
#include "sandbox/state.hpp"

namespace mergebot::sandbox {

/// `target` is what follows /api/v3.
[[nodiscard]] http::Response serve_rest(Site& site, const http::Request& request, http::Target target);
/// Knows one query: that for the pulses of repositories.
[[nodiscard]] http::Response serve_graphql(Site& site, const http::Request& request);
/// Signing in, and what a person's token may ask. Nothing for any other request.
[[nodiscard]] std::optional<http::Response> serve_oauth(Site& site, const http::Request& request,
                                                        const http::Target& target);
/// Making the App from a manifest. Nothing for any other request.
[[nodiscard]] std::optional<http::Response> serve_manifests(Site& site, const http::Request& request,
                                                            const http::Target& target);
/// Git's smart HTTP protocol, under /OWNER/NAME.git.
[[nodiscard]] http::Response serve_git(Site& site, const http::Request& request, const http::Target& target);

}  // namespace mergebot::sandbox
