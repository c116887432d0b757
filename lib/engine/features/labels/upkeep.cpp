#include "engine/features/labels/upkeep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/errors.hpp"
#include "base/wildcard.hpp"
#include "core/labels/automatic.hpp"
#include "core/labels/cc_line.hpp"
#include "engine/features/labels/tagging.hpp"
#include "engine/repo/outbox.hpp"
#include "engine/repo/remote.hpp"
#include "store/labels.hpp"

namespace mergebot::engine {
namespace {

/// Also remembers the labels that are there now.
std::vector<AutoLabel> open_label_rules(const FactPorts& ports, int number, bool open, const Strings& labels) {
  const auto seen = ports.repo.write([&](const Transaction& tx) {
    store::note_labels_seen(tx.db, tx.repo, number, labels);
    return store::labels_seen(tx.db, tx.repo, number);
  });
  return open ? rules_still_open(ports.repo.settings().labels.automatic, seen) : std::vector<AutoLabel>{};
}

/// From git, since GitHub's list stops at 3,000 files and costs a request for each 100.
Strings files_to_label_by(const FactPorts& ports, const Pull& pull) {
  const auto base_tip = fetch_tip(ports.refs, ports.mirror, pull.base);
  if (!base_tip) return {};
  auto& mirror = ports.mirror;
  if (!mirror.fetch({pull.head})) throw TransientError("the PR's head cannot be fetched yet");
  const auto start = mirror.merge_base(*base_tip, pull.head);
  return start ? mapped(mirror.changed_paths(*start, pull.head), &git::ChangedPath::path) : Strings{};
}

LabelFacts label_facts_of(const FactPorts& ports, const Pull& pull, const std::vector<AutoLabel>& rules) {
  LabelFacts facts{.title = pull.title, .labels = pull.labels};
  if (std::ranges::any_of(rules, [](const AutoLabel& rule) { return !rule.paths.empty(); })) {
    facts.files = files_to_label_by(ports, pull);
  }
  if (std::ranges::any_of(rules, &AutoLabel::outside_author)) {
    facts.outside_author = !ports.repo.is_bot(pull.author) && ports.members.role_of(pull.author) < Role::write;
  }
  return facts;
}

/// Returns all the labels that are there afterwards.
Strings add_automatic_labels(const FactPorts& ports, int number, const std::vector<AutoLabel>& rules,
                             const LabelFacts& facts) {
  auto labels = automatic_labels(rules, facts);
  if (!labels.empty()) {
    ports.issues.add_labels(number, labels);
    ports.repo.write([&](const Transaction& tx) { store::note_labels_seen(tx.db, tx.repo, number, labels); });
  }
  labels.insert(labels.begin(), facts.labels.begin(), facts.labels.end());
  return labels;
}

/// Returns the description as it is afterwards.
std::string keep_cc_line(const FactPorts& ports, int number, const std::string& body, const Strings& labels,
                         bool is_pull) {
  if (ports.repo.settings().labels.cc.empty()) return body;
  const auto save = [&](const Strings& names) {
    ports.repo.write([&](const Transaction& tx) { store::save_cc_names(tx.db, tx.repo, number, names); });
  };
  const auto subscribers = subscribers_of(ports.repo.settings().labels.cc, labels);
  Description current{body, ports.repo.query(store::label_subject, number).value().cc};
  auto next = with_cc_line(current, subscribers);
  if (next && next->text != current.text) {
    // An edit replaces the whole text, and GitHub has no way to make it conditional.
    current.text = is_pull ? ports.pulls.pull(number).body : ports.issues.issue(number).body;
    next = with_cc_line(current, subscribers);
  }
  if (!next) {
    ports.repo.write([&](const Transaction& tx) {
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
    is_pull ? ports.pulls.edit_pull(number, edit) : ports.issues.edit_issue(number, edit);
  }
  if (next->added_by_bot != current.added_by_bot) save(next->added_by_bot);
  return next->text;
}

}  // namespace

Step keep_up_pull(const FactPorts& ports, const KeepUpPull& task, Run& run) {
  const auto& settings = ports.repo.settings().labels;
  if (ports.repo.observing() ||
      (settings.automatic.empty() && settings.cc.empty() && !minds_ci_tags(ports, task.number)))
    return run.done();
  auto pull = ports.pulls.pull(task.number);
  ports.repo.write([&](const Transaction& tx) { note_pull_for_labels(tx, pull); });
  const auto rules = open_label_rules(ports, task.number, pull.open, pull.labels);
  pull.labels = add_automatic_labels(ports, task.number, rules, label_facts_of(ports, pull, rules));
  const bool awaits_vetting = keep_ci_tags(ports, pull) == CiTags::await_vetting;
  if (pull.open) pull.body = keep_cc_line(ports, task.number, pull.body, pull.labels, true);
  return run.done([&](const Transaction& tx) {
    store::save_settled_as(tx.db, tx.repo, pull.number, awaits_vetting ? "" : labelling_digest(pull));
  });
}

Step keep_up_issue(const FactPorts& ports, const KeepUpIssue& task, Run& run) {
  const auto& settings = ports.repo.settings().labels;
  const auto serves_issues = [&](const AutoLabel& rule) {
    return (rule.title || !rule.has_label.empty()) && !matches_any_ignoring_case(settings.ci_tags, rule.label);
  };
  if (ports.repo.observing() || (std::ranges::none_of(settings.automatic, serves_issues) && settings.cc.empty()))
    return run.done();
  const auto issue = ports.issues.issue(task.number);
  ports.repo.write(
      [&](const Transaction& tx) { store::note_label_subject(tx.db, tx.repo, issue.number, issue.open, tx.now); });
  auto rules = open_label_rules(ports, task.number, issue.open, issue.labels);
  std::erase_if(rules, std::not_fn(serves_issues));
  const auto labels = add_automatic_labels(ports, task.number, rules, {.title = issue.title, .labels = issue.labels});
  // The bot writes the descriptions of its own issues anew as things change.
  if (issue.open && !ports.repo.is_bot(issue.author)) {
    keep_cc_line(ports, task.number, issue.body, labels, false);
  }
  return run.done();
}

std::string labelling_digest(const Pull& pull) {
  auto labels = pull.labels;
  std::ranges::sort(labels);
  const auto text = fmt::format("{}\n{}\n{}\n{}", pull.base, pull.title, join(labels, "\t"), pull.body);
  return fmt::format("{} {} {:x}", pull.open, pull.head, std::hash<std::string>{}(text));
}

}  // namespace mergebot::engine
