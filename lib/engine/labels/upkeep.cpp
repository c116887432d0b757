#include "engine/labels/upkeep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/errors.hpp"
#include "base/wildcard.hpp"
#include "core/labels/automatic.hpp"
#include "core/labels/cc_line.hpp"
#include "engine/branches.hpp"
#include "engine/labels/reminding.hpp"
#include "engine/labels/tagging.hpp"
#include "engine/outbox.hpp"
#include "store/labels.hpp"

namespace mergebot::engine {
namespace {

/// Also remembers the labels that are there now.
std::vector<AutoLabel> open_label_rules(const Context& context, bool open, const Strings& labels) {
  const int number = context.task.number;
  const auto seen = context.write([&](const Transaction& tx) {
    store::note_labels_seen(tx.db, tx.repo, number, labels);
    return store::labels_seen(tx.db, tx.repo, number);
  });
  return open ? rules_still_open(context.settings().labels.automatic, seen) : std::vector<AutoLabel>{};
}

/// From git, since GitHub's list stops at 3,000 files and costs a request for each 100.
Strings files_to_label_by(const Context& context, const Pull& pull) {
  const auto base_tip = fetch_tip(context, pull.base);
  if (!base_tip) return {};
  auto& mirror = context.mirror();
  if (!mirror.fetch({pull.head})) throw TransientError("the PR's head cannot be fetched yet");
  const auto start = mirror.merge_base(*base_tip, pull.head);
  if (!start) return {};
  Strings files;
  for (auto& changed : mirror.changed_paths(*start, pull.head)) files.push_back(std::move(changed.path));
  return files;
}

LabelFacts label_facts_of(const Context& context, const Pull& pull, const std::vector<AutoLabel>& rules) {
  LabelFacts facts{.title = pull.title, .labels = pull.labels};
  if (std::ranges::any_of(rules, [](const AutoLabel& rule) { return !rule.paths.empty(); })) {
    facts.files = files_to_label_by(context, pull);
  }
  if (std::ranges::any_of(rules, &AutoLabel::outside_author)) {
    facts.outside_author =
        !equals_ignoring_case(pull.author, context.bot().login) && context.project().role_of(pull.author) < Role::write;
  }
  return facts;
}

/// Returns all the labels that are there afterwards.
Strings add_automatic_labels(const Context& context, const std::vector<AutoLabel>& rules, const LabelFacts& facts) {
  auto labels = automatic_labels(rules, facts);
  if (!labels.empty()) {
    context.project().add_labels(context.task.number, labels);
    context.write([&](const Transaction& tx) { store::note_labels_seen(tx.db, tx.repo, context.task.number, labels); });
  }
  labels.insert(labels.begin(), facts.labels.begin(), facts.labels.end());
  return labels;
}

/// Returns the description as it is afterwards.
std::string keep_cc_line(const Context& context, const std::string& body, const Strings& labels, bool is_pull) {
  if (context.settings().labels.cc.empty()) return body;
  const int number = context.task.number;
  const auto save = [&](const Strings& names) {
    context.write([&](const Transaction& tx) { store::save_cc_names(tx.db, tx.repo, number, names); });
  };
  const auto subscribers = subscribers_of(context.settings().labels.cc, labels);
  Description current{
      body, context.read([&](store::Db& db) { return store::label_subject(db, context.repo.id, number).value().cc; })};
  auto next = with_cc_line(current, subscribers);
  if (next && next->text != current.text) {
    // An edit replaces the whole text, and GitHub has no way to make it conditional.
    current.text = is_pull ? context.project().pull(number).body : context.project().issue(number).body;
    next = with_cc_line(current, subscribers);
  }
  if (!next) {
    context.write([&](const Transaction& tx) {
      emit(tx, number, {Audit{"", "cc_skipped", "the description has no room for the cc line"}});
    });
    return current.text;
  }
  if (next->text != current.text) {
    // Until the edit is known to have happened, the names of both texts may be ours.
    auto either = current.added_by_bot;
    for (const auto& name : next->added_by_bot) {
      if (!includes(either, name)) either.push_back(name);
    }
    save(current.added_by_bot = either);
    const forge::IssueEdit edit{.body = next->text};
    is_pull ? context.project().edit_pull(number, edit) : context.project().edit_issue(number, edit);
  }
  if (next->added_by_bot != current.added_by_bot) save(next->added_by_bot);
  return next->text;
}

void keep_up_pull(Context& context) {
  const auto& settings = context.settings().labels;
  if (context.observing() || (settings.automatic.empty() && settings.cc.empty() && !minds_ci_tags(context))) return;
  auto pull = context.project().pull(context.task.number);
  context.write([&](const Transaction& tx) { note_pull_for_labels(tx, pull); });
  const auto rules = open_label_rules(context, pull.open, pull.labels);
  pull.labels = add_automatic_labels(context, rules, label_facts_of(context, pull, rules));
  const bool awaits_vetting = keep_ci_tags(context, pull) == CiTags::await_vetting;
  if (pull.open) pull.body = keep_cc_line(context, pull.body, pull.labels, true);
  context.finish([&](const Transaction& tx) {
    store::save_settled_as(tx.db, tx.repo, pull.number, awaits_vetting ? "" : labelling_digest(pull));
  });
}

void keep_up_issue(Context& context) {
  const auto& settings = context.settings().labels;
  const auto serves_issues = [&](const AutoLabel& rule) {
    return (rule.title || !rule.has_label.empty()) && !matches_any_ignoring_case(settings.ci_tags, rule.label);
  };
  if (context.observing() || (std::ranges::none_of(settings.automatic, serves_issues) && settings.cc.empty())) return;
  const auto issue = context.project().issue(context.task.number);
  context.write(
      [&](const Transaction& tx) { store::note_label_subject(tx.db, tx.repo, issue.number, issue.open, tx.now); });
  auto rules = open_label_rules(context, issue.open, issue.labels);
  std::erase_if(rules, std::not_fn(serves_issues));
  const auto labels = add_automatic_labels(context, rules, {.title = issue.title, .labels = issue.labels});
  // The bot writes the descriptions of its own issues anew as things change.
  if (issue.open && !equals_ignoring_case(issue.author, context.bot().login)) {
    keep_cc_line(context, issue.body, labels, false);
  }
}

}  // namespace

const TaskKind pull_labels_task{.name = "pull_labels", .lane = labels_lane, .run = keep_up_pull};
const TaskKind issue_labels_task{.name = "issue_labels", .lane = labels_lane, .run = keep_up_issue};

std::string labelling_digest(const Pull& pull) {
  auto labels = pull.labels;
  std::ranges::sort(labels);
  const auto text = fmt::format("{}\n{}\n{}\n{}", pull.base, pull.title, join(labels, "\t"), pull.body);
  return fmt::format("{} {} {:x}", pull.open, pull.head, std::hash<std::string>{}(text));
}

}  // namespace mergebot::engine
