#include "bench/service/connection.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <system_error>

#include "base/text.hpp"

namespace mergebot::bench {
namespace {

bool is_whole_answer(const std::string& text) {
  const auto head_size = text.find("\r\n\r\n");
  if (head_size == std::string::npos) return false;
  const std::string head = lower(text.substr(0, head_size));
  if (contains(head, "chunked")) return text.ends_with("0\r\n\r\n");
  constexpr std::string_view field = "content-length:";
  const auto at = head.find(field);
  return at == std::string::npos || text.size() >= head_size + 4 + std::stoul(head.substr(at + field.size()));
}

}  // namespace

Connection::Connection(int port) : descriptor_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(static_cast<std::uint16_t>(port)), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int on = 1;
  if (setsockopt(descriptor_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
      connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot connect");
  }
}

Connection::~Connection() { close(descriptor_); }

bool Connection::send(std::string_view first, std::string_view second) const {
  std::array<iovec, 2> pieces{
      {{const_cast<char*>(first.data()), first.size()}, {const_cast<char*>(second.data()), second.size()}}};
  const msghdr message{.msg_iov = pieces.data(), .msg_iovlen = pieces.size()};
  return sendmsg(descriptor_, &message, MSG_NOSIGNAL) == static_cast<ssize_t>(first.size() + second.size());
}

std::optional<int> Connection::receive() {
  std::array<char, 1024> buffer{};
  const auto size = recv(descriptor_, buffer.data(), buffer.size(), 0);
  if (size <= 0) return 0;
  received_.append(buffer.data(), static_cast<std::size_t>(size));
  if (!is_whole_answer(received_)) return std::nullopt;
  const int status = std::stoi(received_.substr(received_.find(' ')));
  received_.clear();
  return status;
}

int port_of(const std::string& url) { return std::stoi(url.substr(url.rfind(':') + 1)); }

}  // namespace mergebot::bench
