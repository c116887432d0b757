#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <map>
#include <stop_token>
#include <string>

#include "base/text.hpp"
#include "base/time.hpp"

namespace mergebot::process {

using Environment = std::map<std::string, std::string>;

struct Command {
  Strings arguments;        // the first is the program: a path, or a name on this process's PATH
  Environment environment;  // all of it: nothing is inherited
  std::string input;
  std::filesystem::path directory;  // this process's, if empty
  Duration timeout = std::chrono::minutes(1);
  std::size_t max_output = std::size_t{256} << 20;  // more ends the program
  std::size_t max_errors = std::size_t{64} << 10;   // of more, the end is kept
  std::stop_token stop;
};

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
