#include "git/merge.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "git/answers.hpp"
#include "git/commit_text.hpp"
#include "git/files.hpp"
#include "git/names.hpp"

namespace mergebot::git {
namespace {

constexpr std::size_t max_attributes_bytes = std::size_t{16} << 20;

struct MergeReport {
  Id tree;
  std::set<std::string> conflicts;
  std::set<std::string> named_in_conflicts;
  std::set<std::string> merged_by_content;
};

/// The tree; the conflicted paths; an empty field; then messages, each a count, that many paths, a type and a text.
MergeReport parse_merge(std::string_view output) {
  const auto fields = nul_fields(output);
  if (fields.empty() || !is_id(fields[0])) return {};
  MergeReport report{.tree = Id(fields[0])};
  std::size_t at = 1;
  for (; at < fields.size() && !fields[at].empty(); ++at) report.conflicts.emplace(fields[at]);
  for (++at; at < fields.size();) {
    std::size_t count = 0;
    std::from_chars(fields[at].data(), fields[at].data() + fields[at].size(), count);
    if (count == 0 || count + 2 >= fields.size() - at) break;
    const auto type = fields[at + count + 1];
    if (type == "Auto-merging") report.merged_by_content.emplace(fields[at + 1]);
    if (type.starts_with("CONFLICT")) report.named_in_conflicts.emplace(fields[at + 1]);
    at += count + 3;
  }
  return report;
}

MergeReport run_merge(const Access& access, const Id& ours, const Id& theirs, const std::filesystem::path& work_tree) {
  // Git fetches the blobs for rename detection and for content merges itself, in batches.
  const auto result =
      access.talk({.arguments = {"merge-tree", "--write-tree", "-z", "--name-only", "--messages", ours, theirs},
                   .lazy_fetch = true,
                   .work_tree = work_tree},
                  {.origin = &access.origin()});
  auto report = parse_merge(result.output);
  // Status 1 means a conflict only if a tree came with it.
  if (report.tree.empty() || result.status > 1) {
    if (shows_missing_blob(result.errors)) throw_remote_failure("merge-tree", result);
    throw_failure("merge-tree", result);
  }
  if (result.status == 1) {
    report.tree.clear();
    // A directory that was split by renames conflicts although none of its files does.
    if (report.conflicts.empty()) report.conflicts = report.named_in_conflicts;
    if (report.conflicts.empty()) throw Failure("git merge-tree found a conflict but named no file.");
  }
  return report;
}

Strings attribute_files_for(const std::set<std::string>& paths) {
  std::set<std::string> files{".gitattributes"};
  for (const auto& path : paths) {
    for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
      files.insert(path.substr(0, slash) + "/.gitattributes");
    }
  }
  // A crafted tree can hold "..", and these names are about to be written to disk.
  std::erase_if(files, [](const std::string& file) { return !is_tree_path(file); });
  return {files.begin(), files.end()};
}

/// Git reads attributes only from a work tree. They matter only to files that both sides changed, so where they may
/// choose a driver for one of those, merge again in a work tree that holds nothing else.
MergeReport merge_with_attributes(const Access& access, const Id& ours, const Id& theirs) {
  auto report = run_merge(access, ours, theirs, {});
  if (report.merged_by_content.empty()) return report;
  const auto files = find_files(access, ours, attribute_files_for(report.merged_by_content));
  if (files.empty()) return report;
  const auto contents = read_files(access, files, max_attributes_bytes);
  if (!contents) throw Failure("The .gitattributes files are larger than 16 MiB.");
  const auto may_choose_driver = [](const std::string& text) {
    return contains(text, "merge") || contains(text, "binary");
  };
  if (std::ranges::none_of(*contents, may_choose_driver)) return report;

  const Scratch work_tree(access.storage());
  for (std::size_t at = 0; at < files.size(); ++at) work_tree.write(files[at].path, (*contents)[at]);
  return run_merge(access, ours, theirs, work_tree.path());
}

MergedTree merge_present(const Access& access, const Id& ours, const Id& theirs) {
  const auto report = merge_with_attributes(access, ours, theirs);
  // Git moves a file that is in the way of a directory to "PATH~COMMIT", a name that nobody would know.
  std::set<std::string> paths;
  for (const auto& path : report.conflicts)
    paths.insert(replace_all(replace_all(path, "~" + ours, ""), "~" + theirs, ""));
  return {report.tree, {paths.begin(), paths.end()}};
}

}  // namespace

MergedTree merge_commits(const Access& access, const Id& ours, const Id& theirs) {
  // Checked offline first, or git would fetch an unknown commit with all of its history.
  access.resolve({ours + "^{commit}", theirs + "^{commit}"});
  return merge_present(access, ours, theirs);
}

MergedTree apply_change(const Access& access, const Id& base, const Id& ours, const Id& theirs) {
  const auto trees = access.resolve({base + "^{tree}", ours + "^{tree}", theirs + "^{tree}"});
  if (trees[0] == trees[1]) return {trees[2], {}};
  if (trees[0] == trees[2] || trees[1] == trees[2]) return {trees[1], {}};

  // Before git 2.40 merge-tree cannot be given a base, so make a history in which ours is the only one possible.
  const Scratch scratch(access.storage());
  Call write{.arguments = {"hash-object", "-t", "commit", "-w", "--no-filters", "--"}};
  Strings wrappers;
  for (const auto& tree : trees) {
    Commit wrapper{.tree = tree};
    if (!wrappers.empty()) wrapper.parents = {wrappers.front()};
    const auto object = commit_object(wrapper);
    wrappers.push_back(commit_id(object));
    write.arguments.push_back(scratch.write(wrappers.back(), object));
  }
  access.output_of(write);
  return merge_present(access, wrappers[1], wrappers[2]);
}

}  // namespace mergebot::git
