#include "core/merge/commit_message.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <set>

#include "core/gate/html_comments.hpp"

namespace mergebot {
namespace {

constexpr std::size_t most_co_authors = 250;
constexpr std::size_t longest_name_or_address = 254;

/// As git can hold it in a header or a trailer, if it can.
std::optional<Person> usable_person(const Person& person) {
  const auto clean = [](std::string_view text) {
    auto line = one_line(text);
    std::erase_if(line, [](char c) { return c == '<' || c == '>'; });
    return std::string(trim(line));
  };
  Person usable{shorten(clean(person.name), longest_name_or_address), clean(person.email)};
  const bool is_address =
      contains(usable.email, "@") && !contains(usable.email, " ") && usable.email.size() <= longest_name_or_address;
  if (usable.name.empty() || !is_address) return std::nullopt;
  return usable;
}

std::optional<Person> co_author_on(const std::string& line) {
  static const RE2 trailer(R"((?i)\s*co-authored-by:([^<>]*)<([^<>]*)>\s*)");
  Person person;
  return RE2::FullMatch(line, trailer, &person.name, &person.email) ? usable_person(person) : std::nullopt;
}

bool is_no_reply_address_of(std::string_view login, std::string_view email) {
  const auto at = email.find("@users.noreply.");
  if (at == std::string_view::npos) return false;
  return equals_ignoring_case(split(email.substr(0, at), "+").back(), login);
}

/// Valid UTF-8 with no control character but tabs, and no space at its end.
std::string printable_line(std::string_view raw) {
  auto line = valid_utf8(raw);
  std::erase_if(line, [](unsigned char c) { return (c < 0x20 && c != '\t') || c == 0x7F; });
  line.erase(line.find_last_not_of(" \t") + 1);
  return line;
}

/// People and tools trust these lines to be the bot's, so a description cannot bring its own.
bool imitates_the_bot(const std::string& line) {
  static const RE2 ours(
      R"((?i)^[^\pL\pN]*(?:(?:pull[\pZ\t-]+request[\pZ\t-]+resolved|approved[\pZ\t-]+by|co-authored-by)[\s*_]*:)"
      R"(|this[\pZ\t]+reverts[\pZ\t]+commit\b))");
  return RE2::PartialMatch(line, ours);
}

/// Git looks for no trailers below a patch divider or a scissors line.
bool ends_message_for_git(const std::string& line) {
  static const RE2 divider(R"(^(?:---(?:\s|$)|# -+ >8 -+))");
  return RE2::PartialMatch(line, divider);
}

struct CleanDescription {
  std::string text;
  std::vector<Person> co_authors;
};

CleanDescription clean_description(std::string_view body) {
  static const RE2 cc_line(R"((?i)^\s*/?cc(?::\s*|\s+)@)");
  static const RE2 stack_heading(R"(^Stack from \[?ghstack\b)");
  static const RE2 stack_entry(R"(^[*-] +(?:(?:__|\*\*)?->(?:__|\*\*)? +|\*\*)?(?:#\d+|\(to be filled\)))");

  const auto visible = without_html_comments(body);
  CleanDescription description;
  Strings lines;
  bool in_stack_list = false;
  for (const auto raw : split_lines(visible)) {
    const auto line = printable_line(raw);
    in_stack_list = RE2::PartialMatch(line, stack_heading) || (in_stack_list && RE2::PartialMatch(line, stack_entry));
    if (const auto person = co_author_on(line)) description.co_authors.push_back(*person);
    if (in_stack_list || imitates_the_bot(line) || RE2::PartialMatch(line, cc_line)) continue;
    if (line.empty() && (lines.empty() || lines.back().empty())) continue;
    lines.push_back(ends_message_for_git(line) ? " " + line : line);
  }
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  description.text = join(lines, "\n");
  return description;
}

Strings co_author_trailers(const SquashSource& source, const std::vector<Person>& from_description) {
  std::vector<Person> people;
  for (const auto& commit : source.commits) {
    if (const auto person = usable_person(commit.author)) people.push_back(*person);
    for (const auto line : split_lines(commit.message)) {
      if (const auto person = co_author_on(printable_line(line))) people.push_back(*person);
    }
  }
  people.insert(people.end(), from_description.begin(), from_description.end());

  std::set<std::string, LessIgnoringCase> credited{source.author.email};
  Strings trailers;
  for (const auto& person : people) {
    if (trailers.size() == most_co_authors) break;
    if (is_no_reply_address_of(source.pull.author, person.email) || !credited.insert(person.email).second) continue;
    trailers.push_back(fmt::format("Co-authored-by: {} <{}>", person.name, person.email));
  }
  return trailers;
}

std::string numbered_title(const Pull& pull) {
  std::string title(trim(one_line(pull.title)));
  const auto number = fmt::format("(#{})", pull.number);
  if (title.ends_with(number)) return title;
  return title.empty() ? number : fmt::format("{} {}", title, number);
}

}  // namespace

CommitMessage squash_message(const SquashSource& source) {
  const auto description = clean_description(source.pull.body);
  Strings record{"Pull Request resolved: " + one_line(source.pull_url)};
  if (!source.approver_urls.empty()) record.push_back("Approved by: " + one_line(join(source.approver_urls, ", ")));

  // The trailers get the last paragraph to themselves, or git would not take it for trailers.
  Strings paragraphs{description.text, join(record, "\n"),
                     join(co_author_trailers(source, description.co_authors), "\n")};
  std::erase(paragraphs, "");
  return {numbered_title(source.pull), join(paragraphs, "\n\n")};
}

std::string without_ci_skips(std::string text) {
  static const RE2 skipping(R"((?i)\[((?:skip|no) ci|ci skip|skip actions|actions skip)\])");
  RE2::GlobalReplace(&text, skipping, R"((\1))");
  return text;
}

Person commit_author(const std::string& login, const Person& account, const std::vector<SquashedCommit>& commits) {
  std::optional<Person> by_name;
  for (const auto& commit : commits) {
    const auto person = usable_person(commit.author);
    if (!person) continue;
    if (equals_ignoring_case(person->email, account.email) || is_no_reply_address_of(login, person->email)) {
      return *person;
    }
    if (!by_name && (equals_ignoring_case(person->name, login) || equals_ignoring_case(person->name, account.name))) {
      by_name = person;
    }
  }
  return by_name ? *by_name : usable_person(account).value_or(Person{login, account.email});
}

}  // namespace mergebot
