#pragma once

#include <chrono>
#include <functional>
#include <string_view>
#include <vector>

namespace mergebot::bench {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  }

 private:
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

/// The most that the process has ever had resident.
[[nodiscard]] double peak_megabytes(int pid);
/// Of all its threads, and of the children that it has waited for.
[[nodiscard]] double cpu_seconds(int pid);
[[nodiscard]] double median(std::vector<double> values);

/// Asks every millisecond, for up to a minute.
void await(std::string_view what, const std::function<bool()>& happened);
/// Throws if the work that was timed did not have its effect.
void require(bool held, std::string_view what);

void print_figure(std::string_view name, double value, std::string_view unit);
void print_at_most(std::string_view name, double value, std::string_view unit, double goal);
void print_at_least(std::string_view name, double value, std::string_view unit, double goal);

}  // namespace mergebot::bench
