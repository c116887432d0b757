#include "http/socket.hpp"

#include <fmt/format.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <future>
#include <memory>
#include <system_error>
#include <thread>

#include "http/proxy.hpp"
#include "http/url.hpp"

namespace mergebot::http {
namespace {

using Addresses = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

// One address that drops packets, as IPv6 does on many networks, must leave time for the next.
constexpr Duration patience_per_address = std::chrono::seconds(3);

Addresses look_up(const std::string& host, int port) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  hints.ai_flags = AI_NUMERICSERV;
  addrinfo* found = nullptr;
  const int failure = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found);
  if (failure != 0) throw NetworkError(fmt::format("cannot look up {}: {}", host, gai_strerror(failure)));
  return {found, freeaddrinfo};
}

// getaddrinfo cannot be cancelled, so it runs on a thread that can be left behind.
Addresses look_up_in_time(const std::string& host, int port, const Deadline& deadline) {
  if (!address_bytes(host).empty()) return look_up(host, port);
  std::packaged_task<Addresses()> task([host, port] { return look_up(host, port); });
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  while (result.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) deadline.check();
  return result.get();
}

Descriptor open_socket(const addrinfo& address) {
  return Descriptor(::socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

void enable_option(const Descriptor& socket, int level, int option) {
  const int on = 1;
  setsockopt(socket.get(), level, option, &on, sizeof on);
}

// Zero, or why not, as an errno.
int try_connecting(const Descriptor& socket, const addrinfo& address, const Deadline& deadline) {
  if (::connect(socket.get(), address.ai_addr, address.ai_addrlen) == 0) return 0;
  if (errno != EINPROGRESS) return errno;
  const Duration patience = address.ai_next == nullptr ? Duration::max() : patience_per_address;
  if (!deadline.wait(socket.get(), POLLOUT, patience)) return ETIMEDOUT;
  int failure = 0;
  socklen_t size = sizeof failure;
  return getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &failure, &size) == 0 ? failure : errno;
}

Listener listen_on_first(const Addresses& addresses) {
  int failure = 0;
  for (const addrinfo* address = addresses.get(); address != nullptr; address = address->ai_next) {
    Descriptor socket = open_socket(*address);
    if (socket) enable_option(socket, SOL_SOCKET, SO_REUSEADDR);
    if (socket && ::bind(socket.get(), address->ai_addr, address->ai_addrlen) == 0 &&
        ::listen(socket.get(), SOMAXCONN) == 0) {
      return {std::move(socket), address->ai_family == AF_INET6};
    }
    failure = errno;
    if (failure == EADDRINUSE) break;
  }
  throw NetworkError(describe_errno(failure));
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

StopSignal::StopSignal() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (!event_) throw std::system_error(errno, std::generic_category(), "eventfd");
}

void StopSignal::raise() { eventfd_write(event_.get(), 1); }

Deadline::Deadline(Duration timeout, const StopSignal& stop)
    : timeout_(timeout), end_(std::chrono::steady_clock::now() + timeout), stop_(stop) {}

void Deadline::check() const { wait(-1, 0, Duration::zero()); }

bool Deadline::wait(int descriptor, short events, Duration patience) const {
  std::array<pollfd, 2> watched{{{stop_.descriptor(), POLLIN, 0}, {descriptor, events, 0}}};
  while (true) {
    const auto left = std::chrono::ceil<Duration>(end_ - std::chrono::steady_clock::now());
    if (left <= Duration::zero()) throw Interrupted("timed out after " + format_duration(timeout_));
    const Duration span = std::min({left, patience, Duration(std::chrono::hours(1))});
    const int ready = ::poll(watched.data(), watched.size(), static_cast<int>(span.count()));
    if (ready < 0 && errno != EINTR) throw NetworkError(describe_errno(errno));
    if (ready > 0 && watched[0].revents != 0) throw Interrupted("shutting down");
    if (ready > 0) return true;
    if (ready == 0 && span == patience) return false;
  }
}

Descriptor connect_to(const std::string& host, int port, const Deadline& deadline) {
  const Addresses addresses = look_up_in_time(host, port, deadline);
  int failure = 0;
  for (const addrinfo* address = addresses.get(); address != nullptr; address = address->ai_next) {
    Descriptor socket = open_socket(*address);
    failure = socket ? try_connecting(socket, *address, deadline) : errno;
    if (failure != 0) continue;
    enable_option(socket, IPPROTO_TCP, TCP_NODELAY);
    return socket;
  }
  throw NetworkError("cannot connect: " + describe_errno(failure));
}

Listener listen_on(const std::string& host, int port) {
  try {
    if (port < 0 || port > 65535) throw NetworkError("a port is a number up to 65535");
    return listen_on_first(look_up(host, port));
  } catch (const NetworkError& error) {
    throw InputError(fmt::format("cannot listen on {}: {}", host_and_port(host, port), error.what()));
  }
}

Descriptor accept_from(int listener) {
  Descriptor socket(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
  if (socket) enable_option(socket, IPPROTO_TCP, TCP_NODELAY);
  return socket;
}

std::string describe_errno(int number) { return std::generic_category().message(number); }

}  // namespace mergebot::http
