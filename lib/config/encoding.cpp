#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/errors.hpp"
#include "config/documents.hpp"

namespace mergebot::config {
namespace {

enum class ByteOrder { little, big };

/// Without a BOM, UTF-16 shows by the zero half of its first character, which in YAML and JSON is ASCII.
std::optional<ByteOrder> utf16_order(std::string_view bytes) {
  if (bytes.size() < 2) return std::nullopt;
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != '\0' && bytes[1] == '\0')) return ByteOrder::little;
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == '\0' && bytes[1] != '\0')) return ByteOrder::big;
  return std::nullopt;
}

void append_utf8(std::string& text, char32_t code) {
  const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  const unsigned lead = trailing == 0 ? 0 : 0xFF80U >> trailing;
  text += static_cast<char>(lead | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
}

/// A lone surrogate comes out as invalid UTF-8, which the caller reports with its line.
std::string from_utf16(std::string_view bytes, ByteOrder order) {
  if (bytes.size() % 2 != 0) throw InputError("the file starts as UTF-16 but is cut short; save it as UTF-8");
  const std::size_t high = order == ByteOrder::little ? 1 : 0;
  const auto unit_at = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + high]) * 256U + static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t code = unit_at(at);
    if ((code & 0xFC00U) == 0xD800 && at + 2 < bytes.size() && (unit_at(at + 2) & 0xFC00U) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit_at(at) & 0x3FFU);
    }
    append_utf8(text, code);
  }
  return text;
}

void check_characters(std::string_view text) {
  int number = 0;
  for (const auto line : split_lines(text)) {
    ++number;
    if (valid_utf8(line) != line) {
      throw InputError(fmt::format("line {}: this is neither UTF-8 nor UTF-16; save the file as UTF-8", number));
    }
    if (std::ranges::any_of(line, [](unsigned char c) { return c < ' ' && c != '\t'; })) {
      throw InputError(fmt::format("line {}: there is a control character; save the file as UTF-8 text", number));
    }
  }
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  if (bytes.size() > max_document_bytes) {
    throw InputError(fmt::format("the file has {} bytes, and the limit is {}", bytes.size(), max_document_bytes));
  }
  const auto order = utf16_order(bytes);
  const auto decoded = order ? from_utf16(bytes, *order) : std::string(bytes);
  constexpr std::string_view bom = "\xEF\xBB\xBF";
  std::string_view text = decoded;
  while (text.starts_with(bom)) text.remove_prefix(bom.size());
  check_characters(text);
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

}  // namespace mergebot::config
