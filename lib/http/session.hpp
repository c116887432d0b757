#pragma once

#include <utility>  // Asio 1.81 needs it first

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include <atomic>
#include <memory>
#include <unordered_set>

#include "http/serving.hpp"

namespace mergebot::http {

/// What all connections of one server share.
struct ServerState {
  ServerOptions options;
  Handler handler;
  std::atomic<int> connections = 0;
  std::atomic<std::size_t> buffered_bytes = 0;
  std::atomic<bool> stopping = false;
};

/// One accepted connection. It is only ever touched on its loop's thread, so it needs no lock.
class Session {
 public:
  virtual ~Session() = default;
  virtual void close() = 0;
  virtual void close_if_idle() = 0;
};

/// One I/O thread's work. Shared, because an answer can be posted to it after the server has gone.
struct Loop {
  std::unordered_set<Session*> sessions;
  boost::asio::io_context context{1};
};

/// Serves requests until the connection ends, then lowers `state.connections`. Call it on the loop's thread.
void start_session(boost::asio::ip::tcp::socket socket, ServerState& state, const std::shared_ptr<Loop>& loop);

}  // namespace mergebot::http
