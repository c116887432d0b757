#pragma once

#include <filesystem>

/// Each part prints its figures. docs/performance.md gives the methods.
namespace mergebot::bench {

struct Programs {
  std::filesystem::path mergebot;
  std::filesystem::path probot_app;  // a folder, with its packages installed
};

void measure_intake(const Programs& programs);
void measure_landing(const Programs& programs);
void measure_calls(const Programs& programs);
void measure_idle(const Programs& programs);
void measure_overload(const Programs& programs);
void measure_scale(const Programs& programs);

}  // namespace mergebot::bench
