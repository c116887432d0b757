#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/pull.hpp"

/// A CI label keeps the tag LABEL/N at the head of PR N. `patterns` are those of `labels.ci_tags`.
namespace mergebot {

/// By name, without "refs/tags/". An empty commit means that the tag does not exist.
using TagTargets = std::map<std::string, Sha>;

/// A person put the label on the PR, by hand or through a command.
struct Labelling {
  std::string label;
  std::string login;
};

/// Those who have approved exactly `head`, or put a CI label on it. One with write access among them vets it.
[[nodiscard]] Strings vouchers_for(const Sha& head, const std::vector<Review>& oldest_first,
                                   const std::vector<Labelling>& of_that_head, const Strings& patterns);

/// One for each CI label of the PR.
[[nodiscard]] TagTargets wanted_ci_tags(const Pull& pull, const Strings& patterns, bool head_is_vetted);

/// Whether the name is one that a CI label would have given to a tag of this PR.
[[nodiscard]] bool is_ci_tag_of(std::string_view name, int pull, const Strings& patterns);

}  // namespace mergebot
