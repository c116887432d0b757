#include "core/labels/ci_tags.hpp"

#include <fmt/core.h>

#include "base/wildcard.hpp"
#include "core/gate/gate.hpp"
#include "core/gate/label_requirements.hpp"

namespace mergebot {

Strings vouchers_for(const Sha& head, const std::vector<Review>& oldest_first,
                     const std::vector<Labelling>& of_that_head, const Strings& patterns) {
  Strings logins;
  const auto add = [&](const std::string& login) {
    if (!includes_ignoring_case(logins, login)) logins.push_back(login);
  };
  for (const auto& labelling : of_that_head) {
    if (matches_any_ignoring_case(patterns, labelling.label)) add(labelling.login);
  }
  for (const auto& review : standing_reviews(oldest_first)) {
    if (review.state == ReviewState::approved && review.commit == head) add(review.reviewer);
  }
  return logins;
}

TagTargets wanted_ci_tags(const Pull& pull, const Strings& patterns, bool head_is_vetted) {
  TagTargets tags;
  for (const auto& label : labels_matching(patterns, pull.labels)) {
    tags[fmt::format("{}/{}", label, pull.number)] = pull.open && head_is_vetted ? pull.head : "";
  }
  return tags;
}

bool is_ci_tag_of(std::string_view name, int pull, const Strings& patterns) {
  const auto ending = fmt::format("/{}", pull);
  return name.ends_with(ending) && matches_any_ignoring_case(patterns, name.substr(0, name.size() - ending.size()));
}

}  // namespace mergebot
