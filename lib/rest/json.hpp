#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.hpp"
#include "base/time.hpp"

/// Reads JSON, and keeps simdjson's large header to one file.
namespace mergebot::rest::json {

constexpr std::size_t max_depth = 64;

class Malformed : public TransientError {
 public:
  explicit Malformed(const std::string& cause)
      : TransientError("the forge's answer is malformed: " + cause), cause_(cause) {}
  [[nodiscard]] const std::string& cause() const { return cause_; }

 private:
  std::string cause_;
};

/// A view into a Document. Null and absent are the same thing, and so is every field of them.
/// Readers throw Malformed for the wrong type; those without a fallback also throw it for null.
class Value {
 public:
  /// `key` names the value in errors, so it must outlive the result.
  [[nodiscard]] Value operator[](std::string_view key) const;

  [[nodiscard]] bool is_null() const { return !element_; }
  [[nodiscard]] bool is_string() const;
  [[nodiscard]] bool is_array() const;

  [[nodiscard]] std::string string() const;
  [[nodiscard]] std::string string_or(std::string_view fallback) const;
  [[nodiscard]] std::int64_t integer() const;
  [[nodiscard]] std::int64_t integer_or(std::int64_t fallback) const;
  /// False for null.
  [[nodiscard]] bool flag() const;
  /// RFC 3339, or seconds since the epoch.
  [[nodiscard]] Instant time() const;
  [[nodiscard]] Instant time_or(Instant fallback) const;
  [[nodiscard]] std::vector<Value> items() const;
  /// As JSON.
  [[nodiscard]] std::string text() const;

  /// Throws Malformed, saying that this value should have been `expected`.
  [[noreturn]] void reject(std::string_view expected) const;

 private:
  friend class Document;
  using Element = std::array<std::byte, 2 * sizeof(void*)>;  // the bits of a simdjson::dom::element

  std::optional<Element> element_;
  std::string_view parent_;
  std::string_view key_;
};

class Document {
 public:
  /// Throws Malformed. Invalid UTF-8 and lone surrogate escapes become U+FFFD.
  explicit Document(std::string_view text);
  Document(Document&&) noexcept;
  Document& operator=(Document&&) noexcept;
  ~Document();

  [[nodiscard]] Value root() const { return root_; }
  [[nodiscard]] Value operator[](std::string_view key) const { return root_[key]; }

 private:
  struct Storage;
  std::unique_ptr<Storage> storage_;
  Value root_;
};

}  // namespace mergebot::rest::json
