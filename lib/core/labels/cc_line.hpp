#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"

/// The line `cc @ana @acme/gpu` of a description. Names are without the `@`.
namespace mergebot {

[[nodiscard]] Strings subscribers_of(const std::map<std::string, Strings>& cc, const Strings& labels);

struct Description {
  std::string text;
  Strings added_by_bot;  // any other name in the line is a person's addition, and stays

  bool operator==(const Description&) const = default;
};

/// Touches nothing but that line. Nothing if the result would be longer than GitHub allows.
[[nodiscard]] std::optional<Description> with_cc_line(const Description& description, const Strings& subscribers);

}  // namespace mergebot
