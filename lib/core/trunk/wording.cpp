#include "core/trunk/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/markdown.hpp"

namespace mergebot {
namespace {

constexpr std::size_t longest_trunk_report = 50000;
constexpr std::size_t most_failures_of_a_job = 5;
constexpr std::size_t most_jobs_of_a_commit = 15;

std::string commit_and_pull(const TrunkCommit& commit) {
  return commit.pull == 0 ? commit.sha : fmt::format("{} (#{})", commit.sha, commit.pull);
}

std::string blame_for(const Breakage& breakage) {
  const auto& bad = breakage.first_bad;
  if (breakage.has_culprit()) return fmt::format("Broken by {}: {}", commit_and_pull(bad), markdown::code(bad.title));
  if (!breakage.last_good) return fmt::format("First seen red on {}. The cause may be older.", bad.sha);
  auto text = fmt::format("Broken by one of the {} commits after {}, since CI has not told them apart:\n",
                          breakage.suspects(), breakage.last_good->sha);
  if (const auto unnamed = breakage.suspects() - std::ssize(breakage.suspect_commits); unnamed > 0) {
    text += fmt::format("\n1. {} older ones", unnamed);
  }
  for (const auto& suspect : breakage.suspect_commits) {
    text += fmt::format("\n1. {}: {}", commit_and_pull(suspect), markdown::code(suspect.title, 80));
  }
  return text;
}

std::string suspects_in_brief(const Breakage& breakage) {
  if (!breakage.last_good) return fmt::format("first seen on {}", short_sha(breakage.first_bad.sha));
  if (breakage.suspect_commits.size() > most_jobs_of_a_commit) {
    return fmt::format("broken by one of {} commits up to {}", breakage.suspects(), short_sha(breakage.first_bad.sha));
  }
  auto names = mapped(breakage.suspect_commits, [](const TrunkCommit& suspect) {
    return suspect.pull == 0 ? short_sha(suspect.sha) : fmt::format("#{}", suspect.pull);
  });
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return "broken by " + join(names, " or ");
}

std::string red_job_list(const std::vector<Breakage>& breakages) {
  std::string list;
  const auto shown = std::min(breakages.size(), most_jobs_of_a_commit);
  for (std::size_t i = 0; i < shown; ++i) {
    const auto& result = breakages[i].first;
    list += "- " + markdown::link(markdown::code(result.check.name), shorten(result.check.url, 500));
    const auto line = breakages[i].line();
    if (!line.empty()) list += ": " + markdown::code(line);
    if (auto others = breakages[i].failures; others.size() > 1) {
      std::erase_if(others, [&](const std::string& failure) { return contains(line, failure); });
      if (!others.empty()) list += "\n  - " + markdown::code_list(others, most_failures_of_a_job);
    }
    list += '\n';
  }
  if (shown < breakages.size()) list += fmt::format("- and {} more\n", breakages.size() - shown);
  return list;
}

}  // namespace

std::string red_trunk_title(std::string_view branch) {
  return fmt::format("CI is red on {}", shorten(one_line(branch), 200));
}

std::string red_trunk_report(std::string_view branch, const std::vector<Breakage>& red) {
  std::map<std::pair<std::int64_t, std::int64_t>, std::vector<Breakage>> by_cause;
  for (const auto& breakage : red) by_cause[{breakage.first_bad.position, breakage.suspects()}].push_back(breakage);
  std::set<std::string> jobs;
  for (const auto& breakage : red) jobs.insert(breakage.job());
  auto report =
      fmt::format("{} is red in {} {}.\n", markdown::code(branch), jobs.size(), jobs.size() == 1 ? "job" : "jobs");
  auto left = red.size();
  for (const auto& [cause, breakages] : by_cause) {
    const auto section = fmt::format("\n{}\n\n{}", blame_for(breakages.front()), red_job_list(breakages));
    if (report.size() + section.size() > longest_trunk_report) break;
    report += section;
    left -= breakages.size();
  }
  if (left > 0) report += fmt::format("\nThere is no room for the other {}.\n", left);
  return report + "\nThis issue is kept up to date, and closes when these jobs pass again.";
}

std::string red_trunk_notice(std::string_view branch, const std::vector<Breakage>& red) {
  constexpr std::size_t most_named = 3;
  Strings parts;
  for (const auto& breakage : red) {
    if (parts.size() == most_named) break;
    const auto line = breakage.line();
    parts.push_back(fmt::format("{}, {}{}{}", shorten(one_line(breakage.job()), 200), suspects_in_brief(breakage),
                                line.empty() ? "" : ": ", shorten(line, 300)));
  }
  if (red.size() > most_named) parts.push_back(fmt::format("and {} more", red.size() - most_named));
  return fmt::format("{} is red. {}", one_line(branch), join(parts, "; "));
}

std::string green_trunk_note(std::string_view branch, const std::vector<Breakage>& fixed) {
  std::map<std::int64_t, std::string> fixes;
  for (const auto& breakage : fixed) {
    if (breakage.fixed_by) fixes[breakage.fixed_by->position] = commit_and_pull(*breakage.fixed_by);
  }
  Strings commits;
  for (const auto& [position, text] : fixes) {
    if (commits.size() < most_jobs_of_a_commit) commits.push_back(text);
  }
  return fmt::format("**{} is no longer red.**{} The last report follows.", markdown::code(branch),
                     commits.empty() ? "" : fmt::format(" Fixed by {}.", join(commits, ", ")));
}

std::string revert_suggestion(std::string_view branch, const std::vector<Breakage>& broken, std::string_view handle) {
  const auto& sha = broken.front().first_bad.sha;
  // The reason holds nobody else's text, so the command is safe to copy.
  const auto command =
      fmt::format("@{} revert -m \"CI on the default branch fails since {}\" -c nosignal", handle, short_sha(sha));
  return fmt::format(
      "This PR seems to have broken {}. What follows fails on {} and did not before this PR:\n\n{}\n"
      "If no fix is at hand, take it out with this command, and the class that fits:\n\n{}",
      markdown::code(branch), sha, red_job_list(broken), markdown::code_block(command));
}

std::string automatic_revert_reason(const Breakage& breakage) {
  return fmt::format("{} passed on the parent of {} and failed twice on it in the same way: {}",
                     shorten(one_line(breakage.job()), 300), short_sha(breakage.first_bad.sha),
                     shorten(one_line(breakage.line()), 300));
}

}  // namespace mergebot
