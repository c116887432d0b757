#pragma once

#include <openssl/types.h>

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "http/client.hpp"
#include "http/socket.hpp"

/// The other side of a connection, byte by byte, for saying things that a real client or server would not.
namespace mergebot::testing {

struct Certificate {
  std::shared_ptr<EVP_PKEY> key;
  std::shared_ptr<X509> x509;

  [[nodiscard]] std::string pem() const;
};

[[nodiscard]] Certificate make_authority();
/// `names` is a subjectAltName, such as "DNS:localhost". A negative `days_left` makes an expired one.
[[nodiscard]] Certificate issue(const Certificate& authority, const std::string& names, int days_left = 1);

/// Throws NetworkError.
[[nodiscard]] Descriptor connect_on_loopback(int port);

/// A blocking connection on loopback.
class Peer {
 public:
  explicit Peer(int port);
  explicit Peer(Descriptor socket);

  /// False if the other side has gone.
  bool send(std::string_view bytes);
  /// Up to and including `end`; less if the connection ends first.
  std::string read_until(std::string_view end);
  std::string read_head() { return read_until("\r\n\r\n"); }
  /// A head and the body that its Content-Length announces.
  std::string read_message();
  std::string read_to_end();
  [[nodiscard]] bool has_input() const;
  void finish_sending();

  /// As a server. False if the client refuses.
  bool accept_tls(const Certificate& certificate, int max_version = 0);
  [[nodiscard]] std::string server_name() const;
  [[nodiscard]] int descriptor() const { return socket_.get(); }

 private:
  bool receive();
  std::string take(std::size_t size);

  Descriptor socket_;
  std::shared_ptr<SSL> tls_;
  std::string input_;
};

/// Runs `script` on a thread of its own for each connection. Declare it before the client, which must go first.
class ScriptedServer {
 public:
  explicit ScriptedServer(std::function<void(Peer&)> script);
  ~ScriptedServer();

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] std::string url(const std::string& origin = "http://127.0.0.1") const {
    return origin + ":" + std::to_string(port_);
  }
  [[nodiscard]] int connections() const { return connections_; }

 private:
  std::function<void(Peer&)> script_;
  Descriptor listener_;
  int port_ = 0;
  std::atomic<int> connections_ = 0;
  std::thread acceptor_;
};

/// Whether every network socket that this process has opened itself is close-on-exec.
[[nodiscard]] bool sockets_close_on_exec();

}  // namespace mergebot::testing
