#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <iterator>
#include <mutex>
#include <type_traits>
#include <utility>

#include "base/errors.hpp"
#include "git/access.hpp"
#include "git/commit_text.hpp"
#include "git/files.hpp"
#include "git/merge.hpp"
#include "git/mirror.hpp"
#include "git/names.hpp"
#include "git/signing.hpp"
#include "git/transfer.hpp"

namespace mergebot::git {
namespace {

std::vector<Commit> read_log(const Access& access, Strings options, const Id& exclude, const Id& tip, int limit,
                             const Strings& paths) {
  require_id(tip);
  options.push_back(fmt::format("--max-count={}", std::max(limit, 0)));
  options.push_back(tip + "^{commit}");
  if (!exclude.empty()) {
    require_id(exclude);
    options.push_back("^" + exclude + "^{commit}");
  }
  Call call{.arguments = log_arguments(), .settled = true};
  call.arguments.insert(call.arguments.end(), options.begin(), options.end());
  add_paths(call.arguments, paths);
  return parse_log(access.output_of(call));
}

/// Puts the operator's committer and signature on a commit.
class Committer {
 public:
  explicit Committer(const Options& options) : name_(options.committer_name), email_(options.committer_email) {
    if (!options.signing_key.empty()) key_.emplace(options.signing_key);
  }

  [[nodiscard]] Signature in_place_of(Signature given) const {
    return email_.empty() ? std::move(given) : Signature{name_, email_, given.time, given.zone};
  }

  [[nodiscard]] std::string object_of(Commit commit) const {
    commit.committer = in_place_of(commit.committer);
    return key_ ? key_->sign(commit_object(commit)) : commit_object(commit);
  }

 private:
  std::string name_;
  std::string email_;
  std::optional<SigningKey> key_;
};

class DiskMirror final : public Mirror {
 public:
  DiskMirror(std::shared_ptr<Storage> storage, RemoteSource origin, Committer committer)
      : storage_(std::move(storage)),
        origin_(std::move(origin)),
        committer_(std::move(committer)),
        fetched_generation_(storage_->generation()) {}

  bool fetch(const std::vector<Id>& commits) override {
    guarded([&] { storage_->tidy(); });
    return with_access([&](const Access& access) {
      fetched_generation_ = storage_->generation();
      return fetch_commits(access, commits);
    });
  }

  std::map<std::string, Id> remote_refs(const std::string& prefix) override {
    return with_access([&](const Access& access) { return list_remote_refs(access, prefix); });
  }

  Commit commit(const Id& id) override {
    return with_access([&](const Access& access) {
      auto commits = read_log(access, {"--no-walk"}, "", id, 1, {});
      if (commits.empty() || commits.front().id != id) throw Failure(id + " is not a commit.");
      return std::move(commits.front());
    });
  }

  [[nodiscard]] Signature committer_for(Signature given) const override {
    return committer_.in_place_of(std::move(given));
  }

  std::vector<Commit> commits_between(const Id& exclude, const Id& tip, int limit) override {
    return with_access([&](const Access& access) {
      return read_log(access, {"--topo-order", "--reverse"}, exclude, tip, limit, {});
    });
  }

  std::vector<Commit> first_parents(const Id& exclude, const Id& tip, int limit, const Strings& paths) override {
    Strings possible;
    std::ranges::copy_if(paths, std::back_inserter(possible), is_tree_path);
    if (possible.empty() && !paths.empty()) limit = 0;
    return with_access(
        [&](const Access& access) { return read_log(access, {"--first-parent"}, exclude, tip, limit, possible); });
  }

  std::optional<Id> merge_base(const Id& left, const Id& right) override {
    require_ids({left, right});
    return with_access([&](const Access&) -> std::optional<Id> {
      const auto result = storage_->run({.arguments = {"merge-base", left, right}, .settled = true});
      if (result.status == 1) return std::nullopt;
      if (!result.succeeded()) throw_failure("merge-base", result);
      return Id(trim(result.output));
    });
  }

  bool is_ancestor(const Id& ancestor, const Id& descendant) override {
    require_ids({ancestor, descendant});
    return with_access([&](const Access& access) {
      const auto result =
          storage_->run({.arguments = {"merge-base", "--is-ancestor", ancestor, descendant}, .settled = true});
      if (result.status <= 1) return result.status == 0;
      // Histories are whole, so what is not here is no ancestor of what is.
      const auto objects = access.look_up({ancestor, descendant});
      if (objects[0].type == "commit" || objects[1].type != "commit") throw_failure("merge-base", result);
      return false;
    });
  }

  std::vector<ChangedPath> changed_paths(const Id& from, const Id& to) override {
    require_ids({from, to});
    return with_access([&](const Access& access) { return compare_trees(access, from, to); });
  }

  std::optional<std::string> read_file(const Id& root, const std::string& path, std::size_t max_bytes) override {
    require_id(root);
    return with_access([&](const Access& access) -> std::optional<std::string> {
      if (!is_tree_path(path)) return std::nullopt;
      const auto files = find_files(access, root, {path});
      if (files.empty()) return std::nullopt;
      auto contents = read_files(access, files, max_bytes);
      if (!contents) throw InputError(fmt::format("{} is larger than {} bytes.", one_line(path), max_bytes));
      return std::move(contents->front());
    });
  }

  Strings existing_paths(const Id& root, const Strings& paths) override {
    require_id(root);
    return with_access([&](const Access& access) { return list_paths(access, root, paths); });
  }

  std::map<std::string, Id> list_folder(const Id& root, const std::string& folder) override {
    require_id(root);
    return with_access([&](const Access& access) {
      std::map<std::string, Id> listed;
      if (!is_tree_path(folder)) return listed;
      for (auto& file : list_files(access, root, {folder + "/"})) listed.emplace(file.path, std::move(file.blob));
      return listed;
    });
  }

  std::optional<Strings> read_contents(const std::vector<Id>& ids, std::size_t max_bytes) override {
    require_ids(ids);
    const auto files = mapped(ids, [](const Id& id) { return TreeFile{.blob = id}; });
    return with_access([&](const Access& access) { return read_files(access, files, max_bytes); });
  }

  MergedTree apply(const Id& base, const Id& ours, const Id& theirs) override {
    require_ids({base, ours, theirs});
    return with_access([&](const Access& access) { return apply_change(access, base, ours, theirs); });
  }

  MergedTree merge(const Id& ours, const Id& theirs) override {
    require_ids({ours, theirs});
    return with_access([&](const Access& access) { return merge_commits(access, ours, theirs); });
  }

  void prepare_push(const Id& tree, const Id& onto) override {
    require_ids({tree, onto});
    with_access([&](const Access& access) { access.fetch_blobs_of({tree, "--not", onto + "^{tree}"}); });
  }

  Id write_commit(const Commit& commit) override {
    Strings parts = commit.parents;
    parts.push_back(commit.tree);
    require_ids(parts);
    return with_access([&](const Access& access) {
      const auto objects = access.look_up(parts);
      for (const auto& object : objects) {
        const std::string type = &object == &objects.back() ? "tree" : "commit";
        if (object.type != type) throw Failure(fmt::format("{} is not a {} in the git mirror.", object.id, type));
      }
      return Id(trim(access.output_of(
          {.arguments = {"hash-object", "-t", "commit", "-w", "--stdin"}, .input = committer_.object_of(commit)})));
    });
  }

  PushResult push(const std::vector<RefUpdate>& updates) override { return push_to(origin_, updates); }

  PushResult push_to(const RemoteSource& remote, const std::vector<RefUpdate>& updates) override {
    return with_access([&](const Access& access) { return push_updates(access, remote, updates); });
  }

 private:
  static void require_ids(const Strings& ids) { std::ranges::for_each(ids, require_id); }

  /// Turns trouble with the mirror's files into a TransientError, after which starting over can work.
  template <typename Work>
  std::invoke_result_t<Work> guarded(const Work& work) {
    const int generation = storage_->generation();
    try {
      return work();
    } catch (const Damaged& damage) {
      storage_->discard(generation);
      throw TransientError(fmt::format("The git mirror was damaged and will be fetched again: {}", damage.what()));
    } catch (const std::filesystem::filesystem_error& error) {
      throw TransientError(fmt::format("The git mirror's directory cannot be used: {}", error.what()));
    } catch (const TransientError&) {
      storage_->suspect_litter();
      throw;
    }
  }

  template <typename Work>
  std::invoke_result_t<Work, const Access&> with_access(const Work& work) {
    return guarded([&] {
      const Access access(*storage_, origin_);
      try {
        return work(access);
      } catch (const Failure& failure) {
        // Git says the same of an id that was never here and of one that was lost. Our refs tell the two apart.
        if (!storage_->run({.arguments = {"rev-list", "--quiet", "--no-walk", "--all"}}).succeeded()) {
          throw Damaged(failure.what());
        }
        if (fetched_generation_ != storage_->generation()) {
          throw TransientError(fmt::format("The git mirror was made again since the last fetch: {}", failure.what()));
        }
        throw;
      }
    });
  }

  std::shared_ptr<Storage> storage_;
  RemoteSource origin_;
  Committer committer_;
  std::atomic<int> fetched_generation_;
};

class DiskMirrors final : public Mirrors {
 public:
  DiskMirrors(std::shared_ptr<Runner> runner, const Options& options)
      : runner_(std::move(runner)), directory_(std::filesystem::absolute(options.directory)), committer_(options) {}

  std::unique_ptr<Mirror> open(const std::string& name, RemoteSource remote) override {
    const auto path = directory_ / directory_name(name);
    const std::scoped_lock lock(mutex_);
    auto& storage = storages_[name];
    if (!storage) storage = std::make_shared<Storage>(runner_, answers_, path);
    return std::make_unique<DiskMirror>(storage, std::move(remote), committer_);
  }

  void shut_down() override { runner_->shut_down(); }

 private:
  std::shared_ptr<Runner> runner_;
  std::shared_ptr<SettledAnswers> answers_ = std::make_shared<SettledAnswers>(std::size_t{2} << 20U);
  std::filesystem::path directory_;
  Committer committer_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Storage>> storages_;
};

void require_recent_git(const Runner& runner) {
  const std::string need = "mergebot needs git 2.38 or later on its PATH";
  std::string answer;
  try {
    answer = runner.run("/dev/null", {.arguments = {"version"}}).output;
  } catch (const TransientError& error) {
    throw InputError(need + ": " + error.what());
  }
  std::pair version{0, 0};
  if (std::sscanf(answer.c_str(), "git version %4d.%4d", &version.first, &version.second) != 2 ||
      version < std::pair{2, 38}) {
    throw InputError(need + ", but found \"" + shorten(one_line(trim(answer)), 100) + "\".");
  }
}

}  // namespace

std::unique_ptr<Mirrors> make_mirrors(const Options& options) {
  if (options.directory.empty()) throw InputError("The git mirrors need a directory.");
  auto runner = std::make_shared<Runner>(options);
  require_recent_git(*runner);
  return std::make_unique<DiskMirrors>(std::move(runner), options);
}

}  // namespace mergebot::git
