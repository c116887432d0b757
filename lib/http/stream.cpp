#include "http/stream.hpp"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <new>

#include "http/proxy.hpp"

namespace mergebot::http {
namespace {

std::string openssl_reason() {
  const unsigned long code = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) return describe_errno(ERR_GET_REASON(code));
  const char* const reason = ERR_reason_error_string(code);
  return reason != nullptr ? reason : "the connection was closed";
}

int send_for_tls(BIO* bio, const char* data, int size) {
  const auto sent = ::send(static_cast<Descriptor*>(BIO_get_data(bio))->get(), data, size, MSG_NOSIGNAL);
  BIO_clear_retry_flags(bio);
  if (sent < 0 && errno == EAGAIN) BIO_set_retry_write(bio);
  return static_cast<int>(sent);
}

// OpenSSL's own socket writer raises SIGPIPE when the other side has gone.
const BIO_METHOD* signal_free_writer() {
  static const BIO_METHOD* const method = [] {
    BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "socket writer");
    if (made == nullptr) throw std::bad_alloc();
    BIO_meth_set_write(made, send_for_tls);
    BIO_meth_set_ctrl(made, [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
    return made;
  }();
  return method;
}

bool expect_host(SSL* tls, const std::string& host) {
  if (!address_bytes(host).empty()) return X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls), host.c_str()) == 1;
  SSL_set_hostflags(tls, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  return SSL_set1_host(tls, host.c_str()) == 1 && SSL_set_tlsext_host_name(tls, host.c_str()) == 1;
}

}  // namespace

TlsContext::TlsContext(const std::string& ca_file) : context_(SSL_CTX_new(TLS_client_method()), SSL_CTX_free) {
  if (!context_) throw std::runtime_error("cannot set up TLS: " + openssl_reason());
  SSL_CTX_set_min_proto_version(context_.get(), TLS1_2_VERSION);
  SSL_CTX_set_verify(context_.get(), SSL_VERIFY_PEER, nullptr);
  // As git does, trust a listed intermediate without its root.
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context_.get()), X509_V_FLAG_PARTIAL_CHAIN);
  ERR_clear_error();
  if (!ca_file.empty() && SSL_CTX_load_verify_file(context_.get(), ca_file.c_str()) != 1) {
    throw InputError(fmt::format("cannot read PEM certificates from the CA file {}: {}", ca_file, openssl_reason()));
  }
}

SSL_CTX* TlsContext::get() {
  // Parsing the system's bundle is slow, so it waits until it is needed.
  std::call_once(system_authorities_, [this] { SSL_CTX_set_default_verify_paths(context_.get()); });
  return context_.get();
}

Stream::Stream(Descriptor socket) : socket_(std::move(socket)), tls_(nullptr, SSL_free) {}

void Stream::start_tls(TlsContext& context, const std::string& host, const Deadline& deadline) {
  tls_.reset(SSL_new(context.get()));
  if (!tls_ || SSL_set_rfd(tls_.get(), socket_.get()) != 1 || !expect_host(tls_.get(), host)) {
    throw NetworkError("cannot set up TLS: " + openssl_reason());
  }
  BIO* const writer = BIO_new(signal_free_writer());
  if (writer == nullptr) throw std::bad_alloc();
  BIO_set_data(writer, &socket_);
  BIO_set_init(writer, 1);
  SSL_set0_wbio(tls_.get(), writer);
  while (true) {
    ERR_clear_error();
    const int result = SSL_connect(tls_.get());
    if (result == 1) return;
    if (const long verdict = SSL_get_verify_result(tls_.get()); verdict != X509_V_OK) {
      throw NetworkError(fmt::format("its certificate was refused: {}", X509_verify_cert_error_string(verdict)));
    }
    wait_for_tls(result, deadline);
  }
}

void Stream::write(std::string_view bytes, const Deadline& deadline) {
  while (!bytes.empty()) {
    deadline.check();
    if (tls_) {
      ERR_clear_error();
      std::size_t sent = 0;
      const int result = SSL_write_ex(tls_.get(), bytes.data(), bytes.size(), &sent);
      if (result != 1) wait_for_tls(result, deadline);
      bytes.remove_prefix(sent);
    } else if (const auto sent = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL); sent >= 0) {
      bytes.remove_prefix(sent);
    } else {
      wait_for_socket(POLLOUT, deadline);
    }
  }
}

std::size_t Stream::read(std::span<char> into, const Deadline& deadline) {
  deadline.check();
  while (true) {
    if (tls_) {
      ERR_clear_error();
      std::size_t received = 0;
      const int result = SSL_read_ex(tls_.get(), into.data(), into.size(), &received);
      if (result == 1) return received;
      if (SSL_get_error(tls_.get(), result) == SSL_ERROR_ZERO_RETURN) return 0;
      wait_for_tls(result, deadline);
    } else if (const auto received = ::recv(socket_.get(), into.data(), into.size(), 0); received >= 0) {
      return received;
    } else {
      wait_for_socket(POLLIN, deadline);
    }
  }
}

bool Stream::is_quiet() const {
  pollfd watched{socket_.get(), POLLIN, 0};
  return ::poll(&watched, 1, 0) == 0 && (!tls_ || SSL_has_pending(tls_.get()) == 0);
}

void Stream::wait_for_socket(short events, const Deadline& deadline) const {
  if (errno != EAGAIN && errno != EINTR) throw NetworkError(describe_errno(errno));
  deadline.wait(socket_.get(), events);
}

void Stream::wait_for_tls(int result, const Deadline& deadline) const {
  const int need = SSL_get_error(tls_.get(), result);
  if (need != SSL_ERROR_WANT_READ && need != SSL_ERROR_WANT_WRITE) throw NetworkError("TLS: " + openssl_reason());
  deadline.wait(socket_.get(), need == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT);
}

}  // namespace mergebot::http
