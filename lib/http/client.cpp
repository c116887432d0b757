#include "http/client.hpp"

#include <fmt/format.h>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <limits>
#include <mutex>
#include <optional>

#include "http/proxy.hpp"
#include "http/stream.hpp"
#include "http/url.hpp"
#include "http/wire.hpp"

namespace mergebot::http {
namespace {

namespace beast = boost::beast;

constexpr std::size_t max_response_header_bytes = std::size_t{64} << 10U;
constexpr std::size_t response_read_bytes = std::size_t{32} << 10U;
constexpr std::size_t max_idle_streams = 32;
// Firewalls forget idle connections without telling either side.
constexpr Duration max_idle_time = std::chrono::seconds(50);

/// Reads one answer from a stream.
class ResponseReader {
 public:
  ResponseReader(Stream& stream, const Deadline& deadline) : stream_(stream), deadline_(deadline) {}

  Response read_head(bool without_body) {
    do {
      parser_.emplace();
      parser_->header_limit(max_response_header_bytes);
      parser_->body_limit(std::numeric_limits<std::uint64_t>::max());
      parser_->skip(without_body);
      while (!parser_->is_header_done()) advance();
    } while (parser_->get().result_int() / 100 == 1);
    Response response{.status = static_cast<int>(parser_->get().result_int())};
    for (const auto& field : parser_->get()) add_header(response.headers, field.name_string(), field.value());
    return response;
  }

  /// Gives the body to `take` piece by piece, until it ends or `take` returns false.
  void read_body(const std::function<bool(std::string_view)>& take) {
    std::string& piece = parser_->get().body();
    while (!parser_->is_done()) {
      advance();
      if (!piece.empty() && !take(piece)) return;
      piece.clear();
    }
  }

  [[nodiscard]] bool got_anything() const { return got_anything_; }
  [[nodiscard]] bool left_reusable() const { return parser_->is_done() && parser_->keep_alive() && input_.size() == 0; }

 private:
  // Unlike string_body, it reserves nothing for the length that the other side announces.
  struct PieceBody : beast::http::string_body {
    struct reader : beast::http::string_body::reader {  // NOLINT(readability-identifier-naming): Beast's name
      using beast::http::string_body::reader::reader;
      static void init(const boost::optional<std::uint64_t>& /*length*/, beast::error_code& error) { error = {}; }
    };
  };

  void advance() {
    beast::error_code error = beast::http::error::need_more;
    if (input_.size() != 0) input_.consume(parser_->put(input_.data(), error));
    if (error == beast::http::error::need_more) {
      error = {};
      if (input_.size() > max_response_header_bytes) throw NetworkError("a header or chunk line is too long");
      if (!receive()) parser_->put_eof(error);
    }
    if (error == beast::http::error::partial_message) throw NetworkError("the answer was cut short");
    if (error) throw NetworkError("the answer is not valid HTTP: " + error.message());
  }

  bool receive() {
    const auto space = input_.prepare(response_read_bytes);
    const std::size_t size = stream_.read({static_cast<char*>(space.data()), space.size()}, deadline_);
    if (size == 0 && !parser_->got_some()) throw NetworkError("the connection was closed without an answer");
    input_.commit(size);
    got_anything_ = true;
    return size != 0;
  }

  Stream& stream_;
  const Deadline& deadline_;
  beast::flat_buffer input_;
  std::optional<beast::http::response_parser<PieceBody>> parser_;
  bool got_anything_ = false;
};

class IdleStreams {
 public:
  /// The newest to `origin` that is still open, if any.
  std::unique_ptr<Stream> take(const std::string& origin) {
    const std::scoped_lock lock(mutex_);
    const auto oldest_usable = std::chrono::steady_clock::now() - max_idle_time;
    while (!entries_.empty() && entries_.back().since < oldest_usable) entries_.pop_back();
    while (true) {
      const auto found = std::ranges::find(entries_, origin, &Entry::origin);
      if (found == entries_.end()) return nullptr;
      auto stream = std::move(found->stream);
      entries_.erase(found);
      if (stream->is_quiet()) return stream;
    }
  }

  void put(const std::string& origin, std::unique_ptr<Stream> stream) {
    const std::scoped_lock lock(mutex_);
    entries_.push_front({origin, std::move(stream), std::chrono::steady_clock::now()});
    if (entries_.size() > max_idle_streams) entries_.pop_back();
  }

 private:
  struct Entry {
    std::string origin;
    std::unique_ptr<Stream> stream;
    std::chrono::steady_clock::time_point since;
  };
  std::mutex mutex_;
  std::deque<Entry> entries_;  // newest first
};

std::string serialize_request(const Request& request, const Url& url) {
  Headers headers = request.headers;
  std::string host = host_and_port(url.host, url.port);
  if (url.port == (url.scheme == "https" ? 443 : 80)) host.erase(host.rfind(':'));
  headers["Host"] = host;
  headers.emplace("User-Agent", "mergebot");
  if (!request.body.empty() || (request.method != "GET" && request.method != "HEAD")) {
    headers["Content-Length"] = std::to_string(request.body.size());
  }
  std::string bytes = fmt::format("{} {} HTTP/1.1\r\n", request.method, url.target);
  append_headers(bytes, headers);
  return bytes.append(request.body);
}

Response read_response(ResponseReader& reader, const Request& request, const SendOptions& options) {
  Response response = reader.read_head(request.method == "HEAD");
  if (options.sink && response.status / 100 == 2) {
    reader.read_body(options.sink);
    return response;
  }
  reader.read_body([&](std::string_view piece) {
    if (response.body.size() + piece.size() > options.max_body_bytes) {
      throw NetworkError(fmt::format("the answer is larger than {} bytes", options.max_body_bytes));
    }
    response.body.append(piece);
    return true;
  });
  return response;
}

void open_tunnel(Stream& stream, const Url& proxy, const Url& url, const Deadline& deadline) {
  const std::string destination = host_and_port(url.host, url.port);
  Headers headers{{"Host", destination}};
  if (!proxy.user.empty()) headers["Proxy-Authorization"] = basic_authorization(proxy);
  std::string bytes = fmt::format("CONNECT {} HTTP/1.1\r\n", destination);
  append_headers(bytes, headers);
  stream.write(bytes, deadline);
  const int status = ResponseReader(stream, deadline).read_head(true).status;
  if (status / 100 != 2) throw NetworkError(fmt::format("it refused the tunnel with status {}", status));
}

class PoolingClient final : public Client {
 public:
  explicit PoolingClient(const ClientOptions& options)
      : tls_(options.ca_file), proxy_(parse_proxy(options.https_proxy)), no_proxy_(options.no_proxy) {}

  Response send(const Request& request, const SendOptions& options) override {
    // Errors name only the host: a download's URL can be a credential.
    const auto url = parse_url(request.target);
    if (!url) throw NetworkError("cannot send a request to something that is not an http(s) URL");
    const std::string origin = url->scheme + "://" + host_and_port(url->host, url->port);
    try {
      return exchange(request, options, *url, origin);
    } catch (const NetworkError& error) {
      throw NetworkError(origin + ": " + error.what());
    }
  }

  void shut_down() override { stop_.raise(); }

 private:
  Response exchange(const Request& request, const SendOptions& options, const Url& url, const std::string& origin) {
    const Deadline deadline(options.timeout, stop_);
    deadline.check();
    const std::string bytes = serialize_request(request, url);
    for (auto stream = idle_.take(origin);; stream.reset()) {
      const bool may_repeat = stream && request.method == "GET";
      if (!stream) stream = open(url, deadline);
      ResponseReader reader(*stream, deadline);
      try {
        stream->write(bytes, deadline);
        Response response = read_response(reader, request, options);
        if (reader.left_reusable()) idle_.put(origin, std::move(stream));
        return response;
      } catch (const Interrupted&) {
        throw;
      } catch (const NetworkError&) {
        if (!may_repeat || reader.got_anything()) throw;
      }
    }
  }

  std::unique_ptr<Stream> open(const Url& url, const Deadline& deadline) {
    const bool secure = url.scheme == "https";
    auto stream = secure && proxy_ && !bypasses_proxy(no_proxy_, url)
                      ? open_through_proxy(url, deadline)
                      : std::make_unique<Stream>(connect_to(url.host, url.port, deadline));
    if (secure) stream->start_tls(tls_, url.host, deadline);
    return stream;
  }

  std::unique_ptr<Stream> open_through_proxy(const Url& url, const Deadline& deadline) {
    try {
      auto stream = std::make_unique<Stream>(connect_to(proxy_->host, proxy_->port, deadline));
      open_tunnel(*stream, *proxy_, url, deadline);
      return stream;
    } catch (const NetworkError& error) {
      throw NetworkError(fmt::format("proxy {}: {}", host_and_port(proxy_->host, proxy_->port), error.what()));
    }
  }

  TlsContext tls_;
  std::optional<Url> proxy_;
  std::string no_proxy_;
  StopSignal stop_;
  IdleStreams idle_;
};

}  // namespace

std::unique_ptr<Client> make_client(const ClientOptions& options) { return std::make_unique<PoolingClient>(options); }

}  // namespace mergebot::http
