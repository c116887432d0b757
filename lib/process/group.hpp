#pragma once

#include <sys/types.h>

#include <array>

#include "process/command.hpp"
#include "process/pipe.hpp"

namespace mergebot::process {

/// A process group that cannot outlive this object or this process.
///
/// Its leader is a shell that waits on a pipe which only we can write to, and kills the group when the kernel closes
/// that pipe. PR_SET_PDEATHSIG would reach the child alone, and not what the child starts. The leader is reaped last,
/// so the group's id cannot pass to a stranger while we may still signal it.
class Group {
 public:
  Group();
  ~Group();
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;

  /// `streams` become the standard input, output and error.
  [[nodiscard]] pid_t start(const Command& command, const std::array<int, 3>& streams) const;
  void signal(int number) const;

 private:
  Pipe lifeline_;
  pid_t id_ = 0;
};

}  // namespace mergebot::process
