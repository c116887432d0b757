#include "core/cherry_pick/cherry_pick.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/markdown.hpp"
#include "core/merge/commit_text.hpp"

namespace mergebot::pick_text {
namespace {

constexpr std::size_t longest_pick_title = 230;
constexpr std::size_t longest_branch_in_title = 60;
constexpr std::size_t longest_problem = 2000;

/// A lone reference or address stays a link. Anything else is only text.
std::string shown_problem(const std::string& fixes) {
  static const RE2 reference(R"((?:[\w.-]+/[\w.-]+)?#\d+)");
  auto line = inert_line(fixes, longest_problem);
  if (RE2::FullMatch(line, reference)) return line;
  const auto text = markdown::code(line, 2 * longest_problem);
  return contains(line, " ") ? text : markdown::link(text, line);
}

}  // namespace

std::optional<std::string> missing_fixes(const CherryPickCommand& command) {
  const bool needed = includes({"regression", "critical", "fixnewfeature"}, command.classification);
  if (!needed || !trim(command.fixes.value_or("")).empty()) return std::nullopt;
  return fmt::format("The class {} needs `--fixes`. Add it, with a link to the problem or a description of it.",
                     markdown::code(command.classification));
}

std::string commit_message(std::string_view original, const Sha& picked) {
  const auto message = trim(original);
  // A blank line would hide the trailers, and the co-authors in them, from git.
  const bool has_trailers = !split_off_trailers(parse_commit_message(message).body).trailers.empty();
  return without_ci_skips(
      fmt::format("{}{}(cherry picked from commit {})\n", message, has_trailers ? "\n" : "\n\n", picked));
}

std::string branch_name(int pull, std::string_view onto) {
  return fmt::format("cherry-pick-{}-onto-{}", pull, replace_all(onto, "/", "-"));
}

std::string title(const Pull& pull, std::string_view onto) {
  static const RE2 conventional(R"((\w{1,20}(?:\([^()]{1,60}\))?!?: )(.+))");
  std::string kind;
  std::string summary;
  if (!RE2::FullMatch(std::string(trim(one_line(pull.title))), conventional, &kind, &summary)) {
    return inert_line(fmt::format("[{}] {}", onto, pull.title), longest_pick_title);
  }
  // A conventional title has to begin with its type.
  const auto branch = shorten(onto, longest_branch_in_title);
  return without_ci_skips(
      fmt::format("{}{} [{}]", kind, inert_line(summary, longest_pick_title - kind.size() - branch.size()), branch));
}

std::string description(const CherryPickCommand& command, const Pull& pull, const LandedChange& change,
                        std::string_view requester, std::string_view link) {
  auto text = fmt::format("Carries #{}, by @{}, to {}.\n\n- Asked for by {}\n- Class: {}\n", pull.number, pull.author,
                          markdown::code(command.onto), markdown::link(markdown::code(requester), link),
                          markdown::code(command.classification));
  if (command.fixes) text += fmt::format("- Problem: {}\n", shown_problem(*command.fixes));
  for (const auto& commit : change.commits) text += fmt::format("\n(cherry picked from commit {})", commit);
  return text;
}

std::string by_hand(int pull, std::string_view onto, const LandedChange& change) {
  return "To pick it by hand, run this, resolve any conflicts, and open a PR:\n\n" +
         steps_by_hand(onto, branch_name(pull, onto), {"git cherry-pick -x " + change.git_arguments()});
}

}  // namespace mergebot::pick_text
