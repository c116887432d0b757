#include "http/wire.hpp"

#include <algorithm>
#include <stdexcept>

namespace mergebot::http {

std::string header_line(const std::string& name, const std::string& value) {
  const auto breaks_name = [](char letter) { return letter <= ' ' || letter == ':'; };
  const auto breaks_value = [](char letter) { return letter == '\r' || letter == '\n' || letter == '\0'; };
  if (name.empty() || std::ranges::any_of(name, breaks_name) || std::ranges::any_of(value, breaks_value)) {
    throw std::invalid_argument("the HTTP header '" + one_line(name) + "' holds a character that a header cannot");
  }
  return name + ": " + value;
}

}  // namespace mergebot::http
