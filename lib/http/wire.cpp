#include "http/wire.hpp"

#include <algorithm>
#include <stdexcept>

namespace mergebot::http {

void append_headers(std::string& head, const Headers& headers) {
  const auto breaks_name = [](char letter) { return letter <= ' ' || letter == ':'; };
  const auto breaks_value = [](char letter) { return letter == '\r' || letter == '\n' || letter == '\0'; };
  for (const auto& [name, value] : headers) {
    if (name.empty() || std::ranges::any_of(name, breaks_name) || std::ranges::any_of(value, breaks_value)) {
      throw std::invalid_argument("the HTTP header '" + one_line(name) + "' holds a character that a header cannot");
    }
    head.append(name).append(": ").append(value).append("\r\n");
  }
  head.append("\r\n");
}

}  // namespace mergebot::http
