#include "core/gate/gate.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "base/markdown.hpp"
#include "base/wildcard.hpp"
#include "core/gate/html_comments.hpp"
#include "core/gate/label_requirements.hpp"
#include "core/gate/policy_files.hpp"
#include "core/gate/wording.hpp"
#include "core/rules/standing.hpp"

namespace mergebot {
namespace {

constexpr std::size_t most_paths_named = 20;

bool mentions_on_its_own(std::string_view text, std::string_view phrase) {
  const auto in_a_word = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  for (auto at = text.find(phrase); at != std::string_view::npos; at = text.find(phrase, at + 1)) {
    if ((at == 0 || !in_a_word(at - 1)) && !in_a_word(at + phrase.size())) return true;
  }
  return false;
}

Strings unmentioned_submodules(const PullFacts& facts) {
  if (facts.submodules.empty()) return {};
  const auto text = lower(facts.pull.title + "\n" + without_html_comments(facts.pull.body));
  if (contains(text, "submodule")) return {};
  auto paths = facts.submodules;
  std::erase_if(paths, [&](const std::string& path) { return mentions_on_its_own(text, lower(path)); });
  return paths;
}

void gate_on_state(const Pull& pull, std::vector<Blocker>& blockers) {
  if (pull.merged) {
    blockers.push_back({BlockerKind::closed, "The PR is already merged.", "Open a new PR for further changes."});
  } else if (!pull.open) {
    blockers.push_back({BlockerKind::closed, "The PR is closed.", "Reopen it if it should land."});
  }
  if (pull.draft) blockers.push_back({BlockerKind::draft, "The PR is a draft.", "Mark it as ready for review."});
}

void gate_on_change(const PullFacts& facts, const MergeSettings& settings, std::vector<Blocker>& blockers) {
  const auto target = markdown::code(facts.target);
  if (!facts.conflicts.empty()) {
    blockers.push_back(
        {BlockerKind::conflict,
         fmt::format("The PR conflicts with {} in {}.", target, markdown::code_list(facts.conflicts, most_paths_named)),
         "Rebase it or merge that branch in, resolve the conflicts and push."});
  } else if (facts.changes_nothing) {
    blockers.push_back({BlockerKind::empty_change, fmt::format("Merging the PR would change nothing on {}.", target),
                        "Close it if its change has already landed."});
  }
  if (facts.target != facts.default_branch && !matches_any(settings.branches, facts.target)) {
    blockers.push_back({BlockerKind::base_not_allowed,
                        fmt::format("The base {} is neither the default branch, {}, nor in `merge.branches`.", target,
                                    markdown::code(facts.default_branch)),
                        "Change the PR's base, or ask an admin to add the branch to that setting."});
  }
  if (const auto paths = unmentioned_submodules(facts); !paths.empty()) {
    blockers.push_back(
        {BlockerKind::submodule,
         fmt::format("The PR changes a submodule that its title and description do not mention: {}.",
                     markdown::code_list(paths, most_paths_named)),
         "If that is meant, put the word \"submodule\" or the path in the description. If not, undo it."});
  }
}

void gate_on_labels(const Strings& labels, const LabelSettings& settings, bool forced, Verdict& verdict) {
  if (const auto blocking = labels_matching(settings.blocking, labels); !blocking.empty()) {
    verdict.blockers.push_back({BlockerKind::blocking_label,
                                fmt::format("The PR has a blocking label: {}.", markdown::code_list(blocking)),
                                "Remove it once the reason for it is gone."});
  }
  for (const auto& group : missing_label_groups(settings.required, labels)) {
    if (forced) {
      verdict.skipped.push_back(fmt::format("required label ({})", join(group, " or ")));
    } else {
      verdict.blockers.push_back({BlockerKind::missing_label,
                                  fmt::format("The PR needs a label that matches {}{}.",
                                              group.size() == 1 ? "" : "one of ", markdown::code_list(group, 30)),
                                  "Add one, for example with `@bot label \"NAME\"`."});
    }
  }
}

void gate_on_title(const std::string& title, const std::string& pattern, std::vector<Blocker>& blockers) {
  if (RE2::PartialMatch(title, RE2(pattern, RE2::Quiet))) return;
  blockers.push_back({BlockerKind::title,
                      fmt::format("The title does not match {} (`merge.title_pattern`).", markdown::code(pattern)),
                      "Edit the title."});
}

void gate_on_freezes(const PullFacts& facts, const MergeSettings& settings, bool forced, Instant now,
                     Verdict& verdict) {
  const auto freeze = [&](const std::string& name, std::string cause, std::string_view wait) {
    if (forced) {
      verdict.skipped.push_back(fmt::format("merge freeze ({})", name));
    } else {
      verdict.blockers.push_back({BlockerKind::freeze, std::move(cause),
                                  fmt::format("{} An urgent fix can land with `@bot merge -f \"the reason\"`.", wait)});
    }
  };
  if (facts.freeze) {
    freeze(fmt::format("#{}", *facts.freeze), fmt::format("Merges are frozen by #{}.", *facts.freeze),
           "The freeze ends when that issue is closed.");
  }
  const auto [window, changes_at] = calendar_freeze(settings.freezes, facts.target, now);
  verdict.changes_at = changes_at;
  if (window != nullptr && changes_at) {
    freeze(fmt::format("{} to {}, {}", window->from.text, window->to.text, window->zone),
           fmt::format("Merges into {} are frozen by the calendar (`merge.freezes`).", markdown::code(facts.target)),
           fmt::format("The freeze ends on {}.", time_on_the_wall(*changes_at, window->zone)));
  }
}

/// The part of the verdict that depends on the rules: files, reviews and checks.
Verdict verdict_of_rules(const PullFacts& facts, const Policy& policy, const MergeOptions& options, Instant now) {
  const Rules none;
  const auto& rules = policy.rules_error.empty() ? policy.rules : none;
  auto findings = apply_rules(rules, facts, policy.settings, options, now);
  auto& checks = findings.checks;
  Verdict verdict{.rule = findings.demands.name, .approvers = findings.approvers};
  if (!rules.empty()) {
    verdict.blockers = review_blockers(findings, facts, policy.settings.merge);
  } else {
    verdict.blockers.push_back({BlockerKind::invalid_rules,
                                policy.rules_error.empty() ? "The repository's list of rules is empty."
                                                           : fmt::format("The rules file cannot be read: {}.",
                                                                         markdown::code(policy.rules_error, 1000)),
                                "Ask an admin to correct the rules, or to store new ones with `mergebot rules set`."});
  }
  if (policy.settings.merge.code_owners && !facts.ownership.error.empty()) {
    verdict.blockers.push_back({BlockerKind::invalid_rules,
                                fmt::format("{} on {} cannot be read: {}.", markdown::code(facts.ownership.file),
                                            markdown::code(facts.target), markdown::code(facts.ownership.error)),
                                "Ask an admin to correct it, with `merge.code_owners` turned off meanwhile."});
  }
  for (auto& blocker : check_blockers(checks, verdict.rule, policy.settings)) {
    verdict.blockers.push_back(std::move(blocker));
  }
  verdict.skipped = std::move(checks.skipped);
  verdict.tolerated = std::move(checks.tolerated);
  return verdict;
}

}  // namespace

bool Blocker::mendable() const {
  using enum BlockerKind;
  constexpr std::array kinds{draft,     blocking_label, missing_label,     freeze,       title,
                             submodule, approval,       changes_requested, check_failed, check_too_old};
  return !needs_new_head && std::ranges::find(kinds, kind) != kinds.end();
}

Readiness Verdict::readiness() const {
  if (blockers.empty()) return Readiness::ready;
  return std::ranges::all_of(blockers, &Blocker::passes_with_time) ? Readiness::waiting : Readiness::blocked;
}

std::string_view name_of(Readiness readiness) {
  switch (readiness) {
    case Readiness::ready: return "ready";
    case Readiness::waiting: return "waiting";
    case Readiness::blocked: break;
  }
  return "blocked";
}

Verdict evaluate(const PullFacts& facts, const Policy& policy, const MergeOptions& options, Instant now) {
  const bool forced = options.mode == MergeMode::force;
  auto verdict = verdict_of_rules(facts, policy, options, now);
  gate_on_state(facts.pull, verdict.blockers);
  gate_on_change(facts, policy.settings.merge, verdict.blockers);
  for (auto& blocker : policy_file_blockers(facts, policy)) verdict.blockers.push_back(std::move(blocker));
  gate_on_labels(facts.pull.labels, policy.settings.labels, forced, verdict);
  if (const auto& pattern = policy.settings.merge.title_pattern)
    gate_on_title(facts.pull.title, *pattern, verdict.blockers);
  gate_on_freezes(facts, policy.settings.merge, forced, now, verdict);
  if (policy.settings.mode == BotMode::paused) {
    verdict.blockers.push_back({BlockerKind::paused, "Every landing is on hold (`mode: paused`).",
                                "Landings go on when an admin sets `mode: active`."});
  }
  std::ranges::stable_sort(verdict.blockers, {}, &Blocker::kind);
  return verdict;
}

Strings ignorable_failures(const PullFacts& facts, const Policy& policy, bool may_ignore_mandatory) {
  MergeOptions ignoring_all{.mode = MergeMode::ignore_current, .may_ignore_mandatory = may_ignore_mandatory};
  for (const auto& check : facts.checks) {
    if (failed(check)) ignoring_all.ignored.push_back(check.name);
  }
  return verdict_of_rules(facts, policy, ignoring_all, Instant{}).skipped;
}

}  // namespace mergebot
