#pragma once

#include <exception>

/// Turns Ctrl-C and its like into an exception, so that destructors remove what the demo made.
namespace mergebot::demo {

struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}
  int signal;
};

void catch_interrupts();
void throw_if_interrupted();

}  // namespace mergebot::demo
