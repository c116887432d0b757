#pragma once

#include <string>

#include "base/descriptor.hpp"

/// Non-blocking sockets, made here because Asio cannot create them close-on-exec; git must not inherit one.
namespace mergebot::http {

struct Listener {
  Descriptor socket;
  bool ipv6 = false;
};

/// Throws InputError.
[[nodiscard]] Listener listen_on(const std::string& host, int port);

/// Empty, with errno set, if no connection could be taken.
[[nodiscard]] Descriptor accept_from(int listener);

}  // namespace mergebot::http
