#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/time.hpp"
#include "http/message.hpp"

namespace mergebot::sandbox {

/// The path of a git push, for faults and for counting.
constexpr const char* git_push = "*/git-receive-pack";

struct Fault {
  std::string method;
  std::string path;  // `*` is any text, as in "*/issues/1/comments"; the query is left out
  /// Sent in place of the real answer. http::hang_up (0) closes the connection instead.
  int status = 502;
  /// The request takes effect all the same, and only its answer is lost.
  bool after_effect = false;
  int times = 1;
  http::Headers headers;
  std::string message = "Server Error";
};

struct Exchange {
  std::string method;
  std::string path;
  int status = 0;
};

/// What has been asked of the sandbox, and what is to go wrong next.
class Traffic {
 public:
  void inject(Fault fault);
  /// Runs `action` once, just before the next such request is served: a race that the bot loses.
  void before(std::string method, std::string path, std::function<void()> action);
  /// Runs `action` just before the `nth` write, counted from 1, is served. Or it is not served, and gets no answer.
  void before_write(int nth, bool served, std::function<void()> action);
  /// Every request waits this long in real time, as if GitHub were far away. For benchmarks.
  /// Returns once the requests that were waiting have been served.
  void set_latency(Duration latency);
  /// Ends the faults that have struck and would strike again.
  void heal();
  /// Faults and actions that no request has met yet. A test that leaves one has not tested what it meant to.
  [[nodiscard]] Strings unmet() const;

  [[nodiscard]] std::vector<Exchange> exchanges() const;
  [[nodiscard]] int count(const std::string& method, const std::string& path) const;
  /// "METHOD path" of each request that tried to change something, git pushes included.
  [[nodiscard]] Strings writes() const;
  /// Requests for routes that the sandbox lacks, and others that no correct client would send.
  [[nodiscard]] Strings mistakes() const;

  /// Runs `serve` at once, or after the latency and on a thread of its own, so that no request waits for another.
  void after_latency(std::function<void()> serve);
  http::Response pass(const http::Request& request, const std::function<http::Response()>& serve);
  void note_mistake(std::string what);

 private:
  struct Trap {
    Fault fault;
    std::function<void()> action;
    bool met = false;
  };
  [[nodiscard]] std::vector<Trap> spring(const std::string& method, const std::string& path);

  mutable std::mutex mutex_;
  Duration latency_{};
  std::vector<Trap> traps_;
  std::optional<Trap> write_trap_;
  Fault write_fault_;
  int writes_until_trap_ = 0;
  std::vector<Exchange> exchanges_;
  Strings mistakes_;
  std::vector<std::jthread> delayed_;
};

}  // namespace mergebot::sandbox
