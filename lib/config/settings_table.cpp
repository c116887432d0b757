#include "config/settings_table.hpp"

#include <algorithm>

#include "config/freezes.hpp"
#include "config/values.hpp"

namespace mergebot::config {
namespace {

using schema::Binding;

Binding bind_auto_merge(AutoMerge& entry) {
  using namespace schema;
  const auto keys = section({
      {"label", optional_text(entry.label, yaml::as_text), "A label, added by someone who may merge"},
      {"author", list(entry.author, as_login_or_team), "Who opened the PR"},
      {"title", optional_text(entry.title, as_regex), "An RE2 pattern for the title"},
      {"paths", list(entry.paths), "Patterns for the changed paths"},
  });
  return checked(keys, [&entry](const yaml::Node& node) {
    if (!entry.label && entry.author.empty() && !entry.title && entry.paths.empty()) {
      yaml::fail(node, "this entry needs a condition: `label`, `author`, `title` or `paths`");
    }
    // What remains when a condition's value is commented out must not let more PRs merge.
    yaml::for_each_entry(node, [](const yaml::Node& condition) {
      if (condition.is_null()) yaml::fail(condition, "a value is missing; leave the key out for no such condition");
    });
  });
}

/// Without the conditions that it does not have.
Binding bind_given_conditions(AutoMerge& entry) {
  auto binding = bind_auto_merge(entry);
  binding.write = [write = binding.write] {
    auto given = schema::Json::object();
    const auto all = write();
    for (const auto& condition : all.items()) {
      if (!condition.value().empty()) given[condition.key()] = condition.value();
    }
    return given;
  };
  return binding;
}

Binding bind_wall_time(WallTime& time) {
  return {[&time](const yaml::Node& node) { time = as_wall_time(node); }, [&time] { return schema::Json(time.text); },
          schema::text_shape};
}

Binding bind_freeze(FreezeWindow& freeze) {
  using namespace schema;
  const auto keys = section({
      {"from", bind_wall_time(freeze.from), "Like Fri 16:00, or like 2027-12-20 00:00", true},
      {"to", bind_wall_time(freeze.to), "In the same form as from", true},
      {"zone", text(freeze.zone, as_time_zone), "Like Europe/Berlin"},
      {"branches", list(freeze.branches, as_ref_pattern), "None means every branch"},
  });
  return checked(keys, [&freeze](const yaml::Node& node) { check_freeze(freeze, node); });
}

Binding bind_merge(MergeSettings& merge) {
  using namespace schema;
  return section({
      {"method", choice(merge.method, {"squash", "merge", "rebase", "push"}), "How a PR lands"},
      {"wait_for", choice(merge.wait_for, {"all", "mandatory"}), "Which checks a plain merge waits for"},
      {"branches", list(merge.branches, as_ref_pattern), "Bases allowed besides the default branch"},
      {"timeout", duration(merge.timeout), "How long a merge may wait"},
      {"start_timeout", duration(merge.start_timeout), "How long it waits for a mandatory check to appear"},
      {"never_skip", list(merge.never_skip), "Mandatory checks that -f and -i still need"},
      {"keep_approvals", choice(merge.keep_approvals, {"same_change", "writers", "all"}),
       "When an approval outlives a push"},
      {"allow_self_approval", flag(merge.allow_self_approval), "Lets an approval cover the approver's own changes"},
      {"coverage", choice(merge.coverage, {"one_rule", "per_path"}), "Whether one rule must cover the whole PR"},
      {"code_owners", flag(merge.code_owners), "Each path also needs one of its CODEOWNERS"},
      {"auto", list_of(merge.automatic, bind_given_conditions), "PRs that merge without a command"},
      {"ready_timeout", duration(merge.ready_timeout), "How long merge -w and auto wait"},
      {"title_pattern", optional_text(merge.title_pattern, as_regex), "An RE2 pattern that the title must match"},
      {"message", optional_text(merge.message, as_template), "A Mustache template for the commit's body"},
      {"freezes", list_of(merge.freezes, bind_freeze), "Times when nothing lands"},
      {"allow_no_checks", flag(merge.allow_no_checks), "Lets a head with no checks land"},
      {"max_check_age", optional_duration(merge.max_check_age), "Older results must be run again"},
      {"command_max_age", duration(merge.command_max_age), "An older command must be repeated"},
      {"revert_max_age", duration(merge.revert_max_age, Duration::zero()), "An older landing is reverted through a PR"},
      {"max_unrelated_failures", number(merge.max_unrelated_failures, 0, 10'000), "With more, none is tolerated"},
      {"start_ci", dictionary(merge.start_ci, yaml::as_text), "A label that merge adds, to the check that it starts"},
  });
}

Binding bind_permissions(Permissions& permissions) {
  const auto who = [](Strings& entries) { return schema::list(entries, as_permission); };
  return schema::section({
      {"merge", who(permissions.merge), "Who may merge"},
      {"ignore_current", who(permissions.ignore_current), "Who may merge -i"},
      {"ignore_mandatory", who(permissions.ignore_mandatory), "Who may merge -i past a mandatory check"},
      {"priority", who(permissions.priority), "Who may merge -p high"},
      {"try", who(permissions.try_run), "Who may try, which runs with the repository's secrets"},
      {"force", who(permissions.force), "Who may merge -f"},
      {"revert", who(permissions.revert), "Who may revert"},
      {"rebase", who(permissions.rebase), "Who may rebase and merge -r"},
      {"label", who(permissions.label), "Who may label"},
      {"cherry_pick", who(permissions.cherry_pick), "Who may cherry-pick"},
      {"cancel", who(permissions.cancel), "Who may cancel"},
      {"retry", who(permissions.retry), "Who may retry"},
      {"status", who(permissions.status), "Who may use status, drci and help"},
  });
}

/// In a flat list each entry is a group of its own: of the two readings, that one lets less through.
Binding bind_label_group(Strings& group) {
  return schema::checked(schema::list(group), [&group](const yaml::Node& node) {
    if (group.empty()) yaml::fail(node, "a group needs at least one label");
  });
}

Binding bind_auto_label(AutoLabel& rule) {
  using namespace schema;
  const auto keys = section({
      {"label", text(rule.label), "The label to add", true},
      {"title", optional_text(rule.title, as_regex), "An RE2 pattern for the title"},
      {"paths", list(rule.paths), "Patterns for the changed paths"},
      {"has_label", list(rule.has_label), "Labels that the PR has"},
      {"outside_author", flag(rule.outside_author), "The author has no write access"},
  });
  return checked(keys, [&rule](const yaml::Node& node) {
    if (!rule.title && rule.paths.empty() && rule.has_label.empty() && !rule.outside_author) {
      yaml::fail(node, "this entry needs a condition: `title`, `paths`, `has_label` or `outside_author: true`");
    }
  });
}

void check_backports(const yaml::Node& node) {
  yaml::for_each_entry(node, [](const yaml::Node& entry) {
    const auto in_label = std::ranges::count(entry.key, '*');
    if (in_label > 1 || std::ranges::count(entry.text, '*') > in_label) {
      yaml::fail(entry,
                 "a label may have one `*`, and only then may its branch have one, which stands for the same text");
    }
  });
}

Binding bind_labels(LabelSettings& labels) {
  using namespace schema;
  const auto people = [](Strings& names) { return list(names, as_login_or_team); };
  return section({
      {"required", list_of(labels.required, bind_label_group), "A PR needs a label from each group"},
      {"blocking", list(labels.blocking), "Labels that stop every merge"},
      {"expected", list_of(labels.expected, bind_label_group), "Like required, but only brings a reminder"},
      {"self_service", list(labels.self_service), "What label adds without triage access"},
      {"auto", list_of(labels.automatic, bind_auto_label), "Labels that the bot adds itself"},
      {"backport", checked(dictionary(labels.backport, as_ref_pattern), check_backports),
       "A label to the branch that it backports to"},
      {"cc", map_of(labels.cc, people), "A label to the people and teams to name in the description"},
      {"ci_tags", list(labels.ci_tags, as_ref_pattern), "Labels that keep the tag LABEL/N at the PR's head"},
  });
}

Binding bind_ci(CiSettings& ci) {
  using namespace schema;
  return section({
      {"comment", choice(ci.comment, {"on_failure", "always", "never"}), "When a PR gets the CI comment"},
      {"publish_check", flag(ci.publish_check), "Publishes the verdict as the check mergebot"},
      {"sources", dictionary(ci.sources, as_check_source), "A mandatory name to its app:SLUG or workflow file"},
      {"comment_interval", duration(ci.comment_interval, Duration::zero()), "The least time between two edits"},
      {"links", dictionary(ci.links, as_link), "A title to a URL, in which {pr} is the PR's number"},
      {"unstable", list(ci.unstable), "Jobs that a merge neither waits for nor stops at"},
      {"quarantined_tests", list(ci.quarantined_tests), "Tests whose failures stop no merge"},
      {"flaky_window", duration(ci.flaky_window), "How far back the same failure is looked for"},
      {"failure_patterns", list(ci.failure_patterns, as_regex), "RE2 patterns for a log's failure line"},
      {"test_reports", list(ci.test_reports), "Artifacts that hold JUnit XML"},
  });
}

Binding bind_trunk(TrunkSettings& trunk) {
  using namespace schema;
  return section({
      {"stable_branch", optional_text(trunk.stable_branch, as_branch), "Follows the newest green commit"},
      {"required", list(trunk.required), "The checks that make a commit green"},
      {"report_issue", flag(trunk.report_issue), "Keeps an issue open while the default branch is red"},
      {"auto_revert", flag(trunk.auto_revert), "Reverts the culprit of a confirmed breakage"},
  });
}

Binding bind_lane(QueueLane& lane) {
  using namespace schema;
  const auto keys = section({
      {"paths", list(lane.paths), "Patterns, as in rules", true},
      {"checks", list(lane.checks), "None means those of the queue"},
  });
  return checked(keys, [&lane](const yaml::Node& node) {
    if (lane.paths.empty()) yaml::fail(node, "a lane needs at least one path");
  });
}

Binding bind_queue(QueueSettings& queue) {
  using namespace schema;
  const auto level = [](Priority& priority) { return choice(priority, priority_names()); };
  return section({
      {"enabled", flag(queue.enabled), "Tests PRs with the base's tip before they land"},
      {"checks", list(queue.checks), "What a candidate must pass"},
      {"batch_size", number(queue.batch_size, 1, 100), "PRs in one candidate"},
      {"parallel", number(queue.parallel, 1, 100), "Candidates under test at once"},
      {"timeout", duration(queue.timeout), "How long a candidate may take"},
      {"priority_labels", map_of(queue.priority_labels, level), "A label to a place in the queue"},
      {"lanes", map_of(queue.lanes, bind_lane), "Parts that cannot break one another"},
  });
}

Binding bind_notices(std::vector<NoticeKind>& kinds) {
  return schema::list_of(kinds, [](NoticeKind& kind) {
    return schema::choice(kind, {"trunk_red", "trunk_green", "bypass", "revert", "queue_held"});
  });
}

}  // namespace

Binding bind_settings(Settings& settings) {
  using namespace schema;
  return section({
      {"mode", choice(settings.mode, {"active", "observe", "paused"}), "observe writes nothing; paused lands nothing"},
      {"merge", bind_merge(settings.merge)},
      {"permissions", bind_permissions(settings.permissions),
       "Entries: anyone, author, returning_author, triage, write, maintain, admin, @login, org/team"},
      {"labels", bind_labels(settings.labels)},
      {"ci", bind_ci(settings.ci)},
      {"trunk", bind_trunk(settings.trunk)},
      {"queue", bind_queue(settings.queue)},
      {"notify", map_of(settings.notify, bind_notices), "A channel of the service to its events"},
      {"locked", list(settings.locked), "For an owner: keys, sections or rules that its repositories cannot change"},
  });
}

}  // namespace mergebot::config
