#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/diagnosis/identity.hpp"

namespace mergebot {

/// The end of a step's output, which is all that there is to go by when no entry knows the tool.
class LastWords {
 public:
  /// `known` says that a rule has dealt with the line, and `generic` that the rule holds it to prove nothing.
  void add(std::string_view text, bool known, bool generic);
  void clear() { count_ = 0; }

  /// The last unknown line that complains, or nothing.
  [[nodiscard]] std::string_view complaint() const;
  /// The last unknown line, or nothing.
  [[nodiscard]] std::string_view last() const;

  /// Whether an unknown line says that tests failed.
  [[nodiscard]] bool hides_tests() const;

  void describe_complaints_to(Identity& identity) const;
  /// Takes an output that complains of something by name, and speaks of no failure that it leaves unnamed, for the
  /// identity: all of it if all is here, and otherwise its complaints if it ends in an error. True if so.
  bool name_failure_to(Identity& identity) const;

 private:
  struct Kept {
    std::string text;
    bool known = false;
    bool generic = false;
  };

  [[nodiscard]] std::vector<const Kept*> newest_first() const;

  std::array<Kept, 100> ring_;
  std::size_t count_ = 0;
};

/// As "3 tests failed" does.
[[nodiscard]] bool speaks_of_failed_tests(std::string_view line);

}  // namespace mergebot
