#pragma once

#include <span>
#include <string_view>

#include "config/yaml.hpp"

/// Finding one's way in a workflow's YAML, where nearly everything may be left out.
namespace mergebot::reports {

using config::yaml::Kind;
using config::yaml::Node;

[[nodiscard]] inline const Node* entry_of(const Node* map, std::string_view key) {
  return map == nullptr ? nullptr : map->find(key);
}

/// A value that may be written alone or as a list, or the entries of a map.
[[nodiscard]] inline std::span<const Node> members_of(const Node* node) {
  if (node == nullptr) return {};
  return node->kind == Kind::scalar ? std::span(node, 1) : std::span(node->children);
}

}  // namespace mergebot::reports
