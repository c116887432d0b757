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

}  // namespace mergebot::process
