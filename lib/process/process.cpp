#include "process/process.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <optional>
#include <utility>

#include "process/group.hpp"
#include "process/pipe.hpp"

namespace mergebot::process {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

/// Between SIGTERM and SIGKILL: time for git to remove its lock files.
constexpr auto grace_period = 1s;

void fill(const Descriptor& file, std::string_view bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    done += checked(pwrite(file.get(), bytes.data() + done, bytes.size() - done, static_cast<off_t>(done)), "write");
  }
}

/// False if there was nothing to read.
bool read_some(Descriptor& pipe, std::string& text) {
  if (!pipe) return false;
  std::array<char, 65536> buffer;
  const auto size = read(pipe.get(), buffer.data(), buffer.size());
  if (size < 0 && (errno == EAGAIN || errno == EINTR)) return false;
  if (checked(size, "read") == 0) pipe.close();
  text.append(buffer.data(), size);
  return size > 0;
}

class Run {
 public:
  explicit Run(const Command& command) : command_(command), child_(start()) {}

  Result finish() {
    const std::stop_callback on_stop(command_.stop, [this] { eventfd_write(wake_.get(), 1); });
    while (!reaped()) {
      if (!cut_short_) {
        stop_if_due();
      } else if (Steady::now() >= deadline_) {
        break;
      }
      wait_for_news();
      collect();
    }
    group_.signal(SIGKILL);
    while (collect() && !overflowing() && Steady::now() < deadline_ + grace_period) {
    }
    if (!cut_short_ && overflowing()) cut_short_ = Ending::too_much_output;
    if (overflowing()) result_.output.resize(command_.max_output);
    if (cut_short_) {
      result_.ending = *cut_short_;
      result_.status = -1;
    }
    return std::move(result_);
  }

 private:
  pid_t start() {
    // Input from a file in memory can neither block us nor raise SIGPIPE.
    const Descriptor input(checked(memfd_create("input", MFD_CLOEXEC), "memfd_create"));
    fill(input, command_.input);
    const pid_t child = group_.start(command_, {input.get(), output_.writer.get(), errors_.writer.get()});
    for (Pipe* pipe : {&output_, &errors_}) {
      pipe->writer.close();
      checked(fcntl(pipe->reader.get(), F_SETFL, O_NONBLOCK), "fcntl");
    }
    return child;
  }

  bool reaped() {
    int status = 0;
    if (checked(waitpid(child_, &status, WNOHANG), "waitpid") == 0) return false;
    result_.ending = WIFEXITED(status) ? Ending::exited : Ending::signalled;
    result_.status = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    return true;
  }

  [[nodiscard]] bool overflowing() const { return result_.output.size() > command_.max_output; }

  void stop_if_due() {
    if (command_.stop.stop_requested()) {
      cut_short_ = Ending::cancelled;
    } else if (overflowing()) {
      cut_short_ = Ending::too_much_output;
    } else if (Steady::now() >= deadline_) {
      cut_short_ = Ending::timed_out;
    } else {
      return;
    }
    group_.signal(SIGTERM);
    deadline_ = Steady::now() + grace_period;
  }

  void wait_for_news() {
    std::chrono::milliseconds longest = 1h;
    // Old kernels and some sandboxes have no pidfd. There, closed pipes are the sign that the exit is near.
    if (!exit_) longest = output_.reader || errors_.reader ? 50ms : 1ms;
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Steady::now());
    std::array<pollfd, 4> watched{{{output_.reader.get(), POLLIN, 0},
                                   {errors_.reader.get(), POLLIN, 0},
                                   {exit_.get(), POLLIN, 0},
                                   {cut_short_ ? -1 : wake_.get(), POLLIN, 0}}};
    const int ready = poll(watched.data(), watched.size(), static_cast<int>(std::clamp(left, 0ms, longest).count()));
    if (ready < 0 && errno != EINTR) checked(ready, "poll");
  }

  bool collect() {
    const bool more_output = read_some(output_.reader, result_.output);
    const bool more_errors = read_some(errors_.reader, result_.errors);
    if (overflowing()) result_.output.resize(command_.max_output + 1);
    if (result_.errors.size() > command_.max_errors) {
      result_.errors.erase(0, result_.errors.size() - command_.max_errors);
    }
    return more_output || more_errors;
  }

  const Command& command_;
  Steady::time_point deadline_ = Steady::now() + command_.timeout;
  Descriptor wake_{checked(eventfd(0, EFD_CLOEXEC), "eventfd")};
  Pipe output_ = make_pipe();
  Pipe errors_ = make_pipe();
  Group group_;
  pid_t child_;
  Descriptor exit_{static_cast<int>(syscall(SYS_pidfd_open, child_, 0))};
  std::optional<Ending> cut_short_;
  Result result_;
};

}  // namespace

Result run(const Command& command) {
  if (command.stop.stop_requested()) return {.ending = Ending::cancelled};
  return Run(command).finish();
}

}  // namespace mergebot::process
