#include "core/diagnosis/ci_comment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/markdown.hpp"

namespace mergebot {
namespace {

// With 15 KB of lost signal, these stay under GitHub's 65,536 characters.
constexpr std::size_t room_for_failures = 34000;
constexpr std::size_t room_for_verdict = 7000;
constexpr std::size_t room_for_links = 4000;

struct CommentSection {
  FailureClass failure_class;
  std::string_view heading;
};
constexpr std::array<CommentSection, 6> comment_sections{{{FailureClass::new_failure, "NEW FAILURE"},
                                                          {FailureClass::undiagnosed, "Not judged yet"},
                                                          {FailureClass::flaky, "FLAKY"},
                                                          {FailureClass::broken_trunk, "BROKEN TRUNK"},
                                                          {FailureClass::quarantined, "QUARANTINED"},
                                                          {FailureClass::unstable, "UNSTABLE"}}};

std::string failure_entry(const Check& check) {
  auto text = "- " + markdown::link(markdown::code(check.name), check.url);
  if (check.outcome != Outcome::failure) text += fmt::format(" ({})", replace_all(name_of(check.outcome), "_", " "));
  if (!check.failure_line.empty()) text += "\n  - " + markdown::code(check.failure_line);
  if (!check.evidence.empty()) text += "\n  - " + check.evidence;
  return text + "\n";
}

std::string failure_entries(std::vector<const Check*> checks, std::size_t room) {
  std::ranges::stable_partition(checks, [](const Check* check) { return !check->failure_line.empty(); });
  std::string text;
  for (std::size_t i = 0; i < checks.size(); ++i) {
    const auto entry = failure_entry(*checks[i]);
    if (text.size() + entry.size() > room) return text + fmt::format("- and {} more\n", checks.size() - i);
    text += entry;
  }
  return text;
}

std::string rebase_hint(const CiOverview& overview, const Settings& settings, std::string_view handle) {
  if (const auto& stable = settings.trunk.stable_branch) {
    return fmt::format("To test on a green commit, rebase onto {}: `@{} rebase -s`.\n\n", markdown::code(*stable),
                       handle);
  }
  return fmt::format("Once {} is mended, rebase onto it: `@{} rebase`.\n\n", markdown::code(overview.target), handle);
}

std::string failure_sections(const CiOverview& overview, const Settings& settings, std::string_view handle) {
  std::vector<std::pair<CommentSection, std::vector<const Check*>>> filled;
  for (const auto& section : comment_sections) {
    std::vector<const Check*> checks;
    for (const auto& check : overview.checks) {
      if (failed(check) && check.failure_class.value_or(FailureClass::new_failure) == section.failure_class) {
        checks.push_back(&check);
      }
    }
    if (!checks.empty()) filled.emplace_back(section, std::move(checks));
  }
  std::string text;
  auto sections_left = filled.size();
  for (const auto& [section, checks] : filled) {
    text += fmt::format("\n#### {} ({})\n\n", section.heading, checks.size());
    if (section.failure_class == FailureClass::broken_trunk) text += rebase_hint(overview, settings, handle);
    text += failure_entries(checks, (room_for_failures - std::min(text.size(), room_for_failures)) / sections_left--);
  }
  return text;
}

/// Failed and pending checks have their own places in the comment.
std::string other_blockers(const CiOverview& overview, std::string_view handle) {
  auto blockers = overview.verdict.blockers;
  const bool stopped_by_checks =
      std::erase_if(blockers, [](const Blocker& each) { return each.kind == BlockerKind::check_failed; }) > 0;
  std::erase_if(blockers, [](const Blocker& each) { return each.kind == BlockerKind::check_pending; });
  const bool has_new_failure = std::ranges::any_of(overview.checks, [](const Check& check) {
    return failed(check) && check.failure_class.value_or(FailureClass::new_failure) == FailureClass::new_failure;
  });
  std::string text;
  if (stopped_by_checks && !has_new_failure) {
    text += fmt::format(
        "\nFailed checks stop the merge, though none below is shown to be this PR's doing. "
        "`@{} status` says why.\n",
        handle);
  }
  if (blockers.empty()) return text;
  const auto listed = describe_blockers(blockers, handle);
  return text + (listed.size() <= room_for_verdict
                     ? fmt::format("\n{}\n", trim(listed))
                     : fmt::format("\n`@{} status` lists what else stands in the way.\n", handle));
}

std::string own_links(const CiSettings& settings, int pull) {
  std::string text;
  for (const auto& [title, url] : settings.links) {
    auto label = one_line(title);
    for (const std::string special : {"\\", "[", "]", "<", "`"})
      label = replace_all(label, special, fmt::format("\\{}", special));
    const auto link = markdown::link(label, replace_all(url, "{pr}", std::to_string(pull)));
    if (text.size() + link.size() <= room_for_links) text += (text.empty() ? "\n" : " · ") + link;
  }
  return text.empty() ? text : text + "\n";
}

}  // namespace

std::string_view verdict_title(const Verdict& verdict) {
  switch (verdict.readiness()) {
    case Readiness::ready: return verdict.skipped.empty() ? "Ready to merge" : "Merging with checks skipped";
    case Readiness::waiting: return "Waiting";
    case Readiness::blocked: break;
  }
  return "Blocked";
}

std::string ci_comment(const CiOverview& overview, const Settings& settings, std::string_view handle) {
  const auto& checks = overview.checks;
  const auto pending = std::ranges::count_if(checks, [&](const Check& check) {
    const auto is_its_pending_job = [&](const Check& job) {
      return job.kind == CheckKind::job && job.run_id == check.run_id && job.outcome == Outcome::pending;
    };
    if (passed(check) || failed(check)) return false;
    return check.kind != CheckKind::workflow || std::ranges::none_of(checks, is_its_pending_job);
  });
  auto text = fmt::format("{}\n### {}\n\nCommit {}", ci_comment_marker, verdict_title(overview.verdict),
                          short_sha(overview.head));
  if (!overview.merge_base.empty()) text += fmt::format(", with merge base {}", short_sha(overview.merge_base));
  text += fmt::format(": {} failed, {} pending, {} passed.\n", std::ranges::count_if(checks, failed), pending,
                      std::ranges::count_if(checks, passed));
  text += own_links(settings.ci, overview.pull);
  text += other_blockers(overview, handle);
  text += failure_sections(overview, settings, handle);
  if (!overview.lost_signal.empty()) text += fmt::format("\n#### NO SIGNAL\n\n{}\n", trim(overview.lost_signal));
  return std::string(trim(text));
}

}  // namespace mergebot
