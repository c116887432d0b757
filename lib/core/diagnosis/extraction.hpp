#pragma once

#include <memory>
#include <string_view>

#include "core/diagnosis/job_failures.hpp"

namespace mergebot {

/// Finds the failures in a log that is fed to it piece by piece, in bounded memory.
class FailureExtractor {
 public:
  /// `own_patterns` are the repository's RE2 patterns, which rank above the built-in ones.
  explicit FailureExtractor(const Strings& own_patterns);
  ~FailureExtractor();
  FailureExtractor(const FailureExtractor&) = delete;
  FailureExtractor& operator=(const FailureExtractor&) = delete;

  void feed(std::string_view bytes);
  [[nodiscard]] JobFailures finish();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace mergebot
