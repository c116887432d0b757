#pragma once

#include <memory>
#include <string_view>

#include "base/text.hpp"

namespace mergebot {

/// A pattern covers a path when it matches all of it or a leading directory. `*` and `?` stop at `/`, `**` does not,
/// and a leading `-` excludes. Matching takes time linear in the path, however many patterns there are.
class PathPatterns {
 public:
  explicit PathPatterns(const Strings& patterns);

  [[nodiscard]] bool covers(std::string_view path) const;
  [[nodiscard]] bool covers_all(const Strings& paths) const;
  [[nodiscard]] bool covers_any(const Strings& paths) const;
  [[nodiscard]] std::size_t count_uncovered(const Strings& paths) const;
  [[nodiscard]] std::vector<std::string_view> uncovered(const Strings& paths) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace mergebot
