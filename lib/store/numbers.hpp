#pragma once

#include <string>
#include <vector>

#include "store/db.hpp"

/// Columns that hold lists of numbers.
namespace mergebot::store {

template <typename Number>
[[nodiscard]] std::string encode_numbers(const std::vector<Number>& numbers) {
  Strings texts;
  texts.reserve(numbers.size());
  for (const auto number : numbers) texts.push_back(std::to_string(number));
  return encode(texts);
}

template <typename Number>
[[nodiscard]] std::vector<Number> read_numbers(Row& row) {
  std::vector<Number> numbers;
  for (const auto& text : row.strings()) numbers.push_back(static_cast<Number>(std::stoll(text)));
  return numbers;
}

}  // namespace mergebot::store
