#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace mergebot {

/// Thousands of regular expressions, of which a text is tried only against those whose fixed words it holds.
class ExpressionIndex {
 public:
  ExpressionIndex();
  ~ExpressionIndex();

  /// Expressions are numbered from 0. An invalid one gives false, and takes no number.
  [[nodiscard]] bool add(const std::string& expression);
  /// Once, after the last add().
  void seal();

  /// Of the expressions found anywhere in `text`, the last `most`, in order.
  [[nodiscard]] std::vector<int> last_matches(std::string_view text, std::size_t most) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace mergebot
