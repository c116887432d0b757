#include "engine/repo/policy_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "config/documents.hpp"

namespace mergebot::engine {
namespace {

Strings paths_of_both_kinds(const forge::Site& site) {
  auto paths = policy_paths(store::DocumentKind::rules, site);
  const auto more = policy_paths(store::DocumentKind::settings, site);
  paths.insert(paths.end(), more.begin(), more.end());
  return paths;
}

store::PolicyFile read_first(git::Mirror& mirror, const Sha& root, const Strings& paths, const Strings& present) {
  store::PolicyFile file{.commit = root};
  const auto found = std::ranges::find_first_of(paths, present);
  if (found == paths.end()) return file;
  file.path = *found;
  try {
    const auto bytes = mirror.read_file(root, file.path, config::max_document_bytes);
    if (!bytes) throw InputError("it is a link or a folder; put the file itself there");
    file.text = config::decode_text(*bytes);
  } catch (const InputError& error) {
    file.unreadable = error.what();
  }
  return file;
}

}  // namespace

Strings policy_paths(store::DocumentKind kind, const forge::Site& site) {
  const auto names = kind == store::DocumentKind::rules
                         ? Strings{"merge_rules.yaml", "merge_rules.yml", "merge_rules.json"}
                         : Strings{"mergebot.yaml", "mergebot.yml"};
  Strings paths;
  paths.reserve(site.folders.size() * names.size());
  for (const auto& folder : site.folders) {
    for (const auto& name : names) paths.push_back(fmt::format("{}/{}", folder, name));
  }
  return paths;
}

bool is_policy_file(std::string_view path) {
  static const Strings all = paths_of_both_kinds({.folders = {".github", ".gitea", ".forgejo"}});
  return includes(all, path);
}

PolicyFiles read_policy_files(git::Mirror& mirror, const Sha& root, const forge::Site& site) {
  const auto present = mirror.existing_paths(root, paths_of_both_kinds(site));
  return {read_first(mirror, root, policy_paths(store::DocumentKind::rules, site), present),
          read_first(mirror, root, policy_paths(store::DocumentKind::settings, site), present)};
}

}  // namespace mergebot::engine
