#include "demo/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace mergebot::demo {
namespace {

std::atomic<int> caught_signal = 0;

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    std::signal(number, [](int caught) { caught_signal = caught; });
  }
}

void throw_if_interrupted() {
  if (caught_signal != 0) throw Interrupted(caught_signal);
}

}  // namespace mergebot::demo
