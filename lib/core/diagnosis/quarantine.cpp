#include "core/diagnosis/quarantine.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/wildcard.hpp"

namespace mergebot {
namespace {

constexpr std::string_view disabled_prefix = "DISABLED ";

/// The test's name without its parameters, and the name of each test that it is a subtest of.
std::vector<std::string_view> stems_of_test(std::string_view test) {
  std::vector<std::string_view> stems{test};
  for (const std::string_view opening : {"[", " (", "(", " with data set "}) {
    const auto at = test.find(opening);
    const bool closes = test.ends_with(']') || test.ends_with(')') || opening.size() > 2;
    if (at != std::string_view::npos && at > 0 && closes) stems.push_back(test.substr(0, at));
  }
  static const RE2 subtest(R"(((?:\S+: )?(?:Test\w*|[\w/]+\.\w+))/[^\s:]+)");
  re2::StringPiece parent;
  if (RE2::FullMatch({test.data(), test.size()}, subtest, &parent)) {
    for (auto slash = parent.size(); slash != std::string_view::npos; slash = test.find('/', slash + 1)) {
      stems.push_back(test.substr(0, slash));
    }
  }
  return stems;
}

bool names_last_parts(std::string_view name, std::string_view test) {
  // A parameter may hold the same marks as stand between the parts.
  const auto parts =
      test.substr(0, test.ends_with(']') || test.ends_with(')') ? test.find_first_of("[(", 1) : test.size());
  const bool name_has_file = contains(name, ":") || contains(name, " > ");
  for (std::size_t at = 0; at <= parts.size(); ++at) {
    const auto before = parts.substr(0, at);
    const bool starts_part = at == 0 || before.ends_with("::") || before.ends_with(": ") || before.ends_with(" > ") ||
                             before.ends_with(" › ") || before.ends_with('.') || before.ends_with('#') ||
                             before.ends_with("] ") || (name_has_file && before.ends_with('/'));
    if (starts_part && matches_wildcard(name, test.substr(at))) return true;
  }
  return false;
}

/// unittest's "test_a (shop.Cart)" is pytest's "Cart::test_a" and JUnit's "Cart.test_a".
Strings spellings_of_test(std::string_view name) {
  static const RE2 with_class(R"((\w+) \((?:\w+\.)*?([A-Z]\w*)(?:\.\w+)?\))");
  Strings spellings{std::string(name)};
  std::string method;
  std::string owner;
  if (RE2::FullMatch(spellings.front(), with_class, &method, &owner)) {
    spellings.insert(spellings.end(), {owner + "::" + method, owner + "." + method, method + " (*." + owner + ")",
                                       method + " (*." + owner + "." + method + ")"});
  }
  return spellings;
}

}  // namespace

std::optional<std::string> test_called_disabled(const Issue& issue) {
  const auto title = trim(issue.title);
  if (!issue.open || issue.is_pull || !title.starts_with(disabled_prefix)) return std::nullopt;
  auto test = trim(title.substr(disabled_prefix.size()));
  if (test.size() > 2 && test.starts_with('`') && test.ends_with('`')) test = test.substr(1, test.size() - 2);
  return std::string(test);
}

std::string disabling_title(std::string_view test) {
  // Forges cut a title at 255 characters.
  constexpr std::size_t longest_name = 240;
  const auto name =
      test.size() <= longest_name ? std::string(test) : replace_all(shorten(test, longest_name), "…", "*");
  return fmt::format("{}{}", disabled_prefix, name);
}

bool names_test(std::string_view name, std::string_view test) {
  const auto stems = stems_of_test(test);
  return std::ranges::any_of(spellings_of_test(name), [&](const std::string& spelling) {
    return std::ranges::any_of(stems, [&](std::string_view stem) { return names_last_parts(spelling, stem); });
  });
}

const QuarantineMark* quarantine_mark_of(std::string_view test, const std::vector<QuarantineMark>& marks) {
  const auto found =
      std::ranges::find_if(marks, [&](const QuarantineMark& mark) { return names_test(mark.test, test); });
  return found == marks.end() ? nullptr : &*found;
}

std::vector<QuarantineMark> marks_covering(const JobFailures& failures, const std::vector<QuarantineMark>& marks) {
  if (!failures.only_tests || failures.incomplete) return {};
  std::vector<QuarantineMark> used;
  for (const auto& test : failures.tests) {
    // A Go test fails with its subtests, which are judged themselves.
    const auto is_subtest = [parent = test + "/"](const std::string& other) { return other.starts_with(parent); };
    const auto* mark = quarantine_mark_of(test, marks);
    if (mark == nullptr && std::ranges::none_of(failures.tests, is_subtest)) return {};
    if (mark != nullptr && std::ranges::find(used, *mark) == used.end()) used.push_back(*mark);
  }
  return used;
}

std::vector<int> issues_said_fixed(std::string_view text) {
  static const RE2 claim(
      R"((?i)\b(?:fix(?:e[sd]|ing)?|close[sd]?|resolve[sd]?)\W{0,4}?((?:[\s,&]*(?:and )?\S*(?:#|/issues/)\d+)+))");
  static const RE2 number(R"((?:#|/issues/)(\d{1,9}))");
  std::vector<int> issues;
  re2::StringPiece rest(text.data(), text.size());
  for (re2::StringPiece list; RE2::FindAndConsume(&rest, claim, &list);) {
    for (int issue = 0; RE2::FindAndConsume(&list, number, &issue);) issues.push_back(issue);
  }
  return issues;
}

const QuarantineMark* mark_said_fixed(const JobFailures& failures, const std::vector<QuarantineMark>& marks,
                                      const std::vector<int>& fixes) {
  const auto found = std::ranges::find_if(marks, [&](const QuarantineMark& mark) {
    return mark.issue != 0 && std::ranges::count(fixes, mark.issue) > 0 &&
           std::ranges::any_of(failures.tests, [&](const std::string& test) { return names_test(mark.test, test); });
  });
  return found == marks.end() ? nullptr : &*found;
}

}  // namespace mergebot
