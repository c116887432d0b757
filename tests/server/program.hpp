#pragma once

#include <cstdlib>
#include <string>

#include "process/process.hpp"
#include "server/fixture.hpp"

namespace mergebot::testing {

struct ProgramFixture : ServiceFixture {
  process::Result run_program(const Strings& arguments, const std::string& input = {}) const {
    return process::run(
        {.arguments = arguments, .environment = variables, .input = input, .directory = directory.path()});
  }

  /// `line` is split at spaces.
  process::Result mergebot(const std::string& line, const std::string& input = {}) const {
    Strings arguments{MERGEBOT_PROGRAM};
    for (const auto word : split(line, " ")) arguments.emplace_back(word);
    return run_program(arguments, input);
  }

  process::Environment variables{{"USER", "ana"}, {"PATH", std::getenv("PATH")}};
};

}  // namespace mergebot::testing
