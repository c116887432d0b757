#pragma once

#include <string>

#include "process/command.hpp"

namespace mergebot::process {

enum class Ending { exited, signalled, timed_out, cancelled, too_much_output };

struct Result {
  Ending ending = Ending::exited;
  int status = -1;  // the exit status or the signal's number; -1 for the other endings
  std::string output;
  std::string errors;

  [[nodiscard]] bool succeeded() const { return ending == Ending::exited && status == 0; }
};

/// Runs a program to its end. Thread-safe. The program and its descendants (unless they leave their process group)
/// are killed when this returns, and also when this process dies, even by SIGKILL.
/// Throws std::system_error if the program cannot be started, and std::invalid_argument for a NUL in an argument or a
/// variable.
[[nodiscard]] Result run(const Command& command);

}  // namespace mergebot::process
