#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <set>

#include "config/documents.hpp"
#include "config/values.hpp"
#include "config/yaml.hpp"

namespace mergebot::config {
namespace {

constexpr int most_approvals = 100;

Strings read_patterns(const yaml::Node& node) {
  auto patterns = yaml::as_strings(node);
  if (patterns.empty()) yaml::fail(node, "a rule needs at least one pattern; `\"*\"` covers every file");
  return patterns;
}

/// A bare `approved_by:` is what remains when its entries are commented out, and must not switch review off.
Strings read_approvers(const yaml::Node& node) {
  if (node.is_null()) yaml::fail(node, "list the approvers, or write `[]` for a rule that needs no review");
  return yaml::as_strings(node, as_approver);
}

/// Without its entries, a rule that was meant for a few would serve everybody.
Strings read_authors(const yaml::Node& node) {
  auto authors = yaml::as_strings(node, as_login_or_team);
  if (authors.empty()) yaml::fail(node, "list the authors, or leave the key out for a rule that serves anybody's PR");
  return authors;
}

void check_enough_approvers(const Rule& rule, const yaml::Node& node) {
  std::set<std::string> people;
  for (const auto& approver : rule.approved_by) {
    if (contains(approver, "/") || approver.starts_with("role:")) return;
    people.insert(lower(approver));
  }
  if (rule.min_approvals > 1 && static_cast<std::size_t>(rule.min_approvals) > people.size()) {
    yaml::fail(*node.find("min_approvals"), fmt::format("{} approvals are needed, but `approved_by` lists only {}",
                                                        rule.min_approvals, people.size()));
  }
}

Rule read_rule(const yaml::Node& node) {
  using yaml::Node;
  Rule rule;
  yaml::read_fields(
      node, {{"name", [&](const Node& value) { rule.name = yaml::as_text(value); }},
             {"patterns", [&](const Node& value) { rule.patterns = read_patterns(value); }},
             {"approved_by", [&](const Node& value) { rule.approved_by = read_approvers(value); }},
             {"mandatory_checks_name", [&](const Node& value) { rule.mandatory_checks = yaml::as_strings(value); }},
             {"ignore_flaky_failures", [&](const Node& value) { rule.ignore_flaky_failures = yaml::as_bool(value); }},
             {"min_approvals", [&](const Node& value) { rule.min_approvals = yaml::as_int(value, 0, most_approvals); }},
             {"authors", [&](const Node& value) { rule.authors = read_authors(value); }}});
  if (rule.min_approvals == 0 && rule.authors.empty()) {
    yaml::fail(*node.find("min_approvals"), "only a rule with `authors` may need no approval; write 1 or more");
  }
  Strings missing;
  for (const std::string_view key : {"name", "patterns", "approved_by"}) {
    if (key == "approved_by" && rule.min_approvals == 0) continue;
    if (node.find(key) == nullptr) missing.push_back(yaml::shown(key));
  }
  if (!missing.empty()) yaml::fail(node, "this rule lacks " + join(missing, " and "));
  check_enough_approvers(rule, node);
  return rule;
}

}  // namespace

Rules parse_rules(std::string_view bytes) {
  const auto root = yaml::parse(bytes);
  Rules rules;
  if (root.kind != yaml::Kind::scalar) {
    yaml::for_each_item(root, [&](const yaml::Node& node) { rules.push_back(read_rule(node)); });
  }
  if (rules.empty()) {
    yaml::fail(root, "there are no rules; write a list of rules, each with `name`, `patterns` and `approved_by`");
  }
  return rules;
}

nlohmann::ordered_json rules_to_json(const Rules& rules) {
  auto list = nlohmann::ordered_json::array();
  for (const auto& rule : rules) {
    list.push_back({{"name", rule.name},
                    {"patterns", rule.patterns},
                    {"approved_by", rule.approved_by},
                    {"mandatory_checks_name", rule.mandatory_checks},
                    {"ignore_flaky_failures", rule.ignore_flaky_failures},
                    {"min_approvals", rule.min_approvals}});
    if (!rule.authors.empty()) list.back()["authors"] = rule.authors;
  }
  return list;
}

}  // namespace mergebot::config
