#include "core/rules/code_owners.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "core/rules/expression_index.hpp"

namespace mergebot {
namespace {

struct OwnersLine {
  std::string expression;
  bool negated = false;
  Strings owners;
};

/// The words before any comment, with their backslashes still in.
Strings words_of_owners_line(std::string_view line, OwnersDialect dialect) {
  Strings words(1);
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    if (letter == '#' && (words.back().empty() || dialect == OwnersDialect::gitea)) break;
    if (letter != ' ' && letter != '\t') {
      words.back() += letter;
      if (letter == '\\' && ++at < line.size()) words.back() += line[at];
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

/// One part of a path. Nothing for a range in brackets.
std::optional<std::string> glob_part_expression(std::string_view part) {
  std::string expression;
  for (std::size_t at = 0; at < part.size(); ++at) {
    if (part[at] == '[') return std::nullopt;
    if (part[at] == '*') {
      expression += "[^/]*";
    } else if (part[at] == '?') {
      expression += "[^/]";
    } else {
      if (part[at] == '\\' && at + 1 < part.size()) ++at;
      expression += RE2::QuoteMeta({&part[at], 1});
    }
  }
  return expression;
}

std::optional<std::string> glob_expression(std::string_view glob) {
  if (glob.starts_with('!') || glob.starts_with("\\#") || glob == "/") return std::nullopt;
  const bool only_directories = glob.ends_with('/');
  if (only_directories) glob.remove_suffix(1);
  const bool from_the_root = contains(glob, "/");
  if (glob.starts_with('/')) glob.remove_prefix(1);

  std::string expression = from_the_root ? "^" : "(?:^|/)";
  const auto parts = split(glob, "/");
  for (const auto& part : parts) {
    const bool last = &part == &parts.back();
    const auto matched =
        part == "**" ? std::optional<std::string>(last ? ".+" : "(?:.*/)?") : glob_part_expression(part);
    if (!matched) return std::nullopt;
    expression += *matched;
    if (!last && part != "**") expression += '/';
  }
  if (only_directories) return expression + "/";
  // Unlike in gitignore, `docs/*` stops at the files of that directory.
  return expression + (from_the_root && parts.back() == "*" ? "$" : "(?:/|$)");
}

std::optional<OwnersLine> github_owners_line(const Strings& words) {
  static const RE2 owner(R"(@([\w.-]+(?:/[\w.-]+|\[bot\])?)|([^@/]+@[^@/]+))");
  auto expression = glob_expression(words.front());
  if (!expression) return std::nullopt;
  OwnersLine line{.expression = *std::move(expression)};
  for (std::size_t i = 1; i < words.size(); ++i) {
    std::string name;
    std::string email;
    if (!RE2::FullMatch(words[i], owner, &name, &email)) return std::nullopt;
    line.owners.push_back(name + email);
  }
  return line;
}

std::optional<OwnersLine> gitea_owners_line(const Strings& words) {
  static const RE2 escape(R"(\\(.))");
  if (words.size() < 2) return std::nullopt;
  auto pattern = words.front();
  RE2::GlobalReplace(&pattern, escape, R"(\1)");
  OwnersLine line{.negated = pattern.starts_with('!')};
  if (line.negated) pattern.erase(0, 1);
  if (pattern.starts_with('/')) pattern.erase(0, 1);
  line.expression = fmt::format("^{}$", pattern);
  for (std::size_t i = 1; i < words.size(); ++i)
    line.owners.push_back(words[i].substr(words[i].starts_with('@') ? 1 : 0));
  return line;
}

/// The lines of one file, ready to be asked about many paths.
class OwnersFile {
 public:
  OwnersFile(const std::vector<Strings>& lines, OwnersDialect dialect) : dialect_(dialect) {
    for (const auto& words : lines) {
      auto line = dialect == OwnersDialect::github ? github_owners_line(words) : gitea_owners_line(words);
      if (!line || !index_.add(line->expression)) continue;
      if (line->negated) negated_.push_back(static_cast<int>(lines_.size()));
      lines_.push_back(*std::move(line));
    }
    index_.seal();
  }

  /// The matching lines that decide who owns it, in order.
  [[nodiscard]] std::vector<int> lines_for(std::string_view path) const {
    return index_.last_matches(path, dialect_ == OwnersDialect::github ? 1 : lines_.size());
  }

  [[nodiscard]] Strings owners_under(const std::vector<int>& matching) const {
    if (dialect_ == OwnersDialect::github) return matching.empty() ? Strings{} : lines_[matching.front()].owners;
    std::vector<int> applying;
    std::ranges::set_symmetric_difference(matching, negated_, std::back_inserter(applying));
    std::set<std::string, LessIgnoringCase> owners;
    for (const int line : applying) owners.insert(lines_[line].owners.begin(), lines_[line].owners.end());
    return {owners.begin(), owners.end()};
  }

 private:
  OwnersDialect dialect_;
  ExpressionIndex index_;
  std::vector<OwnersLine> lines_;
  std::vector<int> negated_;
};

}  // namespace

Strings owners_files(OwnersDialect dialect) {
  if (dialect == OwnersDialect::github) return {".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"};
  return {"CODEOWNERS", "docs/CODEOWNERS", ".gitea/CODEOWNERS", ".forgejo/CODEOWNERS"};
}

Ownership owners_of(const Strings& paths, std::string_view text, OwnersDialect dialect) {
  if (text.find('\0') != std::string_view::npos) return {.error = "it is not saved as UTF-8"};
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  const auto valid = valid_utf8(text);
  std::vector<Strings> lines;
  for (const auto line : split_lines(valid)) {
    if (auto words = words_of_owners_line(line, dialect); !words.empty()) lines.push_back(std::move(words));
  }
  if (lines.size() > most_lines_of_owners)
    return {.error = fmt::format("it has more than {} patterns", most_lines_of_owners)};

  const OwnersFile file(lines, dialect);
  std::map<std::vector<int>, Strings> by_lines;
  for (const auto& path : paths) by_lines[file.lines_for(path)].push_back(path);
  std::map<Strings, Strings> by_owners;
  for (const auto& [matching, owned] : by_lines) {
    auto& group = by_owners[file.owners_under(matching)];
    group.insert(group.end(), owned.begin(), owned.end());
  }
  Ownership ownership{.needs_write_access = dialect == OwnersDialect::github};
  for (auto& [owners, owned] : by_owners) {
    if (!owners.empty()) ownership.groups.push_back({owners, std::move(owned)});
  }
  return ownership;
}

}  // namespace mergebot
