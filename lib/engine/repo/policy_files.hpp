#pragma once

#include <string_view>

#include "core/model/pull.hpp"
#include "forge/forge.hpp"
#include "git/mirror.hpp"
#include "store/documents.hpp"

/// The rules and settings files in a tree.
namespace mergebot::engine {

/// Where the file is looked for. The first that exists counts.
[[nodiscard]] Strings policy_paths(store::DocumentKind kind, const forge::Site& site);
/// Of either kind, on any forge.
[[nodiscard]] bool is_policy_file(std::string_view path);

struct PolicyFiles {
  store::PolicyFile rules;
  store::PolicyFile settings;

  [[nodiscard]] const store::PolicyFile& operator[](store::DocumentKind kind) const {
    return kind == store::DocumentKind::rules ? rules : settings;
  }
  bool operator==(const PolicyFiles&) const = default;
};

[[nodiscard]] PolicyFiles read_policy_files(git::Mirror& mirror, const Sha& root, const forge::Site& site);

}  // namespace mergebot::engine
