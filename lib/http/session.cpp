#include "http/session.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include <array>
#include <optional>

#include "http/wire.hpp"

// g++ 12 miscompiles temporaries inside co_await expressions, so everything awaited here is a named local.
namespace mergebot::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using RequestParser = beast::http::request_parser<beast::http::string_body>;

constexpr std::size_t request_read_bytes = std::size_t{32} << 10U;
constexpr auto never = asio::steady_timer::time_point::max();
constexpr auto without_throwing = asio::as_tuple(asio::use_awaitable);

/// `reason` is our own text, with nothing in it that JSON would escape.
Response refusal(int status, std::string_view reason) {
  return {status, {{"Content-Type", "application/json"}}, fmt::format("{{\"error\":\"{}\"}}\n", reason)};
}

Response internal_error() { return refusal(500, "internal error; the service's log has the cause"); }

/// What a Respond holds. It passes on the first answer, or a 500 if it goes without one.
class Reply {
 public:
  explicit Reply(Respond deliver) : deliver_(std::move(deliver)) {}
  ~Reply() {
    if (!sent_) send(internal_error());
  }

  void send(Response response) {
    if (!sent_.exchange(true)) deliver_(std::move(response));
  }

 private:
  Respond deliver_;
  std::atomic<bool> sent_ = false;
};

class HttpSession final : public Session, public std::enable_shared_from_this<HttpSession> {
 public:
  HttpSession(asio::ip::tcp::socket socket, ServerState& state, const std::shared_ptr<Loop>& loop)
      : socket_(std::move(socket)),
        alarm_(loop->context, never),
        answered_(loop->context, never),
        state_(state),
        loop_(loop) {
    loop_->sessions.insert(this);
  }
  ~HttpSession() override {
    count_buffered(0);
    loop_->sessions.erase(this);
    --state_.connections;
  }

  void close() override {
    beast::error_code ignored;
    socket_.close(ignored);
    answered_.cancel();
  }

  void close_if_idle() override {
    beast::error_code ignored;
    if (idle_ && socket_.available(ignored) == 0) close();
  }

  asio::awaitable<void> serve() {
    Duration patience = state_.options.read_timeout;
    bool again = true;
    while (again && socket_.is_open()) {
      if (input_.size() == 0) {
        close_after(patience);
        idle_ = true;
        if (state_.stopping) close_if_idle();
        const bool open = co_await receive();
        idle_ = false;
        if (!open) break;
      }
      again = co_await serve_request();
      patience = state_.options.idle_timeout;
    }
  }

 private:
  /// Whether the connection can take another.
  asio::awaitable<bool> serve_request() {
    close_after(state_.options.read_timeout);
    Request request;
    answer_ = co_await read_request(request);
    const bool head_only = request.method == "HEAD";
    const bool understood = !answer_;
    if (understood) {
      deadline_ = never;
      dispatch(std::move(request));
      if (socket_.is_open()) co_await answered_.async_wait(without_throwing);
    }
    // A full server gives its places to those who wait.
    const bool keep_alive = understood && parser_->keep_alive() && parser_->get().version() == 11 && !state_.stopping &&
                            state_.connections < state_.options.max_connections;
    parser_.reset();
    count_buffered(0);
    if (!answer_ || answer_->status == hang_up) co_return false;
    const bool sent = co_await send_answer(head_only, keep_alive);
    if (sent && !keep_alive && (!understood || input_.size() != 0)) co_await linger();
    co_return (sent && keep_alive);
  }

  /// Fills `request`, or gives the answer that refuses it.
  asio::awaitable<std::optional<Response>> read_request(Request& request) {
    parser_.emplace();
    parser_->header_limit(state_.options.max_header_bytes);
    parser_->body_limit(state_.options.max_body_bytes);
    while (!parser_->is_done()) {
      const bool had_head = parser_->is_header_done();
      beast::error_code error = beast::http::error::need_more;
      if (input_.size() != 0) input_.consume(parser_->put(input_.data(), error));
      if (error == beast::http::error::need_more && input_.size() <= state_.options.max_header_bytes) {
        const bool open = co_await receive();
        if (!open) co_return refusal(hang_up, "");
      } else if (error) {
        co_return refusal_for(error);
      } else if (!had_head) {
        take_head(request);
        // A proxy in front might find the body's end elsewhere than we do.
        if (request.headers.contains("Transfer-Encoding") && !parser_->chunked()) {
          co_return refusal(400, "only the chunked transfer encoding is understood");
        }
        if (!parser_->is_done() && equals_ignoring_case(header(request.headers, "Expect"), "100-continue")) {
          co_await send("HTTP/1.1 100 Continue\r\n\r\n", "");
        }
      }
      if (!count_buffered(parser_->get().body().size())) {
        co_return refusal(503, "too many large requests are in progress; try again shortly");
      }
    }
    request.body = std::move(parser_->get().body());
    co_return std::nullopt;
  }

  void take_head(Request& request) {
    const auto& head = parser_->get();
    request.method = head.method_string();
    request.target = head.target();
    if (beast::error_code ignored; peer_.empty()) peer_ = socket_.remote_endpoint(ignored).address().to_string();
    request.peer = peer_;
    for (const auto& field : head) add_header(request.headers, field.name_string(), field.value());
  }

  [[nodiscard]] Response refusal_for(const beast::error_code& error) const {
    const ServerOptions& options = state_.options;
    if (error == beast::http::error::body_limit) {
      return refusal(413, fmt::format("the body is larger than {} bytes", options.max_body_bytes));
    }
    if (error == beast::http::error::header_limit || error == beast::http::error::need_more) {
      return refusal(431, fmt::format("the headers are larger than {} bytes", options.max_header_bytes));
    }
    return refusal(400, "the request is not valid HTTP: " + error.message());
  }

  /// Counts what has really arrived, so that announcing a large body takes no room from others. False if too much.
  bool count_buffered(std::size_t body_bytes) {
    const std::size_t counted = body_bytes - std::min(body_bytes, state_.options.small_body_bytes);
    const std::size_t before = std::exchange(buffered_, counted);
    if (counted > before) return (state_.buffered_bytes += counted - before) <= state_.options.max_buffered_bytes;
    state_.buffered_bytes -= before - counted;
    return true;
  }

  void dispatch(Request request) {
    const auto reply = std::make_shared<Reply>([loop = loop_, weak = weak_from_this()](Response response) {
      asio::post(loop->context, [weak, answer = std::move(response)]() mutable {
        if (const auto self = weak.lock()) {
          self->answer_ = std::move(answer);
          self->answered_.cancel();
        }
      });
    });
    try {
      state_.handler(std::move(request), [reply](Response response) { reply->send(std::move(response)); });
    } catch (const std::exception& error) {
      spdlog::error("A request failed: {}", one_line(error.what()));
      reply->send(internal_error());
    }
  }

  static std::string serialize_head(Response& response, bool keep_alive) {
    if (response.status == 204 || response.status == 304) {
      response.body.clear();
    } else {
      response.headers["Content-Length"] = std::to_string(response.body.size());
    }
    if (!keep_alive) response.headers["Connection"] = "close";
    const std::string_view reason = beast::http::obsolete_reason(beast::http::int_to_status(response.status));
    std::string head = fmt::format("HTTP/1.1 {} {}\r\n", response.status, reason);
    try {
      for (const auto& [name, value] : response.headers) head.append(header_line(name, value)).append("\r\n");
    } catch (const std::invalid_argument& error) {
      spdlog::error("An answer was not sent: {}", error.what());
      response = internal_error();
      return serialize_head(response, keep_alive);
    }
    return head.append("\r\n");
  }

  asio::awaitable<bool> send_answer(bool head_only, bool keep_alive) {
    Response response = std::move(*answer_);
    const std::string head = serialize_head(response, keep_alive);
    if (head_only) response.body.clear();
    close_after(state_.options.write_timeout);
    const bool sent = co_await send(head, response.body);
    co_return sent;
  }

  asio::awaitable<bool> send(std::string_view head, std::string_view body) {
    const std::array<asio::const_buffer, 2> parts{asio::buffer(head), asio::buffer(body)};
    const auto result = co_await asio::async_write(socket_, parts, without_throwing);
    co_return !std::get<0>(result);
  }

  asio::awaitable<bool> receive() {
    const auto space = input_.prepare(request_read_bytes);
    const auto result = co_await socket_.async_read_some(space, without_throwing);
    input_.commit(std::get<1>(result));
    co_return !std::get<0>(result);
  }

  /// Closing with input unread resets the connection, and a sender that is still writing would never see our answer.
  asio::awaitable<void> linger() {
    beast::error_code ignored;
    socket_.shutdown(asio::socket_base::shutdown_send, ignored);
    close_after(state_.options.read_timeout);
    for (bool open = true; open;) {
      input_.clear();
      open = co_await receive();
    }
  }

  void close_after(Duration time) {
    deadline_ = std::chrono::steady_clock::now() + time;
    if (deadline_ < alarm_.expiry()) set_alarm();
  }

  /// The deadline moves several times in a request, so the alarm follows it only when it goes off too early.
  void set_alarm() {
    alarm_.expires_at(deadline_);
    alarm_.async_wait([weak = weak_from_this()](const beast::error_code& cancelled) {
      const auto self = cancelled ? nullptr : weak.lock();
      if (self) self->deadline_ <= std::chrono::steady_clock::now() ? self->close() : self->set_alarm();
    });
  }

  asio::ip::tcp::socket socket_;
  std::string peer_;
  asio::steady_timer::time_point deadline_ = never;
  asio::steady_timer alarm_;
  asio::steady_timer answered_;  // never expires; cancelling it wakes the session
  ServerState& state_;
  std::shared_ptr<Loop> loop_;
  beast::flat_buffer input_;
  std::optional<RequestParser> parser_;
  std::optional<Response> answer_;
  std::size_t buffered_ = 0;
  bool idle_ = false;
};

}  // namespace

void start_session(asio::ip::tcp::socket socket, ServerState& state, const std::shared_ptr<Loop>& loop) {
  const auto session = std::make_shared<HttpSession>(std::move(socket), state, loop);
  // The completion handler keeps the session alive for as long as its coroutine runs.
  asio::co_spawn(loop->context, session->serve(), [session](const std::exception_ptr& failure) {
    try {
      if (failure) std::rethrow_exception(failure);
    } catch (const std::exception& error) {
      spdlog::error("A connection failed: {}", one_line(error.what()));
    }
    session->close();
  });
}

}  // namespace mergebot::http
