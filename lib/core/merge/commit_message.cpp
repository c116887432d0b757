#include "core/merge/commit_message.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

#include "core/gate/html_comments.hpp"
#include "core/merge/message_template.hpp"
#include "core/model/effect.hpp"

namespace mergebot {
namespace {

constexpr std::size_t most_trailers_of_a_kind = 250;
constexpr std::size_t longest_listed_message = 4000;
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

constexpr std::string_view co_author_key = "Co-authored-by";
constexpr std::string_view sign_off_key = "Signed-off-by";

std::optional<Person> person_in_trailer(std::string_view key, const std::string& line) {
  static const RE2 trailer(R"(\s*([\w-]+):([^<>]*)<([^<>]*)>\s*)");
  std::string found;
  Person person;
  const bool fits = RE2::FullMatch(line, trailer, &found, &person.name, &person.email);
  return fits && equals_ignoring_case(found, key) ? usable_person(person) : std::nullopt;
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

/// Printable lines that hide nothing after them from git, with no blank line at an end or after another.
std::string tidy_text(std::string_view text) {
  Strings lines;
  for (const auto raw : split_lines(text)) {
    const auto line = printable_line(raw);
    if (line.empty() && (lines.empty() || lines.back().empty())) continue;
    lines.push_back(ends_message_for_git(line) ? " " + line : line);
  }
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  return join(lines, "\n");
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
    if (const auto person = person_in_trailer(co_author_key, line)) description.co_authors.push_back(*person);
    if (in_stack_list || imitates_the_bot(line) || RE2::PartialMatch(line, cc_line)) continue;
    lines.push_back(line);
  }
  description.text = tidy_text(join(lines, "\n"));
  return description;
}

void add_people_in_trailers(std::vector<Person>& people, std::string_view key, const std::string& message) {
  for (const auto line : split_lines(message)) {
    if (const auto person = person_in_trailer(key, printable_line(line))) people.push_back(*person);
  }
}

Strings trailers_for(std::string_view key, const std::vector<Person>& people) {
  std::set<std::string, LessIgnoringCase> named;
  Strings trailers;
  for (const auto& person : people) {
    if (trailers.size() == most_trailers_of_a_kind) break;
    if (named.insert(person.email).second)
      trailers.push_back(fmt::format("{}: {} <{}>", key, person.name, person.email));
  }
  return trailers;
}

/// A sign-off is a person's statement about a commit, so none is taken from the description.
Strings people_trailers(const SquashSource& source, const std::vector<Person>& described_co_authors) {
  std::vector<Person> co_authors;
  std::vector<Person> signers;
  for (const auto& commit : source.commits) {
    if (const auto person = usable_person(commit.author)) co_authors.push_back(*person);
    add_people_in_trailers(co_authors, co_author_key, commit.message);
    add_people_in_trailers(signers, sign_off_key, commit.message);
  }
  co_authors.insert(co_authors.end(), described_co_authors.begin(), described_co_authors.end());
  std::erase_if(co_authors, [&](const Person& person) {
    return equals_ignoring_case(person.email, source.author.email) ||
           is_no_reply_address_of(source.pull.author, person.email);
  });
  auto trailers = trailers_for(co_author_key, co_authors);
  std::ranges::move(trailers_for(sign_off_key, signers), std::back_inserter(trailers));
  return trailers;
}

std::string numbered_title(std::string_view text, int pull) {
  auto title = tidy_text(trim(one_line(text)));
  const auto number = fmt::format("(#{})", pull);
  if (title.ends_with(number)) return title;
  return title.empty() ? number : fmt::format("{} {}", title, number);
}

std::string templated_body(const SquashSource& source, const std::string& description) {
  const auto& pull = source.pull;
  const auto harmless = [](std::string_view text) {
    return clean_description(shorten(text, longest_listed_message)).text;
  };
  MessageValues values{.number = pull.number,
                       .title = harmless(one_line(pull.title)),
                       .description = description,
                       .url = source.pull_url,
                       .author = pull.author,
                       .branch = harmless(pull.head_branch),
                       .base = pull.base,
                       .approvers = source.approvers};
  for (const auto& label : pull.labels) {
    if (label != merging_label) values.labels.push_back(harmless(label));
  }
  for (const auto& commit : source.commits) {
    const auto message = parse_commit_message(commit.message);
    values.commits.push_back({harmless(message.title), harmless(message.body)});
  }
  return tidy_text(fill_message_template(*source.body_template, values));
}

/// The title of the PR counts if somebody has changed it, or if no one commit speaks for all.
CommitMessage proposed_message(const ProposedCommits& proposed, const Pull& pull) {
  if (proposed.commits.size() == 1) {
    auto message = parse_commit_message(proposed.commits.front().message);
    if (pull.title != proposed.pull_title) message.title = pull.title;
    return message;
  }
  CommitMessage message{.title = pull.title};
  for (const auto& commit : proposed.commits) message.body.append(commit.message).append("\n\n");
  return message;
}

std::string record_of_landing(const SquashSource& source) {
  auto record = std::string(pull_record_prefix) + one_line(source.pull_url);
  const auto& profiles = source.approver_urls;
  return profiles.empty() ? record : fmt::format("{}\nApproved by: {}", record, one_line(join(profiles, ", ")));
}

}  // namespace

CommitMessage squash_message(const SquashSource& source) {
  const auto description = clean_description(source.pull.body);
  auto title = source.pull.title;
  TrailedBody body{.text = description.text};
  if (source.proposed) {
    const auto kept = proposed_message(*source.proposed, source.pull);
    title = kept.title;
    body = split_off_trailers(tidy_text(kept.body));
  } else if (source.body_template) {
    body.text = templated_body(source, description.text);
  }
  for (auto& trailer : people_trailers(source, description.co_authors)) {
    if (!includes_ignoring_case(body.trailers, trailer)) body.trailers.push_back(std::move(trailer));
  }
  // The trailers get the last paragraph to themselves, or git would not take it for trailers.
  Strings paragraphs{body.text, record_of_landing(source), join(body.trailers, "\n")};
  std::erase(paragraphs, "");
  return {without_ci_skips(numbered_title(title, source.pull.number)), without_ci_skips(join(paragraphs, "\n\n"))};
}

MergeMethod method_that_starts_ci(MergeMethod wanted, const std::vector<SquashedCommit>& commits) {
  const bool copies_a_skip =
      wanted == MergeMethod::rebase && std::ranges::any_of(commits, skips_ci, &SquashedCommit::message);
  return copies_a_skip ? MergeMethod::squash : wanted;
}

bool needs_own_message(MergeMethod method, const Pull& pull) {
  return method == MergeMethod::squash ||
         (method == MergeMethod::merge && (skips_ci(pull.title) || skips_ci(pull.body)));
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
