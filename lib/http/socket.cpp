#include "http/socket.hpp"

#include <fmt/format.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cerrno>
#include <memory>
#include <system_error>

#include "base/errors.hpp"
#include "http/url.hpp"

namespace mergebot::http {
namespace {

void enable_option(const Descriptor& socket, int level, int option) {
  const int on = 1;
  setsockopt(socket.get(), level, option, &on, sizeof on);
}

}  // namespace

Listener listen_on(const std::string& host, int port) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("cannot listen on {}: {}", host_and_port(host, port), cause));
  };
  if (port < 0 || port > 65535) throw refusal("a port is a number up to 65535");
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  int failure = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found);
  if (failure != 0) throw refusal(fmt::format("cannot look up {}: {}", host, gai_strerror(failure)));
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> addresses(found, freeaddrinfo);
  for (const addrinfo* address = found; address != nullptr && failure != EADDRINUSE; address = address->ai_next) {
    Descriptor socket(::socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (socket) enable_option(socket, SOL_SOCKET, SO_REUSEADDR);
    if (socket && ::bind(socket.get(), address->ai_addr, address->ai_addrlen) == 0 &&
        ::listen(socket.get(), SOMAXCONN) == 0) {
      return {std::move(socket), address->ai_family == AF_INET6};
    }
    failure = errno;
  }
  throw refusal(std::generic_category().message(failure));
}

Descriptor accept_from(int listener) {
  Descriptor socket(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
  if (socket) enable_option(socket, IPPROTO_TCP, TCP_NODELAY);
  return socket;
}

}  // namespace mergebot::http
