#include "core/labels/automatic.hpp"

#include <re2/re2.h>

#include <cstddef>

#include "core/gate/label_requirements.hpp"
#include "core/rules/path_patterns.hpp"

namespace mergebot {
namespace {

bool applies_whatever_the_labels(const AutoLabel& rule, const LabelFacts& facts) {
  if (rule.outside_author && facts.outside_author) return true;
  if (rule.title && RE2::PartialMatch(facts.title, RE2(*rule.title, RE2::Quiet))) return true;
  return !rule.paths.empty() && PathPatterns(rule.paths).covers_any(facts.files);
}

}  // namespace

std::vector<AutoLabel> rules_still_open(std::vector<AutoLabel> rules, const Strings& seen) {
  std::erase_if(rules, [&](const AutoLabel& rule) { return includes_ignoring_case(seen, rule.label); });
  return rules;
}

Strings automatic_labels(const std::vector<AutoLabel>& rules, const LabelFacts& facts) {
  auto labels = facts.labels;
  const auto lacks = [&](const AutoLabel& rule) { return !includes_ignoring_case(labels, rule.label); };
  for (const auto& rule : rules) {
    if (lacks(rule) && applies_whatever_the_labels(rule, facts)) labels.push_back(rule.label);
  }
  for (std::size_t before = 0; before != labels.size();) {
    before = labels.size();
    for (const auto& rule : rules) {
      if (lacks(rule) && !labels_matching(rule.has_label, labels).empty()) labels.push_back(rule.label);
    }
  }
  return {labels.begin() + static_cast<std::ptrdiff_t>(facts.labels.size()), labels.end()};
}

}  // namespace mergebot
