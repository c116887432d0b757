#pragma once

#include <memory>

#include "base/time.hpp"
#include "http/serving.hpp"

namespace mergebot::http {

class Server {
 public:
  /// Listens at once. Throws InputError, naming the address and the cause, if it cannot.
  Server(const ServerOptions& options, Handler handler);
  ~Server();

  [[nodiscard]] int port() const;

  /// Stops accepting, lets requests in progress finish for up to `grace`, and closes every connection.
  void stop(Duration grace);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace mergebot::http
