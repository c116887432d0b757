#include "http/client.hpp"

#include <curl/curl.h>
#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/eventfd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <exception>
#include <mutex>
#include <system_error>
#include <vector>

#include <algorithm>
#include <optional>
#include <type_traits>
#include "base/descriptor.hpp"
#include "http/url.hpp"
#include "http/wire.hpp"

namespace mergebot::http {
namespace {

constexpr std::size_t max_idle_pools = 32;
// Firewalls forget idle connections without telling either side.
constexpr long max_idle_seconds = 50;

template <typename Object, auto Free>
using Owned = std::unique_ptr<Object, std::integral_constant<decltype(Free), Free>>;

/// Holds open connections. libcurl lets only one thread use it at a time.
using Connections = Owned<CURLM, curl_multi_cleanup>;

/// One store for all connections, since libcurl would parse the system's bundle again for each.
class Authorities {
 public:
  explicit Authorities(const std::string& ca_file) {
    // As git does, trust a listed intermediate without its root.
    X509_STORE_set_flags(store_.get(), X509_V_FLAG_PARTIAL_CHAIN);
    ERR_clear_error();
    if (ca_file.empty() || X509_STORE_load_file(store_.get(), ca_file.c_str()) == 1) return;
    const unsigned long code = ERR_get_error();
    throw InputError(
        fmt::format("cannot read PEM certificates from the CA file {}: {}", ca_file,
                    ERR_SYSTEM_ERROR(code) ? std::generic_category().message(ERR_GET_REASON(code)) : "it holds none"));
  }

  static CURLcode install(CURL* /*transfer*/, SSL_CTX* context, Authorities* self) {
    std::call_once(self->system_read_, X509_STORE_set_default_paths, self->store_.get());
    return SSL_CTX_set1_verify_cert_store(context, self->store_.get()) == 1 ? CURLE_OK : CURLE_OUT_OF_MEMORY;
  }

 private:
  Owned<X509_STORE, X509_STORE_free> store_{X509_STORE_new()};
  std::once_flag system_read_;
};

/// One request and its answer.
class Transfer {
 public:
  Transfer(const Request& request, const SendOptions& options) : request_(request), options_(options) {
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
    set(CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
    set(CURLOPT_PATH_AS_IS, 1L);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_QUICK_EXIT, 1L);  // a name lookup that hangs is left behind
    set(CURLOPT_MAXAGE_CONN, max_idle_seconds);
    set(CURLOPT_TIMEOUT_MS, std::max<long>(options.timeout.count(), 1));
    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_WRITEFUNCTION, &receive);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_PREREQFUNCTION, &note_sending);
    set(CURLOPT_PREREQDATA, this);
    set(CURLOPT_OPENSOCKETFUNCTION, &open_socket);
    set(CURLOPT_OPENSOCKETDATA, this);
    set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
    set(CURLOPT_NOBODY, long{request.method == "HEAD"});
    if (!request.body.empty() || (request.method != "GET" && request.method != "HEAD")) {
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
      set(CURLOPT_POSTFIELDS, request.body.data());
    }
    Headers headers = request.headers;
    // An empty value keeps libcurl from adding its own.
    headers.insert({{"User-Agent", "mergebot"}, {"Accept", ""}, {"Content-Type", ""}, {"Expect", ""}});
    for (const auto& [name, value] : headers) {
      lines_.reset(curl_slist_append(lines_.release(), header_line(name, value).c_str()));
    }
    set(CURLOPT_HTTPHEADER, lines_.get());
  }

  [[nodiscard]] CURL* handle() const { return handle_.get(); }

  template <typename Value>
  void set(CURLoption option, Value value) {
    const CURLcode code = curl_easy_setopt(handle(), option, value);
    if (code != CURLE_OK) throw NetworkError(fmt::format("libcurl refused an option: {}", curl_easy_strerror(code)));
  }

  Response finish(CURLcode code) {
    if (failure_) std::rethrow_exception(failure_);
    if (code != CURLE_OK && !had_enough_) throw NetworkError(cause_of(code));
    response_.status = status();
    for (curl_header* each = nullptr; (each = curl_easy_nextheader(handle(), CURLH_HEADER, -1, each)) != nullptr;) {
      add_header(response_.headers, each->name, trim(each->value));
    }
    return std::move(response_);
  }

 private:
  [[nodiscard]] int status() const {
    long status = 0;
    curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &status);
    return static_cast<int>(status);
  }

  [[nodiscard]] std::string cause_of(CURLcode code) const {
    if (code == CURLE_OPERATION_TIMEDOUT) return "timed out after " + format_duration(options_.timeout);
    if (code == CURLE_GOT_NOTHING || repeat_refused_) return "the connection was closed without an answer";
    if (code == CURLE_UNSUPPORTED_PROTOCOL || code == CURLE_WEIRD_SERVER_REPLY) return "the answer is not valid HTTP";
    if (code == CURLE_PARTIAL_FILE) return "the answer was cut short";
    if (code == CURLE_OUT_OF_MEMORY) return "a header is too long, or memory is short";
    return one_line(error_[0] != '\0' ? error_.data() : curl_easy_strerror(code));
  }

  void take(std::string_view piece) {
    if (options_.sink && status() / 100 == 2) {
      had_enough_ = !piece.empty() && !options_.sink(piece);
    } else if (response_.body.append(piece).size() > options_.max_body_bytes) {
      throw NetworkError(fmt::format("the answer is larger than {} bytes", options_.max_body_bytes));
    }
  }

  static std::size_t receive(const char* bytes, std::size_t /*one*/, std::size_t size, Transfer* self) {
    try {
      self->take({bytes, size});
    } catch (...) {
      self->failure_ = std::current_exception();
    }
    return self->failure_ || self->had_enough_ ? CURL_WRITEFUNC_ERROR : size;
  }

  static int note_sending(Transfer* self, char* /*theirs*/, char* /*ours*/, int /*their_port*/, int /*our_port*/) {
    self->repeat_refused_ = self->must_not_repeat();
    self->sent_ = true;
    return self->repeat_refused_ ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
  }

  static curl_socket_t open_socket(Transfer* self, curlsocktype /*purpose*/, curl_sockaddr* to) {
    self->repeat_refused_ = self->must_not_repeat();
    return self->repeat_refused_ ? CURL_SOCKET_BAD : socket(to->family, to->socktype | SOCK_CLOEXEC, to->protocol);
  }

  /// libcurl sends any request again if a kept connection drops it, but a write may have taken effect.
  [[nodiscard]] bool must_not_repeat() const { return sent_ && request_.method != "GET"; }

  const Request& request_;
  const SendOptions& options_;
  Response response_;
  std::array<char, CURL_ERROR_SIZE> error_{};
  std::exception_ptr failure_;
  bool had_enough_ = false;
  bool sent_ = false;
  bool repeat_refused_ = false;
  Owned<curl_slist, curl_slist_free_all> lines_;
  Owned<CURL, curl_easy_cleanup> handle_{curl_easy_init()};
};

/// The error never repeats the text, since it may hold a password.
std::string checked_proxy(const std::string& text) {
  if (text.empty()) return text;
  std::string url = contains(text, "://") ? text : "http://" + text;
  if (const auto proxy = parse_url(url); proxy && proxy->scheme == "http") return url;
  throw InputError(
      "HTTPS_PROXY must look like http://host:port or http://user:password@host:port, with any special character "
      "in the password percent-encoded");
}

/// libcurl knows neither "*.domain", nor "host:port", nor a "*" among other entries.
std::string no_proxy_for(const std::string& list, int port) {
  const std::string entries = "," + replace_all(list, " ", ",") + ",";
  if (contains(entries, ",*,")) return "*";
  return replace_all(replace_all(entries, ",*.", ",."), fmt::format(":{},", port), ",").substr(1);
}

class CurlClient final : public Client {
 public:
  explicit CurlClient(const ClientOptions& options)
      : authorities_(options.ca_file), proxy_(checked_proxy(options.https_proxy)), no_proxy_(options.no_proxy) {
    if (!stop_) throw std::system_error(errno, std::generic_category(), "eventfd");
    static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    if (started != CURLE_OK) throw std::runtime_error(curl_easy_strerror(started));
  }

  Response send(const Request& request, const SendOptions& options) override {
    // Errors name only the host: a download's URL can be a credential.
    const auto url = parse_url(request.target);
    if (!url) throw NetworkError("cannot send a request to something that is not an http(s) URL");
    const std::string origin = url->scheme + "://" + host_and_port(url->host, url->port);
    const bool secure = url->scheme == "https";
    try {
      Transfer transfer(request, options);
      transfer.set(CURLOPT_URL, (origin + url->target).c_str());
      transfer.set(CURLOPT_PROXY, secure ? proxy_.c_str() : "");
      transfer.set(CURLOPT_PROXYPORT, 80L);  // if it names none
      transfer.set(CURLOPT_NOPROXY, no_proxy_for(no_proxy_, url->port).c_str());
      transfer.set(CURLOPT_CAINFO, nullptr);
      transfer.set(CURLOPT_CAPATH, nullptr);
      transfer.set(CURLOPT_SSL_CTX_FUNCTION, &Authorities::install);
      transfer.set(CURLOPT_SSL_CTX_DATA, &authorities_);
      return transfer.finish(perform(transfer));
    } catch (const NetworkError& error) {
      throw NetworkError(
          fmt::format("{}{}: {}", origin, secure && !proxy_.empty() ? " (a proxy is set)" : "", error.what()));
    }
  }

  void shut_down() override {
    stopped_ = true;
    eventfd_write(stop_.get(), 1);
  }

 private:
  CURLcode perform(const Transfer& transfer) {
    Connections connections = borrow();
    CURLMcode trouble = curl_multi_add_handle(connections.get(), transfer.handle());
    curl_waitfd stop{.fd = stop_.get(), .events = CURL_WAIT_POLLIN};
    for (int running = 1; running != 0 && trouble == CURLM_OK && !stopped_;) {
      trouble = curl_multi_perform(connections.get(), &running);
      if (running != 0 && trouble == CURLM_OK) trouble = curl_multi_poll(connections.get(), &stop, 1, 1000, nullptr);
    }
    int queued = 0;
    const CURLMsg* done = curl_multi_info_read(connections.get(), &queued);
    const auto code = done != nullptr ? std::optional(done->data.result) : std::nullopt;
    curl_multi_remove_handle(connections.get(), transfer.handle());
    if (!code) throw NetworkError(stopped_ ? "shutting down" : curl_multi_strerror(trouble));
    const std::scoped_lock lock(mutex_);
    if (idle_.size() < max_idle_pools) idle_.push_back(std::move(connections));
    return *code;
  }

  Connections borrow() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return Connections(curl_multi_init());
    Connections newest = std::move(idle_.back());
    idle_.pop_back();
    return newest;
  }

  Authorities authorities_;
  std::string proxy_;
  std::string no_proxy_;
  Descriptor stop_{eventfd(0, EFD_CLOEXEC)};
  std::atomic<bool> stopped_ = false;
  std::mutex mutex_;
  std::vector<Connections> idle_;
};

}  // namespace

std::unique_ptr<Client> make_client(const ClientOptions& options) { return std::make_unique<CurlClient>(options); }

}  // namespace mergebot::http
