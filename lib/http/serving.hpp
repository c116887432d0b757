#pragma once

#include <functional>
#include <string>

#include "base/time.hpp"
#include "http/message.hpp"

namespace mergebot::http {

/// Sends the answer. Call it once, from any thread; if every copy is dropped uncalled, the client gets a 500.
using Respond = std::function<void(Response)>;

/// Runs on an I/O thread, so it must hand anything that blocks to another thread. If it throws, the client gets a 500.
using Handler = std::function<void(Request, Respond)>;

struct ServerOptions {
  std::string host = "127.0.0.1";
  int port = 0;  // 0 takes a free one
  std::size_t max_body_bytes = std::size_t{25} << 20U;
  Duration read_timeout = std::chrono::seconds(30);
  Duration idle_timeout = std::chrono::seconds(75);
  int threads = 1;
  Duration write_timeout = std::chrono::seconds(30);
  std::size_t max_header_bytes = std::size_t{32} << 10U;
  int max_connections = 512;  // further ones wait in the system's backlog
  /// Of all unanswered requests together; a request that would pass it gets a 503. The first `small_body_bytes` of each
  /// are not counted, so that large uploads cannot shut out ordinary ones.
  std::size_t max_buffered_bytes = std::size_t{128} << 20U;
  std::size_t small_body_bytes = std::size_t{128} << 10U;
};

/// A response with this status closes the connection without an answer.
constexpr int hang_up = 0;

}  // namespace mergebot::http
