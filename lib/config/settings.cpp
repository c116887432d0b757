#include <algorithm>

#include "config/documents.hpp"
#include "config/freezes.hpp"
#include "config/schema.hpp"
#include "config/values.hpp"

namespace mergebot::config {
namespace {

using schema::Binding;

Binding bind_auto_merge(AutoMerge& entry) {
  using namespace schema;
  const auto keys = section({
      {"label", optional_text(entry.label, yaml::as_text)},
      {"author", list(entry.author, as_login_or_team)},
      {"title", optional_text(entry.title, as_regex)},
      {"paths", list(entry.paths)},
  });
  return checked(keys, [&entry](const yaml::Node& node) {
    if (!entry.label && entry.author.empty() && !entry.title && entry.paths.empty()) {
      yaml::fail(node, "this entry needs a condition: `label`, `author`, `title` or `paths`");
    }
  });
}

Binding bind_wall_time(WallTime& time) {
  return {[&time](const yaml::Node& node) { time = as_wall_time(node); }, [&time] { return schema::Json(time.text); }};
}

Binding bind_freeze(FreezeWindow& freeze) {
  using namespace schema;
  const auto keys = section({
      {"from", bind_wall_time(freeze.from)},
      {"to", bind_wall_time(freeze.to)},
      {"zone", plain(freeze.zone, as_time_zone)},
      {"branches", list(freeze.branches, as_ref_pattern)},
  });
  return checked(keys, [&freeze](const yaml::Node& node) {
    if (freeze.from.text.empty() || freeze.to.text.empty()) yaml::fail(node, "a freeze needs `from` and `to`");
    check_freeze(freeze, node);
  });
}

Binding bind_merge(MergeSettings& merge) {
  using namespace schema;
  return section({
      {"method", choice(merge.method, {"squash", "merge", "rebase", "push"})},
      {"wait_for", choice(merge.wait_for, {"all", "mandatory"})},
      {"branches", list(merge.branches, as_ref_pattern)},
      {"timeout", duration(merge.timeout)},
      {"start_timeout", duration(merge.start_timeout)},
      {"never_skip", list(merge.never_skip)},
      {"keep_approvals", choice(merge.keep_approvals, {"same_change", "writers", "all"})},
      {"allow_self_approval", flag(merge.allow_self_approval)},
      {"coverage", choice(merge.coverage, {"one_rule", "per_path"})},
      {"code_owners", flag(merge.code_owners)},
      {"auto", list_of(merge.automatic, bind_auto_merge)},
      {"ready_timeout", duration(merge.ready_timeout)},
      {"title_pattern", optional_text(merge.title_pattern, as_regex)},
      {"message", optional_text(merge.message, as_template)},
      {"freezes", list_of(merge.freezes, bind_freeze)},
      {"allow_no_checks", flag(merge.allow_no_checks)},
      {"max_check_age", optional_duration(merge.max_check_age)},
      {"command_max_age", duration(merge.command_max_age)},
      {"revert_max_age", duration(merge.revert_max_age, Duration::zero())},
      {"max_unrelated_failures", number(merge.max_unrelated_failures, 0, 10'000)},
      {"start_ci", dictionary(merge.start_ci, yaml::as_text)},
  });
}

Binding bind_permissions(Permissions& permissions) {
  const auto who = [](Strings& entries) { return schema::list(entries, as_permission); };
  return schema::section({
      {"merge", who(permissions.merge)},
      {"ignore_current", who(permissions.ignore_current)},
      {"ignore_mandatory", who(permissions.ignore_mandatory)},
      {"priority", who(permissions.priority)},
      {"try", who(permissions.try_run)},
      {"force", who(permissions.force)},
      {"revert", who(permissions.revert)},
      {"rebase", who(permissions.rebase)},
      {"label", who(permissions.label)},
      {"cherry_pick", who(permissions.cherry_pick)},
      {"cancel", who(permissions.cancel)},
      {"retry", who(permissions.retry)},
      {"status", who(permissions.status)},
  });
}

/// In a flat list each entry is a group of its own: of the two readings, that one lets less through.
std::vector<Strings> read_label_groups(const yaml::Node& node) {
  std::vector<Strings> groups;
  yaml::for_each_item(node, [&](const yaml::Node& group) {
    groups.push_back(yaml::as_strings(group));
    if (groups.back().empty()) yaml::fail(group, "a group needs at least one label");
  });
  return groups;
}

Binding bind_auto_label(AutoLabel& rule) {
  using namespace schema;
  const auto keys = section({
      {"label", plain(rule.label, yaml::as_text)},
      {"title", optional_text(rule.title, as_regex)},
      {"paths", list(rule.paths)},
      {"has_label", list(rule.has_label)},
      {"outside_author", flag(rule.outside_author)},
  });
  return checked(keys, [&rule](const yaml::Node& node) {
    if (rule.label.empty()) yaml::fail(node, "this entry lacks `label`");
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
  return section({
      {"required", plain(labels.required, read_label_groups)},
      {"blocking", list(labels.blocking)},
      {"expected", plain(labels.expected, read_label_groups)},
      {"self_service", list(labels.self_service)},
      {"auto", list_of(labels.automatic, bind_auto_label)},
      {"backport", checked(dictionary(labels.backport, as_ref_pattern), check_backports)},
      {"cc", dictionary(labels.cc, [](const yaml::Node& node) { return yaml::as_strings(node, as_login_or_team); })},
      {"ci_tags", list(labels.ci_tags, as_ref_pattern)},
  });
}

Binding bind_ci(CiSettings& ci) {
  using namespace schema;
  return section({
      {"comment", choice(ci.comment, {"on_failure", "always", "never"})},
      {"publish_check", flag(ci.publish_check)},
      {"sources", dictionary(ci.sources, as_check_source)},
      {"comment_interval", duration(ci.comment_interval, Duration::zero())},
      {"links", dictionary(ci.links, as_link)},
      {"unstable", list(ci.unstable)},
      {"quarantined_tests", list(ci.quarantined_tests)},
      {"flaky_window", duration(ci.flaky_window)},
      {"failure_patterns", list(ci.failure_patterns, as_regex)},
      {"test_reports", list(ci.test_reports)},
  });
}

Binding bind_trunk(TrunkSettings& trunk) {
  using namespace schema;
  const auto keys = section({
      {"stable_branch", optional_text(trunk.stable_branch, as_branch)},
      {"required", list(trunk.required)},
      {"report_issue", flag(trunk.report_issue)},
      {"auto_revert", flag(trunk.auto_revert)},
  });
  return checked(keys, [&trunk](const yaml::Node& node) {
    if (trunk.stable_branch && trunk.required.empty()) {
      yaml::fail(*node.find("stable_branch"), "list the checks that make a commit stable in `trunk.required`");
    }
  });
}

Binding bind_lane(QueueLane& lane) {
  using namespace schema;
  return checked(section({{"paths", list(lane.paths)}, {"checks", list(lane.checks)}}),
                 [&lane](const yaml::Node& node) {
                   if (lane.paths.empty()) yaml::fail(node, "a lane needs `paths`");
                 });
}

Binding bind_queue(QueueSettings& queue) {
  using namespace schema;
  const auto keys = section({
      {"enabled", flag(queue.enabled)},
      {"checks", list(queue.checks)},
      {"batch_size", number(queue.batch_size, 1, 100)},
      {"parallel", number(queue.parallel, 1, 100)},
      {"timeout", duration(queue.timeout)},
      {"priority_labels",
       map_of(queue.priority_labels, [](Priority& level) { return choice(level, priority_names()); })},
      {"lanes", map_of(queue.lanes, bind_lane)},
  });
  return checked(keys, [&queue](const yaml::Node& node) {
    if (!queue.enabled || !queue.checks.empty()) return;
    if (queue.lanes.empty()) {
      yaml::fail(*node.find("enabled"), "list the checks that a candidate must pass in `queue.checks`");
    }
    yaml::for_each_entry(*node.find("lanes"), [&](const yaml::Node& lane) {
      if (queue.lanes.at(std::string(trim(lane.key))).checks.empty()) {
        yaml::fail(lane, "list the checks that a candidate must pass in this lane's `checks` or in `queue.checks`");
      }
    });
  });
}

Binding bind_notices(std::vector<NoticeKind>& kinds) {
  return schema::list_of(kinds, [](NoticeKind& kind) {
    return schema::choice(kind, {"trunk_red", "trunk_green", "bypass", "revert", "queue_held"});
  });
}

Binding bind_settings(Settings& settings) {
  return schema::section({
      {"mode", schema::choice(settings.mode, {"active", "observe", "paused"})},
      {"merge", bind_merge(settings.merge)},
      {"permissions", bind_permissions(settings.permissions)},
      {"labels", bind_labels(settings.labels)},
      {"ci", bind_ci(settings.ci)},
      {"trunk", bind_trunk(settings.trunk)},
      {"queue", bind_queue(settings.queue)},
      {"notify", schema::map_of(settings.notify, bind_notices)},
      {"locked", schema::list(settings.locked)},
  });
}

}  // namespace

Settings parse_settings(std::string_view bytes) {
  Settings settings;
  bind_settings(settings).read(yaml::parse(bytes));
  return settings;
}

nlohmann::ordered_json settings_to_json(const Settings& settings) {
  auto bound = settings;
  return bind_settings(bound).write();
}

}  // namespace mergebot::config
