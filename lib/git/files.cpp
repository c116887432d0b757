#include "git/files.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "base/errors.hpp"

namespace mergebot::git {
namespace {

constexpr std::size_t max_bytes_of_paths = std::size_t{1} << 20;
constexpr std::size_t max_bytes_of_files = std::size_t{1} << 30;
constexpr std::size_t max_batch_header_bytes = 64;

struct Batch {
  Strings contents;
  Strings missing;
};

/// Each object is "SIZE\nCONTENT\n" or "ID missing\n".
Batch parse_batch(std::string_view output) {
  Batch batch;
  while (!output.empty()) {
    const auto header = output.substr(0, output.find('\n'));
    output.remove_prefix(std::min(header.size() + 1, output.size()));
    if (header.ends_with(" missing")) {
      batch.missing.emplace_back(header.substr(0, header.find(' ')));
      continue;
    }
    std::size_t size = 0;
    std::from_chars(header.data(), header.data() + header.size(), size);
    batch.contents.emplace_back(output.substr(0, size));
    output.remove_prefix(std::min(size + 1, output.size()));
  }
  return batch;
}

std::optional<Batch> read_batch(const Access& access, const std::vector<TreeFile>& files, std::size_t max_bytes) {
  Call call{.arguments = {"cat-file", "--batch=%(objectsize)"},
            .max_output = std::min(max_bytes, max_bytes_of_files) + files.size() * max_batch_header_bytes};
  for (const auto& file : files) call.input += file.blob + "\n";
  const auto result = access.storage().run(call);
  if (result.ending == process::Ending::too_much_output) return std::nullopt;
  if (!result.succeeded()) throw_failure("cat-file", result);
  return parse_batch(result.output);
}

}  // namespace

void add_paths(Strings& arguments, const Strings& paths) {
  std::size_t bytes = 0;
  for (const auto& path : paths) bytes += path.size() + 1 + sizeof(char*);
  if (bytes > max_bytes_of_paths) throw InputError("The names of the files come to more than 1 MiB.");
  arguments.emplace_back("--");
  arguments.insert(arguments.end(), paths.begin(), paths.end());
}

std::vector<TreeFile> list_files(const Access& access, const Id& root, const Strings& paths) {
  Call call{.arguments = {"ls-tree", "-z", "--full-tree", root}};
  add_paths(call.arguments, paths);
  const auto output = access.output_of(call);
  std::vector<TreeFile> files;
  for (const auto entry : nul_fields(output)) {  // "100644 blob ID<tab>PATH"
    const auto tab = entry.find('\t');
    const auto path = entry.substr(tab + 1);
    if (entry.starts_with("100")) {
      files.push_back({std::string(path), Id(split(entry.substr(0, tab), " ").back())});
    }
  }
  return files;
}

Strings list_paths(const Access& access, const Id& root, const Strings& paths) {
  Call call{.arguments = {"ls-tree", "-z", "--full-tree", "--name-only", root}};
  add_paths(call.arguments, paths);
  const auto output = access.output_of(call);
  const auto names = nul_fields(output);
  return {names.begin(), names.end()};
}

std::vector<TreeFile> find_files(const Access& access, const Id& root, const Strings& paths) {
  const std::set<std::string_view> wanted(paths.begin(), paths.end());
  auto files = list_files(access, root, paths);
  std::erase_if(files, [&](const TreeFile& file) { return !wanted.contains(file.path); });
  return files;
}

std::optional<Strings> read_files(const Access& access, const std::vector<TreeFile>& files, std::size_t max_bytes) {
  auto batch = read_batch(access, files, max_bytes);
  if (batch && !batch->missing.empty()) {
    access.fetch_blobs(batch->missing);
    batch = read_batch(access, files, max_bytes);
  }
  if (!batch) return std::nullopt;
  if (batch->contents.size() != files.size()) throw Damaged("A file that was fetched cannot be read.");
  std::size_t bytes = 0;
  for (const auto& content : batch->contents) bytes += content.size();
  if (bytes > max_bytes) return std::nullopt;
  return std::move(batch->contents);
}

std::vector<ChangedPath> compare_trees(const Access& access, const Id& from, const Id& to) {
  const auto output =
      access.output_of({.arguments = {"diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none",
                                      from + "^{tree}", to + "^{tree}", "--"},
                        .settled = true});
  const auto fields = nul_fields(output);
  std::vector<ChangedPath> changes;
  for (std::size_t at = 0; at + 1 < fields.size(); at += 2) {  // ":MODE MODE ID ID STATUS", then the path
    const bool submodule = fields[at].starts_with(":160000") || contains(fields[at], " 160000 ");
    changes.push_back({std::string(fields[at + 1]), submodule});
  }
  return changes;
}

}  // namespace mergebot::git
