#include "process/process.hpp"

#include <sys/stat.h>
#include <sys/wait.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <fstream>
#include <future>

#include "base/side_by_side.hpp"
#include "process/pipe.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::process {
namespace {

using namespace std::chrono_literals;

Command shell(const std::string& script) {
  return {.arguments = {"sh", "-c", script}, .environment = {{"PATH", "/usr/bin:/bin"}}};
}

/// A command whose grandchild holds a named pipe open, so that a test can wait for its start and for its end.
class Family {
 public:
  Family() { REQUIRE(mkfifo(path_.c_str(), 0600) == 0); }

  [[nodiscard]] Command command() const {
    auto command = shell("trap '' TERM; sleep 1000 >pipe & wait");
    command.directory = directory_.path();
    command.timeout = 1h;
    return command;
  }
  void wait_for_start() { pipe_.open(path_); }
  bool wait_for_end() { return pipe_.is_open() && pipe_.get() == EOF; }

 private:
  testing::TemporaryDirectory directory_;
  std::filesystem::path path_ = directory_.path() / "pipe";
  std::ifstream pipe_;
};

TEST_CASE("a program's status, output and errors come back") {
  const auto result = run(shell("echo out; echo err >&2; exit 3"));
  CHECK(result.ending == Ending::exited);
  CHECK(result.status == 3);
  CHECK(result.output == "out\n");
  CHECK(result.errors == "err\n");
  CHECK_FALSE(result.succeeded());
}

TEST_CASE("arguments arrive as they are, and only the given environment") {
  CHECK(run({.arguments = {"printf", "%s|", "a b", "$HOME", "", "*\n"}}).output == "a b|$HOME||*\n|");
  CHECK(run({.arguments = {"env"}, .environment = {{"ONLY", "a=b"}}}).output == "ONLY=a=b\n");
}

TEST_CASE("large binary input passes through, and need not be read") {
  std::string bytes(3'000'000, '\0');
  for (std::size_t at = 0; at < bytes.size(); ++at) bytes[at] = static_cast<char>(at % 251);
  CHECK((run({.arguments = {"cat"}, .input = bytes}).output == bytes));
  CHECK(run({.arguments = {"true"}, .input = bytes}).succeeded());
}

TEST_CASE("what cannot be run is refused") {
  CHECK_THROWS_WITH(run({.arguments = {"/no/such/program"}}), Catch::Contains("/no/such/program"));
  CHECK_THROWS_AS(run({.arguments = {"true"}, .directory = "/no/such/directory"}), std::system_error);
  CHECK_THROWS_AS(run({}), std::invalid_argument);
  CHECK_THROWS_AS(run({.arguments = {"echo", std::string("a\0b", 3)}}), std::invalid_argument);
}

TEST_CASE("descriptors are not inherited") {
  const Descriptor inheritable(open("/dev/null", O_RDONLY));
  REQUIRE(inheritable);
  CHECK(run(shell("test -e /proc/self/fd/" + std::to_string(inheritable.get()))).status == 1);
}

TEST_CASE("ignored and blocked signals are not inherited") {
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  const auto handler = std::signal(SIGUSR1, SIG_IGN);
  const auto result = run(shell("kill -USR1 $$"));
  std::signal(SIGUSR1, handler);
  pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
  CHECK(result.ending == Ending::signalled);
  CHECK(result.status == SIGUSR1);
}

TEST_CASE("output is limited") {
  const auto endless = run({.arguments = {"yes"}, .max_output = 4});
  CHECK(endless.ending == Ending::too_much_output);
  CHECK(endless.output == "y\ny\n");
  CHECK(run({.arguments = {"printf", "1234"}, .max_output = 4}).succeeded());
  CHECK(run({.arguments = {"printf", "12345"}, .max_output = 4}).ending == Ending::too_much_output);

  auto noisy = shell("seq 100000 >&2");
  noisy.max_errors = 7;
  CHECK(run(noisy).errors == "100000\n");
}

TEST_CASE("a deadline ends a program, even one that closed its output") {
  auto command = shell(GENERATE("sleep 1000", "exec sleep 1000 >&- 2>&-"));
  command.timeout = 20ms;
  CHECK(run(command).ending == Ending::timed_out);
}

TEST_CASE("what a program leaves running does not hold up its result") {
  const auto result = run(shell("sleep 1000 & echo done"));
  CHECK(result.succeeded());
  CHECK(result.output == "done\n");
}

TEST_CASE("cancelling ends descendants that ignore SIGTERM") {
  Family family;
  std::stop_source source;
  auto command = family.command();
  command.stop = source.get_token();
  auto result = std::async(std::launch::async, run, command);
  family.wait_for_start();
  source.request_stop();
  CHECK(result.get().ending == Ending::cancelled);
  CHECK(family.wait_for_end());
  CHECK(run(command).ending == Ending::cancelled);
}

TEST_CASE("descendants end when the caller is killed") {
  Family family;
  const pid_t caller = checked(fork(), "fork");
  if (caller == 0) _exit(run(family.command()).status);
  family.wait_for_start();
  kill(caller, SIGKILL);
  waitpid(caller, nullptr, 0);
  CHECK(family.wait_for_end());
}

TEST_CASE("runs on many threads keep apart and leave no child behind") {
  Strings sent;
  Strings received(40);
  std::vector<std::function<void()>> jobs;
  for (std::size_t at = 0; at < received.size(); ++at) {
    sent.push_back(std::to_string(at));
    jobs.emplace_back([&, at] { received[at] = run({.arguments = {"cat"}, .input = sent[at]}).output; });
  }
  side_by_side(jobs);
  CHECK(received == sent);
  CHECK(waitpid(-1, nullptr, WNOHANG) == -1);
}

}  // namespace
}  // namespace mergebot::process
