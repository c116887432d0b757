#include <algorithm>
#include <utility>

#include "simulation/stand_ins.hpp"

namespace mergebot::simulation {
namespace {

constexpr std::string_view branch_refs = "refs/heads/";

struct BranchUpdate {
  std::string branch;
  git::RefUpdate update;
  Oracle::Sequel sequel;
};

git::PushResult receive_push(Hub& hub, const std::vector<BranchUpdate>& updates) {
  for (const auto& [branch, update, sequel] : updates) {
    const auto tip = hub.tip_if_any(branch);
    const bool forward = tip.empty() || update.target.empty() || hub.history.is_ancestor(tip, update.target);
    if (tip != update.target && !(update.lease ? *update.lease == tip : forward))
      return {git::PushStatus::moved, "stale"};
  }
  for (const auto& [branch, update, sequel] : updates) {
    if (hub.tip_if_any(branch) == update.target) continue;
    sequel();
    hub.move_branch(branch, update.target, bot_login);
  }
  return {};
}

class HubMirror final : public git::Mirror {
 public:
  HubMirror(const Surroundings& around, std::set<Sha>& on_disk)
      : around_(around), history_(around.hub.history), on_disk_(on_disk) {}

  bool fetch(const std::vector<git::Id>& commits) override {
    const bool has_all = std::ranges::all_of(commits, [&](const Sha& id) { return on_disk_.contains(id); });
    return around_.wire.call({"fetch", has_all ? Channel::local : Channel::git}, [&] {
      for (const auto& id : commits) {
        if (on_disk_.contains(id)) continue;
        if (!around_.hub.commits.contains(id)) return false;
        on_disk_.insert(history_.ancestors(id).begin(), history_.ancestors(id).end());
      }
      return true;
    });
  }

  std::map<std::string, git::Id> remote_refs(const std::string& prefix) override {
    return around_.wire.call({"remote_refs", Channel::git}, [&] {
      std::map<std::string, git::Id> refs;
      for (const auto& [branch, tips] : around_.hub.branches) {
        if (const auto ref = std::string(branch_refs) + branch; ref.starts_with(prefix)) refs[ref] = tips.back();
      }
      return refs;
    });
  }

  git::Commit commit(const git::Id& id) override {
    return run_on("commit", {id}, [&] { return history_.commit(id); });
  }

  std::vector<git::Commit> commits_between(const git::Id& exclude, const git::Id& tip, int limit) override {
    auto found = run_on("commits_between", {exclude, tip}, [&] { return history_.between(exclude, tip); });
    if (std::ssize(found) > limit) found.erase(found.begin(), found.end() - limit);
    return found;
  }

  std::vector<git::Commit> first_parents(const git::Id& exclude, const git::Id& tip, int limit,
                                         const Strings& paths) override {
    return run_on("first_parents", {exclude, tip}, [&] {
      std::vector<git::Commit> found;
      for (auto id = tip; std::ssize(found) < limit && (exclude.empty() || !history_.is_ancestor(id, exclude));) {
        const auto& each = history_.commit(id);
        const auto changed =
            history_.changed_paths(each.parents.empty() ? history_.add_tree({}) : each.parents.front(), id);
        if (paths.empty() || std::ranges::find_first_of(changed, paths) != changed.end()) found.push_back(each);
        if (each.parents.empty()) break;
        id = each.parents.front();
      }
      return found;
    });
  }

  std::optional<git::Id> merge_base(const git::Id& left, const git::Id& right) override {
    return run_on("merge_base", {left, right}, [&] { return history_.merge_base(left, right); });
  }

  bool is_ancestor(const git::Id& ancestor, const git::Id& descendant) override {
    return run_on("is_ancestor", {descendant}, [&] { return history_.is_ancestor(ancestor, descendant); });
  }

  std::vector<git::ChangedPath> changed_paths(const git::Id& from, const git::Id& to) override {
    std::vector<git::ChangedPath> changed;
    for (auto& path : run_on("changed_paths", {from, to}, [&] { return history_.changed_paths(from, to); })) {
      changed.push_back({std::move(path)});
    }
    return changed;
  }

  std::optional<std::string> read_file(const git::Id& root, const std::string& path,
                                       std::size_t /*max_bytes*/) override {
    return run_on("read_file", {root}, [&] {
      const auto& files = history_.files(root);
      return files.contains(path) && files.at(path) != symbolic_link ? std::optional(files.at(path)) : std::nullopt;
    });
  }

  /// Here a file's text is its id.
  Strings existing_paths(const git::Id& root, const Strings& paths) override {
    return run_on("existing_paths", {root}, [&] {
      auto existing = paths;
      std::erase_if(existing, [&](const std::string& path) { return !history_.files(root).contains(path); });
      return existing;
    });
  }

  std::map<std::string, git::Id> list_folder(const git::Id& root, const std::string& folder) override {
    return run_on("list_folder", {root}, [&] {
      std::map<std::string, git::Id> listed;
      for (const auto& [path, text] : history_.files(root)) {
        if (path.starts_with(folder + "/")) listed.emplace(path, text);
      }
      return listed;
    });
  }

  std::optional<Strings> read_contents(const std::vector<git::Id>& ids, std::size_t /*max_bytes*/) override {
    return ids;
  }

  git::MergedTree apply(const git::Id& base, const git::Id& ours, const git::Id& theirs) override {
    return run_on("apply", {base, ours, theirs}, [&] { return history_.apply(base, ours, theirs); });
  }

  git::MergedTree merge(const git::Id& ours, const git::Id& theirs) override {
    return run_on("git merge", {ours, theirs},
                  [&] { return history_.apply(history_.merge_base(ours, theirs).value(), ours, theirs); });
  }

  git::Id write_commit(const git::Commit& written) override {
    return run_on("write_commit", written.parents,
                  [&] { return *on_disk_.insert(history_.add_commit(written)).first; });
  }

  git::PushResult push(const std::vector<git::RefUpdate>& updates) override { return send("", updates); }
  git::PushResult push_to(const git::RemoteSource& /*remote*/, const std::vector<git::RefUpdate>& updates) override {
    return send("fork:", updates);
  }

 private:
  void require(const Strings& ids) const {
    for (const auto& id : ids) {
      if (!id.empty() && !History::is_tree(id) && !on_disk_.contains(id)) throw git::Failure(id + " was not fetched");
    }
  }

  template <typename Work>
  std::invoke_result_t<Work> run_on(std::string_view name, const Strings& ids, Work work) {
    return around_.wire.call({name, Channel::local}, [&] {
      require(ids);
      return work();
    });
  }

  git::PushResult send(const std::string& place, const std::vector<git::RefUpdate>& updates) {
    if (updates.empty()) return {};
    std::vector<BranchUpdate> sent;
    for (const auto& update : updates) {
      require({update.target});
      const auto branch = place + update.ref.substr(branch_refs.size());
      sent.push_back({branch, update, around_.oracle.sends_push(branch, update.target)});
    }
    return around_.wire.call({"push", Channel::git, true}, [&] {
      for (const auto& each : sent) {
        around_.journal.note("the bot pushes {}:{}", short_sha(each.update.target), each.branch);
      }
      around_.wire.maybe_hold_back([&hub = around_.hub, sent] { receive_push(hub, sent); });
      return receive_push(around_.hub, sent);
    });
  }

  Surroundings around_;
  History& history_;
  std::set<Sha>& on_disk_;
};

class HubMirrors final : public git::Mirrors {
 public:
  HubMirrors(const Surroundings& around, std::set<Sha>& on_disk) : around_(around), on_disk_(on_disk) {}

  std::unique_ptr<git::Mirror> open(const std::string& /*name*/, git::RemoteSource /*remote*/) override {
    return std::make_unique<HubMirror>(around_, on_disk_);
  }
  void shut_down() override { around_.wire.crashed = true; }

 private:
  Surroundings around_;
  std::set<Sha>& on_disk_;
};

}  // namespace

std::unique_ptr<git::Mirrors> make_mirrors(const Surroundings& around, std::set<Sha>& on_disk) {
  return std::make_unique<HubMirrors>(around, on_disk);
}

}  // namespace mergebot::simulation
