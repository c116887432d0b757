#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "core/diagnosis/job_failures.hpp"

namespace mergebot {

/// Collects the signatures of a job, with how often each failure occurs.
class Identity {
 public:
  enum class Kind { description, error, test };

  static constexpr std::size_t max_failures = 1000;

  void add(const std::string& signature, Kind kind, std::int64_t times = 1);
  [[nodiscard]] bool names_a_failure() const;
  /// Sets the signatures, tests and errors: none, unless a failure is named. Too many make it incomplete.
  void write_to(JobFailures& failures) const;

 private:
  struct Seen {
    Kind kind = Kind::description;
    std::int64_t times = 0;
  };

  std::map<std::string, Seen> seen_;
  bool overflowed_ = false;
};

}  // namespace mergebot
