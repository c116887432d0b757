#pragma once

#include <array>
#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "base/time.hpp"
#include "core/model/priority.hpp"

/// A repository's settings, with their defaults. config/settings.yaml says what each does.
namespace mergebot {

enum class BotMode { active, observe, paused };
enum class MergeMethod { squash, merge, rebase, push };
enum class WaitFor { all, mandatory };
enum class KeepApprovals { same_change, writers, all };
enum class CiCommentMode { on_failure, always, never };
enum class Coverage { one_rule, per_path };
enum class NoticeKind { trunk_red, trunk_green, bypass, revert, queue_held };

constexpr std::array<std::string_view, 4> merge_method_names{"squash", "merge", "rebase", "push"};

[[nodiscard]] inline std::string_view name_of(MergeMethod method) {
  return merge_method_names.at(static_cast<std::size_t>(method));
}

/// An entry of `merge.auto`. It has at least one condition, and a PR must meet all that it has.
struct AutoMerge {
  std::optional<std::string> label;
  Strings author;                    // any of these logins and teams, without "@"
  std::optional<std::string> title;  // an RE2 pattern
  Strings paths;
};

/// What a clock on the wall shows.
struct WallTime {
  std::string text;  // as written
  bool weekly = false;
  std::chrono::minutes minutes{};  // after Monday 00:00 if weekly, otherwise after 1970-01-01 00:00
};

/// Both ends are weekly or neither is. They differ, and only a weekly `to` can be less than `from`.
struct FreezeWindow {
  WallTime from;
  WallTime to;
  std::string zone = "UTC";  // in the time zone database
  Strings branches;          // patterns; none means every branch
};

struct MergeSettings {
  MergeMethod method = MergeMethod::squash;
  WaitFor wait_for = WaitFor::all;
  Strings branches;
  Duration timeout = std::chrono::minutes(400);
  Duration start_timeout = std::chrono::minutes(60);
  Strings never_skip{"EasyCLA", "DCO"};
  KeepApprovals keep_approvals = KeepApprovals::same_change;
  bool allow_self_approval = false;
  Coverage coverage = Coverage::one_rule;
  bool code_owners = false;
  std::vector<AutoMerge> automatic;
  Duration ready_timeout = std::chrono::days(7);
  std::optional<std::string> title_pattern;  // an RE2 pattern
  std::optional<std::string> message;        // a Mustache template
  std::vector<FreezeWindow> freezes;
  bool allow_no_checks = false;
  std::optional<Duration> max_check_age;
  Duration command_max_age = std::chrono::hours(6);
  Duration revert_max_age = std::chrono::days(30);
  int max_unrelated_failures = 10;
  std::map<std::string, std::string> start_ci;  // label to check
};

/// Entries are "anyone", "author", "returning_author", a role, "@login" or "org/team".
struct Permissions {
  Strings merge{"author", "write"};
  Strings ignore_current{"write"};
  Strings ignore_mandatory{"maintain"};
  Strings priority{"maintain"};
  Strings try_run{"write"};
  Strings force{"maintain"};
  Strings revert{"write"};
  Strings rebase{"returning_author", "write"};
  Strings label{"author", "triage"};
  Strings cherry_pick{"write"};
  Strings cancel{"author", "write"};
  Strings retry{"write"};
  Strings status{"anyone"};
};

struct AutoLabel {
  std::string label;
  std::optional<std::string> title;  // an RE2 pattern
  Strings paths;
  Strings has_label;
  bool outside_author = false;
};

struct LabelSettings {
  std::vector<Strings> required;
  Strings blocking{"do not merge"};
  std::vector<Strings> expected;
  Strings self_service{"release notes:*", "topic:*"};
  std::vector<AutoLabel> automatic;
  std::map<std::string, std::string> backport;  // label to branch; a `*` in the branch is what the label's matched
  std::map<std::string, Strings> cc;            // label to logins and teams, without "@"
  Strings ci_tags;
};

struct CiSettings {
  CiCommentMode comment = CiCommentMode::on_failure;
  bool publish_check = false;
  std::map<std::string, std::string> sources;  // mandatory name to "app:SLUG" or a workflow file
  Duration comment_interval = std::chrono::seconds(60);
  std::map<std::string, std::string> links;
  Strings unstable;
  Strings quarantined_tests;
  Duration flaky_window = std::chrono::days(7);
  Strings failure_patterns;
  Strings test_reports;
};

struct TrunkSettings {
  std::optional<std::string> stable_branch;
  Strings required;
  bool report_issue = false;
  bool auto_revert = false;
};

struct QueueLane {
  Strings paths;
  Strings checks;  // none means those of the queue
};

struct QueueSettings {
  bool enabled = false;
  Strings checks;
  int batch_size = 8;
  int parallel = 4;
  Duration timeout = std::chrono::minutes(240);
  std::map<std::string, Priority> priority_labels;
  std::map<std::string, QueueLane> lanes;
};

struct Settings {
  BotMode mode = BotMode::active;
  MergeSettings merge;
  Permissions permissions;
  LabelSettings labels;
  CiSettings ci;
  TrunkSettings trunk;
  QueueSettings queue;
  std::map<std::string, std::vector<NoticeKind>> notify;  // by the name of a channel
  Strings locked;                                         // by the owner: keys, sections or "rules"
};

}  // namespace mergebot
