#include "http/peer.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <csignal>
#include <set>

namespace mergebot::testing {
namespace {

Certificate make_certificate(const Certificate* authority, int extension, const std::string& value, int days_left) {
  static std::atomic<long> serial = 1;
  constexpr long day = 24L * 60 * 60;
  Certificate made{{EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free}, {X509_new(), X509_free}};
  const Certificate& signer = authority != nullptr ? *authority : made;
  X509* const x509 = made.x509.get();
  const std::string name = "test " + std::to_string(++serial);
  X509_set_version(x509, X509_VERSION_3);
  ASN1_INTEGER_set(X509_get_serialNumber(x509), serial);
  X509_gmtime_adj(X509_getm_notBefore(x509), -10 * day);
  X509_gmtime_adj(X509_getm_notAfter(x509), days_left * day);
  X509_NAME_add_entry_by_txt(X509_get_subject_name(x509), "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0);
  X509_set_issuer_name(x509, X509_get_subject_name(signer.x509.get()));
  X509_set_pubkey(x509, made.key.get());
  X509_EXTENSION* const added = X509V3_EXT_conf_nid(nullptr, nullptr, extension, value.c_str());
  X509_add_ext(x509, added, -1);
  X509_EXTENSION_free(added);
  X509_sign(x509, signer.key.get(), EVP_sha256());
  return made;
}

std::set<int> inheritable_sockets() {
  std::set<int> found;
  for (int number = 0; number < 256; ++number) {
    int family = AF_UNIX;
    socklen_t size = sizeof family;
    getsockopt(number, SOL_SOCKET, SO_DOMAIN, &family, &size);
    if (family != AF_UNIX && fcntl(number, F_GETFD) == 0) found.insert(number);
  }
  return found;
}

const std::set<int> inherited_sockets = inheritable_sockets();

}  // namespace

std::string Certificate::pem() const {
  const std::shared_ptr<BIO> memory(BIO_new(BIO_s_mem()), BIO_free);
  PEM_write_bio_X509(memory.get(), x509.get());
  char* text = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(memory.get(), &text));
  return {text, size};
}

Certificate make_authority() { return make_certificate(nullptr, NID_basic_constraints, "critical,CA:TRUE", 1); }

Certificate issue(const Certificate& authority, const std::string& names, int days_left) {
  return make_certificate(&authority, NID_subject_alt_name, names, days_left);
}

Descriptor connect_on_loopback(int port) {
  Descriptor connection(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (!connection || connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    throw http::NetworkError("cannot connect");
  }
  const int on = 1;
  setsockopt(connection.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return connection;
}

Peer::Peer(int port) : Peer(connect_on_loopback(port)) {}

Peer::Peer(Descriptor socket) : socket_(std::move(socket)) {
  fcntl(socket_.get(), F_SETFL, 0);
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
}

bool Peer::send(std::string_view bytes) {
  const auto size = static_cast<int>(bytes.size());
  return (tls_ ? SSL_write(tls_.get(), bytes.data(), size) : ::send(socket_.get(), bytes.data(), size, 0)) == size;
}

bool Peer::receive() {
  std::array<char, 65536> space{};
  const auto size =
      tls_ ? SSL_read(tls_.get(), space.data(), space.size()) : ::recv(socket_.get(), space.data(), space.size(), 0);
  if (size > 0) input_.append(space.data(), size);
  return size > 0;
}

std::string Peer::take(std::size_t size) {
  while (input_.size() < size && receive()) {
  }
  std::string taken = input_.substr(0, size);
  input_.erase(0, size);
  return taken;
}

std::string Peer::read_until(std::string_view end) {
  while (!contains(input_, end)) {
    if (!receive()) return take(input_.size());
  }
  return take(input_.find(end) + end.size());
}

std::string Peer::read_message() {
  constexpr std::string_view label = "Content-Length: ";
  const std::string head = read_head();
  return contains(head, label) ? head + take(std::stoul(head.substr(head.find(label) + label.size()))) : head;
}

std::string Peer::read_to_end() { return take(std::string::npos); }

bool Peer::has_input() const {
  pollfd watched{socket_.get(), POLLIN, 0};
  return !input_.empty() || poll(&watched, 1, 0) == 1;
}

void Peer::finish_sending() { shutdown(socket_.get(), SHUT_WR); }

bool Peer::accept_tls(const Certificate& certificate, int max_version) {
  const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX_set_security_level(context.get(), 0);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_VERSION);
  SSL_CTX_set_max_proto_version(context.get(), max_version);
  SSL_CTX_use_certificate(context.get(), certificate.x509.get());
  SSL_CTX_use_PrivateKey(context.get(), certificate.key.get());
  tls_.reset(SSL_new(context.get()), SSL_free);
  SSL_set_fd(tls_.get(), socket_.get());
  return SSL_accept(tls_.get()) == 1;
}

std::string Peer::server_name() const {
  const char* const name = SSL_get_servername(tls_.get(), TLSEXT_NAMETYPE_host_name);
  return name != nullptr ? name : "";
}

ScriptedServer::ScriptedServer(std::function<void(Peer&)> script)
    : script_(std::move(script)), listener_(http::listen_on("127.0.0.1", 0).socket) {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  getsockname(listener_.get(), reinterpret_cast<sockaddr*>(&address), &size);
  port_ = ntohs(address.sin_port);
  fcntl(listener_.get(), F_SETFL, 0);
  acceptor_ = std::thread([this] {
    std::vector<std::jthread> running;
    while (Descriptor accepted = http::accept_from(listener_.get())) {
      ++connections_;
      running.emplace_back([this, socket = std::move(accepted)]() mutable {
        Peer peer(std::move(socket));
        script_(peer);
      });
    }
  });
}

ScriptedServer::~ScriptedServer() {
  shutdown(listener_.get(), SHUT_RDWR);
  acceptor_.join();
}

bool sockets_close_on_exec() { return inheritable_sockets() == inherited_sockets; }

}  // namespace mergebot::testing
