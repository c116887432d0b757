#pragma once

#include <optional>
#include <string>
#include <vector>

#include "git/access.hpp"

/// Reading trees and the files in them.
namespace mergebot::git {

struct TreeFile {
  std::string path;
  Id blob;
};

/// The regular files at `paths` and, for a path that ends in "/", directly in it.
[[nodiscard]] std::vector<TreeFile> list_files(const Access& access, const Id& root, const Strings& paths);
[[nodiscard]] Strings list_paths(const Access& access, const Id& root, const Strings& paths);
/// Those of `paths` that are regular files under `root`.
[[nodiscard]] std::vector<TreeFile> find_files(const Access& access, const Id& root, const Strings& paths);
/// The contents, fetched in one batch if need be. Nothing if together they are larger than `max_bytes`.
[[nodiscard]] std::optional<Strings> read_files(const Access& access, const std::vector<TreeFile>& files,
                                                std::size_t max_bytes);
[[nodiscard]] std::vector<ChangedPath> compare_trees(const Access& access, const Id& from, const Id& to);

/// Adds "--" and `paths`. Throws InputError if they are too many for a command line.
void add_paths(Strings& arguments, const Strings& paths);

}  // namespace mergebot::git
