#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/errors.hpp"
#include "base/time.hpp"
#include "http/message.hpp"

namespace mergebot::http {

/// No complete answer came: the name, connection, proxy or certificate failed, or the deadline passed.
class NetworkError : public TransientError {
 public:
  using TransientError::TransientError;
};

struct SendOptions {
  Duration timeout = std::chrono::seconds(30);
  std::size_t max_body_bytes = std::size_t{64} << 20U;  // of a body that is not streamed
  /// If set, gets the body of a 2xx answer piece by piece instead of Response::body. Returning false ends the download.
  std::function<bool(std::string_view)> sink;
};

/// Blocking and thread-safe. It follows no redirect, and repeats only a GET whose kept-alive connection had gone stale.
class Client {
 public:
  virtual ~Client() = default;
  virtual Response send(const Request& request, const SendOptions& options) = 0;
  /// Makes calls in progress, and all later ones, fail at once.
  virtual void shut_down() = 0;
};

struct ClientOptions {
  std::string ca_file;      // authorities trusted beside the system's
  std::string https_proxy;  // as in HTTPS_PROXY
  std::string no_proxy;     // as in NO_PROXY
};

/// Throws InputError for an unreadable `ca_file` or a malformed proxy.
[[nodiscard]] std::unique_ptr<Client> make_client(const ClientOptions& options);

}  // namespace mergebot::http
