#pragma once

#include <openssl/types.h>

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "http/socket.hpp"

namespace mergebot::http {

/// The authorities that a client trusts.
class TlsContext {
 public:
  /// Throws InputError if `ca_file` is given and holds no certificate.
  explicit TlsContext(const std::string& ca_file);
  [[nodiscard]] SSL_CTX* get();

 private:
  std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context_;
  std::once_flag system_authorities_;
};

/// A client's connection, plain until `start_tls`. Calls block until their deadline and throw NetworkError.
class Stream {
 public:
  explicit Stream(Descriptor socket);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  /// Checks the certificate's chain, and that it names `host`.
  void start_tls(TlsContext& context, const std::string& host, const Deadline& deadline);
  void write(std::string_view bytes, const Deadline& deadline);
  /// Zero once the other side has closed.
  [[nodiscard]] std::size_t read(std::span<char> into, const Deadline& deadline);
  /// Whether the other side has neither closed nor sent anything unasked.
  [[nodiscard]] bool is_quiet() const;

 private:
  void wait_for_socket(short events, const Deadline& deadline) const;
  void wait_for_tls(int result, const Deadline& deadline) const;

  Descriptor socket_;
  std::unique_ptr<SSL, void (*)(SSL*)> tls_;
};

}  // namespace mergebot::http
