#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <exception>
#include <string_view>
#include <vector>

#include "bench/service/parts.hpp"

namespace {

using namespace mergebot::bench;

struct Part {
  std::string_view name;
  std::string_view title;
  void (*measure)(const Programs&);
};

constexpr std::array<Part, 6> parts{{
    {"intake", "Signed 10 KB check events on 64 connections", measure_intake},
    {"landing", "Last check to commit on the base, with 20,000 files", measure_landing},
    {"calls", "A 400-job PR, from opening to landing", measure_calls},
    {"idle", "An idle hour with 1,000 repositories of 100 closed PRs each", measure_idle},
    {"overload", "64 bodies of 25 MB at once, and 300 stalled clients", measure_overload},
    {"scale", "Waiting merges across 1,000 repositories", measure_scale},
}};

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string_view> arguments(argv + 1, argv + argc);
  const auto* part = arguments.size() == 3 ? std::ranges::find(parts, arguments[2], &Part::name) : parts.end();
  if (part == parts.end()) {
    fmt::print(stderr, "Usage: bench_service MERGEBOT PROBOT_APP intake|landing|calls|idle|overload|scale\n");
    return 2;
  }
  fmt::print("{}\n", part->title);
  part->measure({arguments[0], arguments[1]});
} catch (const std::exception& error) {
  fmt::print(stderr, "bench_service: {}\n", error.what());
  return 1;
}
