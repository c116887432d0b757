#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <catch2/catch.hpp>
#include <future>
#include <mutex>
#include <thread>

#include "base/errors.hpp"
#include "git/fixture.hpp"
#include "process/pipe.hpp"

namespace mergebot::git {
namespace {

using namespace std::chrono_literals;

/// Gives every request the same status, and repeats the credentials in the body. With status 0 it never answers.
class RefusingServer {
 public:
  explicit RefusingServer(int status) : status_(status) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    REQUIRE(bind(listener_.get(), reinterpret_cast<sockaddr*>(&address), size) == 0);
    REQUIRE(listen(listener_.get(), 8) == 0);
    REQUIRE(getsockname(listener_.get(), reinterpret_cast<sockaddr*>(&address), &size) == 0);
    url_ = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port)) + "/acme/widgets.git";
    thread_ = std::jthread([this] { serve(); });
  }
  ~RefusingServer() { shutdown(listener_.get(), SHUT_RDWR); }

  /// The token is "s3cret".
  [[nodiscard]] Remote remote() const { return {url_, "Basic eDpzM2NyZXQ="}; }
  void wait_for_request() { first_request_.get_future().wait(); }
  [[nodiscard]] Strings requests() {
    const std::scoped_lock lock(mutex_);
    return requests_;
  }

 private:
  void serve() {
    while (true) {
      const Descriptor client(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
      if (!client) return;
      std::string request;
      for (char byte = 0; !request.ends_with("\r\n\r\n") && read(client.get(), &byte, 1) == 1;) request += byte;
      record(request);
      const std::string reply =
          "HTTP/1.1 " + std::to_string(status_) +
          " No\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\nNot s3cret, eDpzM2NyZXQ=\n";
      if (status_ != 0) send(client.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
      for (char byte = 0; status_ == 0 && read(client.get(), &byte, 1) == 1;) {
      }
    }
  }
  void record(const std::string& request) {
    const std::scoped_lock lock(mutex_);
    requests_.push_back(request);
    if (requests_.size() == 1) first_request_.set_value();
  }

  int status_;
  Descriptor listener_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  std::string url_;
  std::mutex mutex_;
  Strings requests_;
  std::promise<void> first_request_;
  std::jthread thread_;
};

TEST_CASE("refused credentials are renewed once") {
  const Fixture repo;
  RefusingServer server(401);
  std::vector<bool> asked;
  Remote renewed = repo.remote;
  const auto mirror = repo.mirrors->open("widgets", [&](bool renew) {
    asked.push_back(renew);
    return renew ? renewed : server.remote();
  });
  CHECK(mirror->fetch({repo.root}));
  CHECK(asked == std::vector{false, true});
  CHECK_THAT(server.requests().at(0), Catch::Contains("\r\nAuthorization: Basic eDpzM2NyZXQ=\r\n"));

  const Id ours = repo.commit("edit a 1");
  const Id theirs = repo.commit("edit a 30", repo.root);
  repo.fetch({ours, theirs});
  const auto merged = mirror->merge(ours, theirs);
  CHECK(mirror->push({{"refs/heads/main", repo.write(merged.tree, repo.root)}}).status == PushStatus::pushed);

  asked.clear();
  renewed = server.remote();
  CHECK_THROWS_AS(mirror->remote_refs("refs/"), TransientError);
  CHECK(asked == std::vector{false, true});
}

TEST_CASE("a refusal is final, and its reason holds no token") {
  Fixture repo;
  repo.fetch({repo.root});
  const RefusingServer server(GENERATE(403, 404));
  repo.remote = server.remote();
  const auto result = repo.mirror->push({{"refs/heads/new", repo.root}});
  CHECK(result.status == PushStatus::denied);
  CHECK_THAT(result.reason, Catch::Contains("Not ***, ***"));
  CHECK_THROWS_AS(repo.mirror->fetch({unknown_id}), Failure);
  CHECK_THROWS_WITH(repo.mirror->fetch({unknown_id}), Catch::Contains("Not ***, ***"));
}

TEST_CASE("a refusal of credentials that are too new passes") {
  Fixture repo;
  repo.fetch({repo.root});
  const int status = GENERATE(403, 404);
  const RefusingServer server(status);
  repo.remote = server.remote();
  (status == 403 ? repo.remote.may_lack_grants : repo.remote.may_be_unknown) = true;
  CHECK_THROWS_AS(repo.mirror->push({{"refs/heads/new", repo.root}}), TransientError);
  CHECK_THROWS_AS(repo.mirror->fetch({unknown_id}), TransientError);
}

TEST_CASE("a server in trouble is transient, whichever call meets it") {
  Fixture repo;
  const Id ours = repo.commit("edit a 1");
  const Id theirs = repo.commit("edit a 30", repo.root);
  repo.fetch({ours, theirs});
  const RefusingServer server(GENERATE(429, 502));
  repo.remote = server.remote();
  CHECK_THROWS_AS(repo.mirror->fetch({unknown_id}), TransientError);
  CHECK_THROWS_AS(repo.mirror->remote_refs("refs/"), TransientError);
  CHECK_THROWS_AS(repo.mirror->read_file(ours, "a", 1000), TransientError);
  CHECK_THROWS_AS(repo.mirror->merge(ours, theirs), TransientError);
  CHECK_THROWS_AS(repo.mirror->push({{"refs/heads/main", ours}}), TransientError);
  CHECK(repo.mirror->commit(ours).id == ours);
}

TEST_CASE("a silent server meets a deadline") {
  Fixture repo;
  const RefusingServer server(0);
  repo.remote = server.remote();
  const bool stall = GENERATE(false, true);
  if (stall) {
    repo.options.stall_timeout = 1s;
  } else {
    repo.options.transfer_timeout = 100ms;
  }
  repo.reopen();
  CHECK_THROWS_MATCHES(repo.mirror->fetch({repo.root}), TransientError,
                       Catch::Predicate<TransientError>([&](const TransientError& error) {
                         return contains(error.what(), stall ? "too slow" : "within 100ms");
                       }));
}

TEST_CASE("shutting down ends a transfer and refuses later calls") {
  Fixture repo;
  RefusingServer server(0);
  repo.remote = server.remote();
  auto fetched = std::async(std::launch::async, [&] { return repo.mirror->fetch({repo.root}); });
  server.wait_for_request();
  repo.mirrors->shut_down();
  CHECK_THROWS_WITH(fetched.get(), Catch::Contains("shutting down"));
  CHECK_THROWS_AS(repo.mirror->fetch({}), TransientError);
}

}  // namespace
}  // namespace mergebot::git
