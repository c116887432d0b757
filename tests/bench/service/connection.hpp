#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mergebot::bench {

/// A bare socket to a loopback port: a real HTTP client would take as much CPU time as the server that it measures.
class Connection {
 public:
  explicit Connection(int port);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  [[nodiscard]] int descriptor() const { return descriptor_; }
  /// False if the server has hung up.
  [[nodiscard]] bool send(std::string_view first, std::string_view second = {}) const;
  /// Reads once. The status when a whole answer has come, or 0 if the server has hung up.
  std::optional<int> receive();

 private:
  int descriptor_;
  std::string received_;
};

[[nodiscard]] int port_of(const std::string& url);

}  // namespace mergebot::bench
