#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "http/url.hpp"

namespace mergebot::http {

/// Reads HTTPS_PROXY: nothing if empty. Throws InputError, which never repeats the text, since it may hold a password.
[[nodiscard]] std::optional<Url> parse_proxy(std::string_view text);

/// The Proxy-Authorization header for the proxy's user and password.
[[nodiscard]] std::string basic_authorization(const Url& proxy);

/// Whether NO_PROXY lists the URL's host: as `*`, a name or a parent domain, an address, or a CIDR range. A name or
/// address may carry a port.
[[nodiscard]] bool bypasses_proxy(std::string_view no_proxy, const Url& url);

/// The 4 or 16 bytes of an IP address; empty for anything else.
[[nodiscard]] std::string address_bytes(const std::string& host);

}  // namespace mergebot::http
