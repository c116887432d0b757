#include "bench/service/measures.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <stdexcept>
#include <string>
#include <thread>

namespace mergebot::bench {
namespace {

void print_line(std::string_view name, double value, std::string_view unit, std::string_view remark) {
  const int decimals = value >= 100 || value == static_cast<int>(value) ? 0 : value >= 10 ? 1 : 2;
  fmt::print("  {:<58} {:>8.{}f} {:<3} {}\n", name, value, decimals, unit, remark);
  static_cast<void>(std::fflush(stdout));
}

}  // namespace

double peak_megabytes(int pid) {
  std::ifstream status(fmt::format("/proc/{}/status", pid));
  for (std::string word; status >> word;) {
    if (double kilobytes = 0; word == "VmHWM:" && status >> kilobytes) return kilobytes / 1024;
  }
  throw std::runtime_error("the process has ended");
}

double cpu_seconds(int pid) {
  constexpr int fields_before_times = 13;
  std::ifstream stat(fmt::format("/proc/{}/stat", pid));
  std::string word;
  for (int field = 0; field < fields_before_times; ++field) stat >> word;
  double ticks = 0;
  for (int field = 0; field < 4 && stat >> word; ++field) ticks += std::stod(word);
  require(stat.good(), "the process is running");
  return ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

void await(std::string_view what, const std::function<bool()>& happened) {
  for (const Stopwatch waited; !happened(); std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    require(waited.seconds() < 60, what);
  }
}

void require(bool held, std::string_view what) {
  if (!held) throw std::runtime_error(fmt::format("expected that {}", what));
}

void print_figure(std::string_view name, double value, std::string_view unit) { print_line(name, value, unit, ""); }

void print_at_most(std::string_view name, double value, std::string_view unit, double goal) {
  print_line(name, value, unit, fmt::format("goal: at most {}{}", goal, value <= goal ? "" : ", MISSED"));
}

void print_at_least(std::string_view name, double value, std::string_view unit, double goal) {
  print_line(name, value, unit, fmt::format("goal: at least {}{}", goal, value >= goal ? "" : ", MISSED"));
}

}  // namespace mergebot::bench
