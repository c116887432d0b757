#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "base/time.hpp"

/// A repository's settings, with their defaults. docs/settings.md says what each does.
namespace mergebot {

enum class BotMode { active, observe, paused };
enum class MergeMethod { squash, merge, rebase, push };
enum class WaitFor { all, mandatory };
enum class KeepApprovals { same_change, writers, all };
enum class CiCommentMode { on_failure, always, never };

struct MergeSettings {
  MergeMethod method = MergeMethod::squash;
  WaitFor wait_for = WaitFor::all;
  Strings branches;
  Duration timeout = std::chrono::minutes(400);
  Duration start_timeout = std::chrono::minutes(60);
  Strings never_skip{"EasyCLA", "DCO"};
  KeepApprovals keep_approvals = KeepApprovals::writers;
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
  std::map<std::string, Strings> cc;  // label to logins and teams, without "@"
  Strings ci_tags;
};

struct CiSettings {
  CiCommentMode comment = CiCommentMode::on_failure;
  bool publish_check = false;
  std::map<std::string, std::string> sources;  // mandatory name to "app:SLUG" or a workflow file
  Duration comment_interval = std::chrono::seconds(60);
  std::map<std::string, std::string> links;
  Strings unstable;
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

struct QueueSettings {
  bool enabled = false;
  Strings checks;
  int batch_size = 8;
  int parallel = 4;
  Duration timeout = std::chrono::minutes(240);
};

struct Settings {
  BotMode mode = BotMode::active;
  MergeSettings merge;
  Permissions permissions;
  LabelSettings labels;
  CiSettings ci;
  TrunkSettings trunk;
  QueueSettings queue;
};

}  // namespace mergebot
