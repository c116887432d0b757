#pragma once

#include <string>
#include <vector>

#include "core/model/settings.hpp"

namespace mergebot {

/// An issue has no files, and its author is not judged.
struct LabelFacts {
  std::string title;
  Strings labels;
  Strings files;
  bool outside_author = false;
};

/// The rules that can still add something: their label is not in `seen`, which holds all that are or were there.
[[nodiscard]] std::vector<AutoLabel> rules_still_open(std::vector<AutoLabel> rules, const Strings& seen);

/// What `rules` add, including what follows from those additions. One condition of a rule is enough.
[[nodiscard]] Strings automatic_labels(const std::vector<AutoLabel>& rules, const LabelFacts& facts);

}  // namespace mergebot
