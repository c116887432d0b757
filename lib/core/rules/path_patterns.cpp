#include "core/rules/path_patterns.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <optional>

namespace mergebot {
namespace {

/// With more patterns than this, searching for each one's fixed part is slower than matching them all at once.
constexpr std::size_t most_fixed_parts = 8;

std::string path_expression(std::string_view pattern) {
  if (pattern.starts_with('/')) pattern.remove_prefix(1);
  const std::string_view ending = pattern.ends_with('/') ? "" : "(?:/|$)";
  std::string expression;
  while (!pattern.empty()) {
    std::size_t length = 1;
    if (pattern.front() == '*') {
      length = std::min(pattern.find_first_not_of('*'), pattern.size());
      expression += length == 1 ? "[^/]*" : ".*";
    } else if (pattern.front() == '?') {
      expression += R"([^/\x80-\xBF][\x80-\xBF]*)";  // one UTF-8 character
    } else {
      length = std::min(pattern.find_first_of("*?"), pattern.size());
      expression += RE2::QuoteMeta({pattern.data(), length});
    }
    pattern.remove_prefix(length);
  }
  return expression.append(ending);
}

void compile_paths(const Strings& expressions, std::optional<RE2>& compiled) {
  if (expressions.empty()) return;
  RE2::Options options;
  options.set_encoding(RE2::Options::EncodingLatin1);  // git's paths are bytes, and may hold line breaks
  options.set_dot_nl(true);
  options.set_log_errors(false);
  options.set_max_mem(64 << 20);
  compiled.emplace("^(?:" + join(expressions, "|") + ")", options);
}

/// The longest stretch without a wildcard, which every covered path holds.
std::string_view fixed_part_of(std::string_view pattern) {
  if (pattern.starts_with('/')) pattern.remove_prefix(1);
  std::string_view longest;
  for (const auto stretch : split(pattern, "*")) {
    for (const auto part : split(stretch, "?")) {
      if (part.size() > longest.size()) longest = part;
    }
  }
  return longest;
}

bool path_matches(const std::optional<RE2>& compiled, std::string_view path) {
  return compiled && RE2::PartialMatch({path.data(), path.size()}, *compiled);
}

}  // namespace

struct PathPatterns::Compiled {
  std::optional<RE2> included;
  std::optional<RE2> excluded;
  Strings fixed_parts;  // a path that holds none is not covered
};

PathPatterns::PathPatterns(const Strings& patterns) {
  auto compiled = std::make_shared<Compiled>();
  Strings included;
  Strings excluded;
  for (const std::string_view pattern : patterns) {
    const bool excludes = pattern.starts_with('-');
    (excludes ? excluded : included).push_back(path_expression(pattern.substr(excludes ? 1 : 0)));
    if (!excludes) compiled->fixed_parts.emplace_back(fixed_part_of(pattern));
  }
  if (included.size() > most_fixed_parts) compiled->fixed_parts = {""};
  compile_paths(excluded, compiled->excluded);
  // Exclusions too large to compile must not leave the rest covering more than was meant.
  if (!compiled->excluded || compiled->excluded->ok()) compile_paths(included, compiled->included);
  compiled_ = std::move(compiled);
}

bool PathPatterns::covers(std::string_view path) const {
  return std::ranges::any_of(compiled_->fixed_parts, [&](const std::string& part) { return contains(path, part); }) &&
         path_matches(compiled_->included, path) && !path_matches(compiled_->excluded, path);
}

bool PathPatterns::covers_all(const Strings& paths) const {
  return std::ranges::all_of(paths, [this](const std::string& path) { return covers(path); });
}

bool PathPatterns::covers_any(const Strings& paths) const {
  return std::ranges::any_of(paths, [this](const std::string& path) { return covers(path); });
}

std::size_t PathPatterns::count_uncovered(const Strings& paths) const {
  return static_cast<std::size_t>(
      std::ranges::count_if(paths, [this](const std::string& path) { return !covers(path); }));
}

std::vector<std::string_view> PathPatterns::uncovered(const Strings& paths) const {
  std::vector<std::string_view> left;
  for (const auto& path : paths) {
    if (!covers(path)) left.emplace_back(path);
  }
  return left;
}

}  // namespace mergebot
