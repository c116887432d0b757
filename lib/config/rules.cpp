#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <set>

#include "config/documents.hpp"
#include "config/schema.hpp"
#include "config/values.hpp"
#include "config/yaml.hpp"

namespace mergebot::config {
namespace {

constexpr int most_approvals = 100;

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

void check_rule(const Rule& rule, const yaml::Node& node) {
  if (rule.patterns.empty()) {
    yaml::fail(*node.find("patterns"), "a rule needs at least one pattern; `\"*\"` covers every file");
  }
  // What remains when a list's entries are commented out must not switch review off, or open a rule to everybody.
  const auto* approvers = node.find("approved_by");
  if (approvers != nullptr && approvers->is_null()) {
    yaml::fail(*approvers, "list the approvers, or write `[]` for a rule that needs no review");
  }
  if (const auto* authors = node.find("authors"); authors != nullptr && rule.authors.empty()) {
    yaml::fail(*authors, "list the authors, or leave the key out for a rule that serves anybody's PR");
  }
  if (rule.min_approvals == 0 && rule.authors.empty()) {
    yaml::fail(*node.find("min_approvals"), "only a rule with `authors` may need no approval; write 1 or more");
  }
  if (rule.min_approvals > 0 && approvers == nullptr) yaml::fail(node, "this entry lacks `approved_by`");
  check_enough_approvers(rule, node);
}

schema::Binding bind_rule(Rule& rule) {
  using namespace schema;
  const auto keys = section({
      {"name", text(rule.name), "What replies call the rule", true},
      {"patterns", list(rule.patterns), "The paths that it covers; a leading - excludes", true},
      {"approved_by", list(rule.approved_by, as_approver), "Logins, org/team, role:write, role:maintain or role:admin"},
      {"mandatory_checks_name", list(rule.mandatory_checks), "Each selects the checks whose names contain it"},
      {"ignore_flaky_failures", flag(rule.ignore_flaky_failures), "Tolerates failures that are shown to be unrelated"},
      {"min_approvals", number(rule.min_approvals, 0, most_approvals), "0 needs authors"},
      {"authors", list(rule.authors, as_login_or_team), "The rule serves only PRs that are wholly theirs"},
  });
  return checked(keys, [&rule](const yaml::Node& node) { check_rule(rule, node); });
}

}  // namespace

Rules parse_rules(std::string_view bytes) {
  const auto parsed = yaml::parse_policy(bytes);
  const auto& root = *parsed;
  Rules rules;
  if (root.kind != yaml::Kind::scalar) schema::list_of(rules, bind_rule).read(root);
  if (rules.empty()) {
    yaml::fail(root, "there are no rules; write a list of rules, each with `name`, `patterns` and `approved_by`");
  }
  return rules;
}

nlohmann::ordered_json rules_to_json(const Rules& rules) {
  auto bound = rules;
  auto list = schema::list_of(bound, bind_rule).write();
  for (auto& rule : list) {
    if (rule.at("authors").empty()) rule.erase("authors");
  }
  return list;
}

nlohmann::ordered_json rules_schema() {
  return schema::published("mergebot rules",
                           {{"type", "array"}, {"minItems", 1}, {"items", schema::shape_of<Rule>(bind_rule)}});
}

}  // namespace mergebot::config
