#include "sandbox/git_store.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <utility>

#include "process/process.hpp"

namespace mergebot::sandbox {
namespace {

namespace fs = std::filesystem;

constexpr const char* git_configuration = R"([core]
  bare = true
  fsync = none
[gc]
  auto = 0
[receive]
  autogc = false
  denyDeleteCurrent = refuse
  hideRefs = refs/pull
[fastimport]
  unpackLimit = 0
[pack]
  threads = 1
[uploadpack]
  allowFilter = true
  allowAnySHA1InWant = true
)";

File file_with_mode(std::string content, std::string mode) {
  File file(std::move(content));
  file.mode = std::move(mode);
  return file;
}

process::Result run_git(const fs::path& directory, Strings arguments, const std::string& input,
                        const std::string& protocol) {
  arguments.insert(arguments.begin(), "git");
  const char* path = std::getenv("PATH");
  return process::run(
      {.arguments = std::move(arguments),
       .environment = {{"PATH", path ? path : "/usr/bin"}, {"GIT_CONFIG_NOSYSTEM", "1"}, {"GIT_PROTOCOL", protocol}},
       .input = input,
       .directory = directory});
}

std::string import_line(const std::string& path, const File& file) {
  const std::string quoted = replace_all(replace_all(replace_all(path, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
  if (file.mode.empty()) return fmt::format("D \"{}\"\n", quoted);
  if (file.mode == "160000") return fmt::format("M 160000 {} \"{}\"\n", file.content, quoted);
  return fmt::format("M {} inline \"{}\"\ndata {}\n{}\n", file.mode, quoted, file.content.size(), file.content);
}

}  // namespace

File File::executable(std::string text) { return file_with_mode(std::move(text), "100755"); }
File File::symlink(std::string target) { return file_with_mode(std::move(target), "120000"); }
File File::submodule(Sha commit) { return file_with_mode(std::move(commit), "160000"); }
File File::removed() { return file_with_mode({}, {}); }

std::int64_t account_id(const std::string& login) {
  std::int64_t id = 0;
  for (const char letter : lower(login)) id = (id * 31 + static_cast<unsigned char>(letter)) % 9'000'000;
  return id + 1'000'000;
}

std::string email_of(const std::string& login) {
  return fmt::format("{}+{}@users.noreply.127.0.0.1", account_id(login), login);
}

GitStore::GitStore(fs::path directory, const Clock& clock, const GitStore* upstream)
    : directory_(std::move(directory)), clock_(clock) {
  fs::create_directories(directory_ / "refs");
  if (upstream) {
    fs::create_directory_symlink(upstream->directory_ / "objects", directory_ / "objects");
  } else {
    fs::create_directories(directory_ / "objects" / "pack");
  }
  std::ofstream(directory_ / "config") << git_configuration;
}

std::string GitStore::run(const Strings& arguments, const std::string& input) const {
  auto result = run_git(directory_, arguments, input, {});
  if (!result.succeeded()) throw std::runtime_error("git " + join(arguments, " ") + ": " + result.errors);
  return std::move(result.output);
}

std::optional<std::string> GitStore::attempt(const Strings& arguments) const {
  auto result = run_git(directory_, arguments, {}, {});
  if (!result.succeeded()) return std::nullopt;
  return std::move(result.output);
}

std::string GitStore::serve(const Strings& arguments, const std::string& input, const std::string& protocol) const {
  return run_git(directory_, arguments, input, protocol).output;
}

Sha GitStore::ref(const std::string& name) const {
  Sha target;
  if (!contains(name, "..") && fs::is_regular_file(directory_ / name)) std::ifstream(directory_ / name) >> target;
  return target;
}

std::map<std::string, Sha> GitStore::refs(const std::string& prefix) const {
  std::map<std::string, Sha> found;
  const fs::path root = directory_ / prefix;
  if (!fs::exists(root)) return found;
  for (const auto& entry : fs::recursive_directory_iterator(root)) {
    const std::string name = entry.path().lexically_relative(root);
    if (entry.is_regular_file()) found[name] = ref(prefix + name);
  }
  return found;
}

void GitStore::set_ref(const std::string& name, const Sha& target) {
  const fs::path path = directory_ / name;
  if (target.empty()) {
    fs::remove(path);
    return;
  }
  // A fetch may be reading it.
  fs::create_directories(path.parent_path());
  std::ofstream(directory_ / "next-ref") << target << '\n';
  fs::rename(directory_ / "next-ref", path);
}

void GitStore::set_default_branch(const std::string& name) {
  std::ofstream(directory_ / "HEAD") << "ref: refs/heads/" << name << '\n';
}

Sha GitStore::write(const NewCommit& commit) {
  return write_as(commit, fmt::format("{} <{}>", commit.author, email_of(commit.author)));
}

Sha GitStore::write_as(const NewCommit& commit, const std::string& author) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(clock_.now()).time_since_epoch().count();
  const std::string message = std::string(trim(commit.message)) + "\n";
  std::string stream = fmt::format("commit refs/scratch\nmark :1\ncommitter {} {} +0000\ndata {}\n{}\n", author,
                                   seconds, message.size(), message);
  for (std::size_t index = 0; index < commit.parents.size(); ++index) {
    stream += fmt::format("{} {}\n", index == 0 ? "from" : "merge", commit.parents[index]);
  }
  if (!commit.tree.empty()) stream += fmt::format("M 040000 {} \"\"\n", commit.tree);
  for (const auto& [path, file] : commit.files) stream += import_line(path, file);
  stream += "\nget-mark :1\nreset refs/scratch\n";  // The reset leaves no ref behind.
  return Sha(trim(run({"fast-import", "--quiet"}, stream)));
}

std::optional<Sha> GitStore::merge(const Sha& ours, const Sha& theirs) const {
  const auto output = attempt({"merge-tree", "--write-tree", ours, theirs});
  if (!output) return std::nullopt;
  return Sha(trim(*output));
}

std::optional<Sha> GitStore::replay(const Sha& tip, const Sha& onto) {
  Commit current = log({"-1", onto}).front();
  for (const auto& commit : log({"--reverse", "--topo-order", "--no-merges", tip, "^" + onto})) {
    // Giving our side the commit's own parent makes that parent the merge base.
    const auto tree = merge(write({.parents = commit.parents, .tree = current.tree}), commit.id);
    if (!tree) return std::nullopt;
    current.id = write_as({.parents = {current.id}, .message = commit.message, .tree = *tree},
                          fmt::format("{} <{}>", commit.author_name, commit.author_email));
    current.tree = *tree;
  }
  return current.id;
}

std::vector<Commit> GitStore::log(const Strings& revisions) const {
  Strings arguments{"log", "-z", "--format=%H%x00%T%x00%P%x00%an%x00%ae%x00%B"};
  arguments.insert(arguments.end(), revisions.begin(), revisions.end());
  arguments.emplace_back("--");
  const std::string output = run(arguments);
  const auto views = split(output, std::string_view("\0", 1));
  const Strings fields(views.begin(), views.end());
  std::vector<Commit> commits;
  for (std::size_t at = 0; at + 5 < fields.size(); at += 6) {
    Commit commit{fields[at], fields[at + 1], {}, fields[at + 3], fields[at + 4], fields[at + 5]};
    for (const auto parent : split(fields[at + 2], " ")) {
      if (!parent.empty()) commit.parents.emplace_back(parent);
    }
    commits.push_back(std::move(commit));
  }
  return commits;
}

bool GitStore::is_ancestor(const Sha& ancestor, const Sha& descendant) const {
  return attempt({"merge-base", "--is-ancestor", ancestor, descendant}).has_value();
}

std::optional<std::string> GitStore::file(const std::string& revision, const std::string& path) const {
  return attempt({"cat-file", "blob", revision + ":" + path});
}

}  // namespace mergebot::sandbox
