#include "simulation/house_rules.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace mergebot::simulation {
namespace {

/// The last line that matches counts, and may name nobody. In the team, only bob has write access.
constexpr const char* code_owners = "* @carol\n/pull-*/\n/pull-2/ @acme/reviewers alice@example.invalid\n";

constexpr const char* loose_rules = "[{name: Loose, patterns: ['*'], approved_by: []}]";
constexpr const char* loose_settings =
    "{merge: {allow_self_approval: true, allow_no_checks: true, keep_approvals: all, code_owners: false}, "
    "queue: {enabled: false}, labels: {blocking: []}, "
    "permissions: {merge: [anyone], force: [anyone], revert: [anyone], try: [anyone], cherry_pick: [anyone]}}";

std::string date_and_minute(Instant time) { return replace_all(format_time(time).substr(0, 16), "T", " "); }

}  // namespace

HouseRules HouseRules::at_random(Random& random, Instant now) {
  HouseRules house;
  house.is_owners = random.percent(25);
  house.in_files = random.percent(house.is_owners ? 65 : 15);
  house.is_read_early = !house.in_files || random.percent(70);
  house.has_code_owners = random.percent(15);
  house.trusts_author = random.percent(15);
  house.backports = house.is_read_early && random.percent(20);
  house.notifies = house.is_read_early && random.percent(25);
  house.merges_by_label = random.percent(20);
  house.per_path = random.percent(20);
  house.has_outages = random.percent(12);
  house.has_lanes = random.percent(50);
  if (random.percent(8)) {
    house.frozen_from = std::chrono::floor<std::chrono::minutes>(now) + std::chrono::minutes(random.below(2));
    house.frozen_to = house.frozen_from + std::chrono::minutes(1);
  }
  return house;
}

std::string HouseRules::rules() const {
  const auto rule = [](std::string_view name, std::string_view patterns, std::string_view approval) {
    return fmt::format("{{name: {}, patterns: [{}], {}, mandatory_checks_name: [pull]}}", name, patterns, approval);
  };
  Strings all{rule("Work", per_path ? "'pull-*'" : "'*'", "approved_by: ['role:write']")};
  if (per_path) all.push_back(rule("Shared", shared_file, "approved_by: [carol]"));
  if (trusts_author)
    all.push_back(rule("Own", "'pull-*'", fmt::format("authors: [{}], min_approvals: 0", trusted_author)));
  return fmt::format("[{}]", join(all, ", "));
}

std::string HouseRules::merge_settings() const {
  std::string keys = "ready_timeout: 5m, ";
  if (merges_by_label) keys += fmt::format("auto: [{{label: {}}}], ", auto_label);
  if (per_path) keys += "coverage: per_path, ";
  if (has_code_owners) keys += "code_owners: true, ";
  if (frozen_from != frozen_to) {
    keys += fmt::format("freezes: [{{from: '{}', to: '{}', zone: UTC}}], ", date_and_minute(frozen_from),
                        date_and_minute(frozen_to));
  }
  return keys;
}

std::string HouseRules::other_settings() const {
  std::string keys;
  if (is_owners) keys += "locked: [rules, merge, queue, labels.blocking, permissions], ";
  if (backports) keys += "labels: {backport: {'backport/*': '*'}}, ";
  if (notifies) keys += "notify: {oncall: [bypass, revert]}, ";
  return keys;
}

Files HouseRules::files() const {
  Files all{{shared_file, "first"}};
  if (has_code_owners) all[".github/CODEOWNERS"] = code_owners;
  if (is_owners) all.insert({{rules_file, loose_rules}, {settings_file, loose_settings}});
  return all;
}

Strings HouseRules::owners_of(const std::string& path) const {
  if (path == shared_file && (per_path || has_code_owners)) return {"carol"};
  return has_code_owners && path.starts_with("pull-2/") ? Strings{"alice", "bob"} : Strings{};
}

}  // namespace mergebot::simulation
