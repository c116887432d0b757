#include "http/server.hpp"

#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>
#include <catch2/catch.hpp>

#include <future>
#include <semaphore>

#include "base/errors.hpp"
#include "http/peer.hpp"

namespace mergebot::http {
namespace {

using Catch::Contains;
using Catch::EndsWith;
using Catch::StartsWith;
using testing::Peer;

constexpr std::string_view plain_get = "GET / HTTP/1.1\r\n\r\n";
constexpr Duration moment = std::chrono::milliseconds(30);
constexpr Duration ages = std::chrono::hours(1);

void echo(const Request& request, const Respond& respond) {
  respond({.headers = {{"X-Seen", std::string(header(request.headers, "x-given"))}},
           .body = request.method + " " + request.target + " " + request.body});
}

std::string post_of(std::size_t size, const std::string& target = "/") {
  return "POST " + target + " HTTP/1.1\r\nContent-Length: " + std::to_string(size) + "\r\n\r\n" +
         std::string(size, 'x');
}

std::string answer_to(const Server& server, std::string_view request) {
  Peer peer(server.port());
  peer.send(request);
  return peer.read_message();
}

/// Echoes, except that it leaves the answer to one request for /held to the test.
struct Holding {
  std::promise<Respond> held;

  Handler handler() {
    return [this](const Request& request, const Respond& respond) {
      request.target == "/held" ? held.set_value(respond) : echo(request, respond);
    };
  }
  Respond wait() { return held.get_future().get(); }
};

}  // namespace

TEST_CASE("one connection serves many requests, in order even when they are pipelined") {
  const Server server({.threads = 2}, echo);
  Peer peer(server.port());
  peer.send("PUT /a?b HTTP/1.1\r\nX-Given: 1\r\nx-given: 2\r\nContent-Length: 2\r\n\r\nhiGET /c HTTP/1.1\r\n\r\n");
  CHECK(peer.read_message() == "HTTP/1.1 200 OK\r\nContent-Length: 11\r\nX-Seen: 1, 2\r\n\r\nPUT /a?b hi");
  CHECK_THAT(peer.read_message(), EndsWith("GET /c "));
  CHECK(testing::sockets_close_on_exec());
  peer.send(GENERATE("GET /d HTTP/1.1\r\nConnection: close\r\n\r\n", "GET /d HTTP/1.0\r\n\r\n"));
  CHECK_THAT(peer.read_to_end(), Contains("Connection: close") && EndsWith("GET /d "));
}

TEST_CASE("a chunked body is put together, however it arrives") {
  const Server server({}, echo);
  Peer peer(server.port());
  for (const char letter : std::string("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
                                       "3\r\none\r\n4;ext=1\r\n two\r\n0\r\nX-Given: trailer\r\n\r\n")) {
    peer.send({&letter, 1});
  }
  CHECK_THAT(peer.read_message(), EndsWith("POST / one two") && !Contains("trailer"));
}

TEST_CASE("HEAD gets the length without the body") {
  const Server server({}, echo);
  Peer peer(server.port());
  peer.send("HEAD / HTTP/1.1\r\nConnection: close\r\n\r\n");
  CHECK_THAT(peer.read_to_end(), Contains("Content-Length: 7\r\n") && EndsWith("\r\n\r\n"));
}

TEST_CASE("a sender that asks first is told to continue only if its body fits") {
  const Server server({.max_body_bytes = 5}, echo);
  Peer peer(server.port());
  peer.send("POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 5\r\n\r\n");
  CHECK(peer.read_head() == "HTTP/1.1 100 Continue\r\n\r\n");
  peer.send("12345");
  CHECK_THAT(peer.read_message(), EndsWith("12345"));
  peer.send("POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 6\r\n\r\n");
  CHECK_THAT(peer.read_message(), StartsWith("HTTP/1.1 413"));
}

TEST_CASE("a sender that writes all of a huge body before reading still gets its 413") {
  const Server server({.max_body_bytes = 1000}, echo);
  Peer peer(server.port());
  CHECK(peer.send(post_of(30'000'000)));
  CHECK_THAT(peer.read_to_end(), StartsWith("HTTP/1.1 413") && Contains("1000 bytes"));
}

TEST_CASE("a bad request is refused and its connection closed") {
  const std::string chunked = "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"nonsense\r\n\r\n", "400"},
      {"POST / HTTP/1.1\r\nContent-Length: -1\r\n\r\n", "400"},
      {"POST / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab", "400"},
      {"POST / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n", "400"},
      {"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\nContent-Length: 1\r\n\r\n0\r\n\r\n", "400"},
      {"POST / HTTP/1.1\r\nTransfer-Encoding: gzip\r\n\r\n", "400"},
      {chunked + "zz\r\n", "400"},
      {chunked + "6\r\n123456\r\n6\r\n123456\r\n0\r\n\r\n", "413"},
      {chunked + "1;" + std::string(100'000, 'x'), "431"},
      {"GET / HTTP/1.1\r\nX: " + std::string(100'000, 'x') + "\r\n\r\n", "431"},
  };
  const Server server({.max_body_bytes = 10}, echo);
  for (const auto& [request, status] : cases) {
    CAPTURE(request.substr(0, 100));
    Peer peer(server.port());
    peer.send(request);
    CHECK_THAT(peer.read_to_end(), StartsWith("HTTP/1.1 " + status) && Contains("{\"error\":"));
  }
}

TEST_CASE("a handler that gives no usable answer gets the client a 500") {
  const Server server({}, [](const Request& request, const Respond& respond) {
    if (request.target == "/throws") throw std::runtime_error("private detail");
    if (request.target == "/splits") respond({.headers = {{"Location", "/\r\nprivate: 1"}}});
    if (request.target == "/hangs-up") respond({.status = hang_up});
  });
  for (const std::string target : {"/throws", "/splits", "/forgets"}) {
    CHECK_THAT(answer_to(server, post_of(0, target)), StartsWith("HTTP/1.1 500") && !Contains("private"));
  }
  CHECK(answer_to(server, post_of(0, "/hangs-up")).empty());
}

TEST_CASE("a peer that stalls is cut off") {
  SECTION("before or inside a request") {
    const Server server({.read_timeout = moment, .idle_timeout = ages}, echo);
    CHECK(answer_to(server, GENERATE("", "GET / HT", "POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\nx")).empty());
  }
  SECTION("between requests") {
    const Server server({.read_timeout = ages, .idle_timeout = moment}, echo);
    Peer peer(server.port());
    peer.send(plain_get);
    CHECK_THAT(peer.read_to_end(), EndsWith("GET / "));
  }
  SECTION("after an earlier deadline has been put off") {
    const Server server({.read_timeout = ages, .idle_timeout = 2 * moment, .write_timeout = moment}, echo);
    Peer peer(server.port());
    const auto sent = std::chrono::steady_clock::now();
    peer.send(plain_get);
    CHECK_THAT(peer.read_to_end(), EndsWith("GET / "));
    CHECK(std::chrono::steady_clock::now() - sent >= 2 * moment);
  }
  SECTION("while it should be reading") {
    const Server server({.read_timeout = ages, .write_timeout = moment, .max_connections = 1}, echo);
    Peer stalled(server.port());
    stalled.send(post_of(25'000'000));
    // The only place becomes free once the stalled one has been dropped.
    CHECK_THAT(answer_to(server, plain_get), EndsWith("GET / "));
    CHECK(stalled.read_to_end().size() < 25'000'000);
  }
}

TEST_CASE("connections past the limit wait for a place") {
  Holding holding;
  const Server server({.max_connections = 1}, holding.handler());
  Peer first(server.port());
  Peer second(server.port());
  second.send(plain_get);
  first.send(post_of(0, "/held"));
  const Respond respond = holding.wait();
  CHECK_FALSE(second.has_input());
  respond({});
  CHECK_THAT(first.read_to_end(), Contains("Connection: close"));
  CHECK_THAT(second.read_message(), EndsWith("GET / "));
}

TEST_CASE("large bodies share a budget that small ones do not need") {
  Holding holding;
  const Server server({.max_buffered_bytes = 1000, .small_body_bytes = 100}, holding.handler());
  Peer first(server.port());
  first.send(post_of(1100, "/held"));
  const Respond respond = holding.wait();
  CHECK_THAT(answer_to(server, post_of(101)), StartsWith("HTTP/1.1 503"));
  CHECK_THAT(answer_to(server, post_of(100)), StartsWith("HTTP/1.1 200"));
  respond({});
  first.read_message();
  CHECK_THAT(answer_to(server, post_of(1100)), StartsWith("HTTP/1.1 200"));
}

TEST_CASE("stopping closes idle connections and lets a request finish") {
  Holding holding;
  Server server({.threads = 2}, holding.handler());
  Peer idle(server.port());
  Peer busy(server.port());
  busy.send(post_of(0, "/held"));
  const Respond respond = holding.wait();
  const auto stopped = std::async(std::launch::async, [&] { server.stop(ages); });
  CHECK(idle.read_to_end().empty());
  respond({.body = "done"});
  CHECK_THAT(busy.read_to_end(), Contains("Connection: close") && EndsWith("done"));
  stopped.wait();
  CHECK_NOTHROW(Server({.port = server.port()}, echo));
}

TEST_CASE("a request that outlasts the grace is dropped, and answering it later is harmless") {
  Holding holding;
  auto server = std::make_unique<Server>(ServerOptions{}, holding.handler());
  Peer busy(server->port());
  busy.send(post_of(0, "/held"));
  const Respond respond = holding.wait();
  server->stop(moment);
  server.reset();
  respond({});
  CHECK(busy.read_to_end().empty());
}

TEST_CASE("a port in use is named") {
  const Server first({}, echo);
  CHECK_THROWS_WITH(Server({.port = first.port()}, echo),
                    Contains("127.0.0.1:" + std::to_string(first.port())) && Contains("in use"));
  CHECK_THROWS_AS(Server({.port = 70000}, echo), InputError);
}

// The sanitizers' own checks need spare file descriptors.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE("the server accepts again after running out of file descriptors") {
  struct Warnings : spdlog::sinks::base_sink<std::mutex> {
    std::counting_semaphore<> seen{0};
    void sink_it_(const spdlog::details::log_msg& /*message*/) override { seen.release(); }
    void flush_() override {}
  };
  const auto warnings = std::make_shared<Warnings>();
  const auto usual_logger = spdlog::default_logger();
  spdlog::set_default_logger(std::make_shared<spdlog::logger>("test", warnings));
  const Server server({}, echo);
  rlimit usual{};
  getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit low{128, usual.rlim_max};
  setrlimit(RLIMIT_NOFILE, &low);
  std::vector<Descriptor> hoard;
  while (Descriptor copy{dup(STDERR_FILENO)}) hoard.push_back(std::move(copy));
  hoard.pop_back();

  // The server's first look at its backlog may briefly hold the one free descriptor.
  std::optional<Peer> peer;
  while (!peer) {
    try {
      peer.emplace(server.port());
    } catch (const NetworkError&) {
      std::this_thread::yield();
    }
  }
  warnings->seen.acquire();
  setrlimit(RLIMIT_NOFILE, &usual);
  peer->send(plain_get);
  CHECK_THAT(peer->read_message(), EndsWith("GET / "));
  spdlog::set_default_logger(usual_logger);
}
#endif

}  // namespace mergebot::http
