#include "http/client.hpp"

#include <openssl/tls1.h>
#include <catch2/catch.hpp>

#include <fstream>
#include <future>
#include <semaphore>

#include "base/side_by_side.hpp"
#include "http/peer.hpp"
#include "http/server.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::http {
namespace {

using Catch::Contains;
using testing::Certificate;
using testing::Peer;
using testing::ScriptedServer;

std::string ok_with(const std::string& body) {
  return "HTTP/1.1 200 OK\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

/// Answers each request with its own bytes.
void mirror_requests(Peer& peer) {
  for (std::string request; !(request = peer.read_message()).empty();) peer.send(ok_with(request));
}

std::function<void(Peer&)> says(const std::string& bytes) {
  return [bytes](Peer& peer) {
    peer.read_message();
    peer.send(bytes);
  };
}

Response get(Client& client, const std::string& url, const SendOptions& options = {}) {
  return client.send({.target = url}, options);
}

struct TrustedAuthority {
  TrustedAuthority() { std::ofstream(file) << authority.pem(); }

  testing::TemporaryDirectory directory;
  Certificate authority = testing::make_authority();
  std::string file = directory.path() / "ca.pem";
};

}  // namespace

TEST_CASE("requests go out whole, over one connection") {
  const ScriptedServer server(mirror_requests);
  const auto client = make_client({});
  const std::string host = "Host: 127.0.0.1:" + std::to_string(server.port()) + "\r\n";
  CHECK(client->send({"PUT", server.url() + "/a%2Fb?c", {{"user-agent", "x"}}, "hi"}, {}).body ==
        "PUT /a%2Fb?c HTTP/1.1\r\n" + host + "user-agent: x\r\nContent-Length: 2\r\n\r\nhi");
  CHECK(get(*client, server.url()).body == "GET / HTTP/1.1\r\n" + host + "User-Agent: mergebot\r\n\r\n");
  CHECK_THAT(client->send({"POST", server.url()}, {}).body, Contains("Content-Length: 0"));
  CHECK_THROWS_AS(client->send({"GET", server.url(), {{"X", "a\r\nY: b"}}}, {}), std::invalid_argument);
  CHECK(server.connections() == 1);
  CHECK(testing::sockets_close_on_exec());
}

TEST_CASE("every way of ending a body is understood") {
  const auto [method, answer, body] = GENERATE(table<std::string, std::string, std::string>({
      {"GET", "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n2\r\nbc\r\n0\r\n\r\n", "abc"},
      {"GET", "HTTP/1.0 200 OK\r\n\r\nabc", "abc"},
      {"GET", "HTTP/1.1 103 Early Hints\r\n\r\n" + ok_with("abc"), "abc"},
      {"GET", "HTTP/1.1 304 Not Modified\r\nContent-Length: 9\r\n\r\n", ""},
      {"HEAD", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n", ""},
  }));
  const ScriptedServer server(says(answer));
  CHECK(make_client({})->send({method, server.url()}, {}).body == body);
}

TEST_CASE("a broken answer is an error that names the host and not the path") {
  const auto [answer, cause] = GENERATE(table<std::string, std::string>({
      {"", "without an answer"},
      {"nonsense here\r\n\r\n", "not valid HTTP"},
      {"HTTP/1.1 200 OK\r\nContent-Length: 999999999999999\r\n\r\nab", "cut short"},
      {"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n", "cut short"},
      {"HTTP/1.1 200 OK\r\nX: " + std::string(200'000, 'x'), "header"},
      {ok_with("more than ten bytes"), "larger than 10 bytes"},
  }));
  const ScriptedServer server(says(answer));
  CHECK_THROWS_WITH(get(*make_client({}), server.url() + "/?sig=secret", {.max_body_bytes = 10}),
                    Contains(cause) && Contains(server.url()) && !Contains("secret"));
}

TEST_CASE("a kept connection that has since been closed is not used") {
  std::counting_semaphore<> closed(0);
  const ScriptedServer server([&](Peer& peer) {
    says(ok_with("ok"))(peer);
    peer.finish_sending();
    closed.release();
    peer.read_to_end();
  });
  const auto client = make_client({});
  get(*client, server.url());
  closed.acquire();
  CHECK(client->send({"POST", server.url()}, {}).body == "ok");
}

TEST_CASE("only a GET is repeated when a kept connection drops it") {
  const ScriptedServer server([](Peer& peer) {
    says(ok_with("ok"))(peer);
    peer.read_message();
  });
  const auto client = make_client({});
  get(*client, server.url());
  CHECK(get(*client, server.url()).body == "ok");
  CHECK_THROWS_AS(client->send({"POST", server.url()}, {}), NetworkError);
  CHECK(server.connections() == 2);
}

TEST_CASE("a sink gets a successful body in small pieces, and can end the download") {
  constexpr std::size_t size = 5'000'000;
  const Server server({}, [](const Request& request, const Respond& respond) {
    respond(request.target == "/" ? Response{.body = std::string(size, 'x')} : Response{404, {}, "gone"});
  });
  const std::string url = "http://127.0.0.1:" + std::to_string(server.port());
  const auto client = make_client({});
  std::size_t total = 0;
  std::size_t largest = 0;
  bool wants_more = true;
  const SendOptions options{.max_body_bytes = 10, .sink = [&](std::string_view piece) {
                              total += piece.size();
                              largest = std::max(largest, piece.size());
                              return wants_more;
                            }};
  CHECK(get(*client, url, options).body.empty());
  CHECK(total == size);
  CHECK(largest < 100'000);
  wants_more = false;
  CHECK(get(*client, url, options).status == 200);
  CHECK(total < size + 100'000);
  CHECK(get(*client, url + "/other", options).body == "gone");
}

TEST_CASE("threads that share a client get their own answers") {
  const ScriptedServer server(mirror_requests);
  const auto client = make_client({});
  std::atomic<int> right = 0;
  const auto ask_often = [&](const std::string& path) {
    for (int round = 0; round < 25; ++round) {
      if (contains(get(*client, server.url() + path).body, path)) ++right;
    }
  };
  side_by_side(
      {[&] { ask_often("/a/"); }, [&] { ask_often("/b/"); }, [&] { ask_often("/c/"); }, [&] { ask_often("/d/"); }});
  CHECK(right == 100);
  CHECK(server.connections() <= 4);
}

TEST_CASE("a peer that never answers costs no more than the deadline") {
  const ScriptedServer server([](Peer& peer) { peer.read_to_end(); });
  const std::string url = server.url(GENERATE("http://127.0.0.1", "https://127.0.0.1"));
  CHECK_THROWS_WITH(get(*make_client({}), url, {.timeout = Duration(30)}), Contains("timed out after 30ms"));
}

TEST_CASE("shutting down fails a call in progress and all later ones") {
  const auto client = make_client({});
  const ScriptedServer server([&](Peer& peer) {
    peer.read_message();
    client->shut_down();
    peer.read_to_end();
  });
  CHECK_THROWS_WITH(get(*client, server.url(), {.timeout = std::chrono::hours(1)}), Contains("shutting down"));
  CHECK_THROWS_WITH(get(*client, server.url()), Contains("shutting down"));
  CHECK(server.connections() == 1);
}

TEST_CASE("TLS names the host and keeps its connection") {
  const TrustedAuthority trusted;
  const Certificate certificate = issue(trusted.authority, "DNS:localhost,IP:127.0.0.1");
  const ScriptedServer server([&](Peer& peer) {
    if (!peer.accept_tls(certificate)) return;
    while (!peer.read_message().empty()) peer.send(ok_with(peer.server_name()));
  });
  const auto client = make_client({.ca_file = trusted.file});
  CHECK(get(*client, server.url("https://localhost")).body == "localhost");
  CHECK(client->send({"PUT", server.url("https://localhost"), {}, std::string(8'000'000, 'x')}, {}).status == 200);
  CHECK(server.connections() == 1);
  CHECK(get(*client, server.url("https://127.0.0.1")).body.empty());
}

TEST_CASE("a certificate or protocol that cannot be trusted is refused") {
  struct Case {
    Certificate certificate;
    std::string host;
    std::string cause;
    int max_version = 0;
  };
  const TrustedAuthority trusted;
  const std::vector<Case> cases{
      {issue(trusted.authority, "DNS:other.example"), "localhost", "host name 'localhost'"},
      {issue(trusted.authority, "DNS:localhost"), "127.0.0.1", "host name '127.0.0.1'"},
      {issue(testing::make_authority(), "DNS:localhost"), "localhost", "issuer certificate"},
      {issue(trusted.authority, "DNS:localhost", -1), "localhost", "expired"},
      {issue(trusted.authority, "DNS:localhost"), "localhost", "protocol", TLS1_1_VERSION},
  };
  const auto client = make_client({.ca_file = trusted.file});
  for (const Case& bad : cases) {
    const ScriptedServer server([&](Peer& peer) {
      if (peer.accept_tls(bad.certificate, bad.max_version)) says(ok_with(""))(peer);
    });
    CHECK_THROWS_WITH(get(*client, server.url("https://" + bad.host)), Contains(bad.cause));
  }
  CHECK_THROWS_WITH(make_client({.ca_file = trusted.file + ".gone"}), Contains("ca.pem.gone: No such file"));
}

TEST_CASE("HTTPS goes through the proxy unless NO_PROXY lists the host") {
  const TrustedAuthority trusted;
  const Certificate certificate = issue(trusted.authority, "DNS:localhost");
  const ScriptedServer origin([&](Peer& peer) {
    if (peer.accept_tls(certificate)) says(ok_with("direct"))(peer);
  });
  // It plays the far end of its tunnels too, and answers with all that it was sent.
  const ScriptedServer proxy([&](Peer& peer) {
    const std::string asked = peer.read_head();
    const bool allowed = contains(asked, "Proxy-Authorization: Basic YW5hOnBAc3M=\r\n");
    peer.send(allowed ? "HTTP/1.1 200 Connection established\r\n\r\n" : "HTTP/1.1 407 Who?\r\n\r\n");
    if (allowed && peer.accept_tls(certificate)) peer.send(ok_with(asked + peer.read_message()));
  });
  const std::string url = origin.url("https://localhost");
  const std::string with_password = proxy.url("http://ana:p%40ss@127.0.0.1");

  const std::string seen = get(*make_client({trusted.file, with_password, ""}), url).body;
  CHECK_THAT(seen, Catch::StartsWith("CONNECT " + origin.url("localhost") + " HTTP/1.1\r\n"));
  CHECK_THAT(seen.substr(seen.find("GET /")), !Contains("Proxy-Authorization"));
  CHECK_THROWS_WITH(get(*make_client({trusted.file, with_password, ""}), origin.url("https://127.0.0.1")),
                    Contains("host name '127.0.0.1'"));
  CHECK_THROWS_WITH(get(*make_client({trusted.file, proxy.url(), ""}), url), Contains("proxy") && Contains("407"));
  CHECK(origin.connections() == 0);
  CHECK(get(*make_client({trusted.file, with_password, "localhost"}), url).body == "direct");
}

TEST_CASE("NO_PROXY lists hosts, domains, addresses and ranges") {
  const ScriptedServer origin([](Peer&) {});
  const ScriptedServer proxy([](Peer&) {});
  // libcurl resolves every name under localhost to loopback by itself.
  const auto [list, host, bypassed] = GENERATE(table<std::string, std::string, bool>({
      {"", "git.localhost", false},
      {"*", "git.localhost", true},
      {"other.localhost,*", "git.localhost", true},
      {"other.localhost, Git.localhost", "git.localhost", true},
      {"git.localhost", "api.git.localhost", true},
      {".git.localhost", "git.localhost", true},
      {"*.git.localhost", "api.git.localhost", true},
      {"git.localhost", "badgit.localhost", false},
      {"git.localhost:PORT", "api.git.localhost", true},
      {"git.localhost:1", "git.localhost", false},
      {"127.0.0.1", "127.0.0.1", true},
      {"0.1", "127.0.0.1", false},
      {"127.0.0.0/12", "127.0.0.1", true},
      {"127.16.0.0/12", "127.0.0.1", false},
      {"127.0.0.0/99,127.0.0.0/", "127.0.0.1", false},
      {"::1", "[::ffff:127.0.0.1]", false},
      {"::ffff:127.0.0.1", "[::ffff:127.0.0.1]", true},
  }));
  CAPTURE(list, host);
  const auto client =
      make_client({"", proxy.url("127.0.0.1"), replace_all(list, "PORT", std::to_string(origin.port()))});
  CHECK_THROWS_AS(get(*client, origin.url("https://" + host)), NetworkError);
  CHECK((proxy.connections() == 0) == bypassed);
}

TEST_CASE("a malformed proxy is refused without showing its password") {
  CHECK_THROWS_AS(make_client({.https_proxy = "socks5://localhost"}), InputError);
  CHECK_THROWS_WITH(make_client({.https_proxy = "http://ana:hunter 2@localhost"}),
                    Contains("HTTPS_PROXY") && !Contains("hunter"));
}

TEST_CASE("only http and https are spoken") {
  const testing::TemporaryDirectory directory;
  CHECK_THROWS_WITH(get(*make_client({}), "file://" + directory.path().string()), Contains("not an http(s) URL"));
}

}  // namespace mergebot::http
