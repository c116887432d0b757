#pragma once

#include <string>
#include <string_view>

/// What may reach git's arguments and our own paths.
namespace mergebot::git {

[[nodiscard]] bool is_id(std::string_view text);
/// Throws InputError unless `id` is a full object id.
void require_id(const std::string& id);
/// Throws InputError unless `ref` is valid and starts with "refs/".
void require_full_ref(const std::string& ref);
/// Whether `path` is relative and stays inside its tree.
[[nodiscard]] bool is_tree_path(std::string_view path);
/// A different file name for each mirror's name.
[[nodiscard]] std::string directory_name(const std::string& mirror);

}  // namespace mergebot::git
