#include "engine/features/rebase/ghstack.hpp"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "base/errors.hpp"
#include "base/markdown.hpp"
#include "core/merge/stack.hpp"
#include "engine/facts/stack.hpp"
#include "store/landings.hpp"

namespace mergebot::engine {
namespace {

/// ghstack refuses to submit commits that say this, which keeps people from working on these branches by mistake.
constexpr std::string_view ghstack_poison = "[ghstack-poisoned]";

class GhstackRebaser {
 public:
  GhstackRebaser(const FactPorts& ports, Rebase rebase)
      : ports_(ports),
        mirror_(ports.mirror),
        bot_(ports.repo.signature(ports.repo.now())),
        rebase_(std::move(rebase)),
        below_(mirror_.commit(rebase_.onto_tip)) {}

  RebasePlan plan(const store::Remark& remark, const Pull& top) {
    const auto stack = find_stack(ports_, top);
    if (stack.problem) return refusal({stack.problem->cause});
    for (const auto& pull : stack.pulls) read_branches(pull);
    const auto top_orig = tips_.find(ghstack_orig_branch(top).value());
    if (top_orig != tips_.end() && mirror_.is_ancestor(rebase_.onto_tip, top_orig->second)) return RebaseNotNeeded{};
    check_target(stack);
    for (const auto& pull : stack.pulls) {
      if (pull.number == top.number) continue;
      for (auto& cause : objections_to_rebasing(ports_, remark, pull)) causes_.push_back(std::move(cause));
    }
    if (!causes_.empty()) return refusal(causes_);
    for (const auto& pull : stack.pulls) {
      if (auto cause = restack(pull)) return refusal({std::move(*cause)});
    }
    return rebase_;
  }

 private:
  static messages::RebaseRefusal refusal(Strings causes) { return {std::move(causes), messages::ByHand::ghstack}; }

  void read_branches(const Pull& pull) {
    std::vector<Sha> commits{pull.head};
    for (const auto& name : {pull.base, pull.head_branch, ghstack_orig_branch(pull).value()}) {
      const auto branch = ports_.refs.branch(name);
      if (!branch) {
        causes_.push_back(fmt::format("ghstack's branch {} is missing.", markdown::code(name)));
        continue;
      }
      if (auto never = why_never_rewritten(name, branch->is_protected, shared_branches(ports_))) {
        causes_.push_back(std::move(*never));
      }
      commits.push_back(tips_[name] = branch->tip);
    }
    if (!mirror_.fetch(commits)) throw TransientError("a branch of the stack cannot be fetched yet");
  }

  void check_target(const Stack& stack) {
    if (!rebase_.within_base) {
      causes_.push_back(fmt::format("That branch has commits that {}, where the stack would land, lacks.",
                                    markdown::code(stack.target)));
    }
    const auto landing = ports_.repo.query(store::latest_landing, stack.landed_below);
    if (landing && !mirror_.is_ancestor(landing->commit, rebase_.onto_tip)) {
      causes_.push_back(fmt::format("#{}, below this PR, has landed but has not reached that branch. Rebase onto {}.",
                                    stack.landed_below, markdown::code(stack.target)));
    }
  }

  /// Puts the PR's own diff, which is what was reviewed, on what is below it. Says why not, if it cannot.
  std::optional<std::string> restack(const Pull& pull) {
    const auto orig_branch = ghstack_orig_branch(pull).value();
    const auto old_orig = mirror_.commit(tips_.at(orig_branch));
    const auto& old_base = tips_.at(pull.base);
    const auto start = mirror_.merge_base(old_base, pull.head);
    if (!start || old_orig.tree != mirror_.commit(pull.head).tree) {
      return fmt::format("The branches of #{} disagree: something other than ghstack has pushed to one.", pull.number);
    }
    const auto applied = mirror_.apply(*start, below_.tree, pull.head);
    if (applied.tree.empty()) {
      return fmt::format("#{} conflicts in {}.", pull.number, markdown::code_list(applied.conflicts, 20));
    }
    if (applied.tree == below_.tree) {
      return fmt::format("#{} would be left empty, because that branch already has its changes.", pull.number);
    }
    const auto message = fmt::format("Rebase onto {}\n\n{}\n", rebase_.onto, ghstack_poison);
    const auto write = [&](const Sha& tree, std::vector<Sha> parents, const std::string& text) {
      return mirror_.write_commit(
          {.tree = tree, .parents = std::move(parents), .author = old_orig.author, .committer = bot_, .message = text});
    };
    std::vector<Sha> base_parents{old_base};
    if (old_base != rebase_.onto_tip) base_parents.push_back(rebase_.onto_tip);
    const auto base = write(below_.tree, base_parents, message);
    const auto head = write(applied.tree, {pull.head, base}, message);
    below_ = {.id = write(applied.tree, {below_.id}, with_ghstack_source_id(old_orig.message, applied.tree)),
              .tree = applied.tree};
    rebase_.moves.push_back({0, pull.base, old_base, base});
    rebase_.moves.push_back({0, orig_branch, old_orig.id, below_.id});
    rebase_.moves.push_back({pull.number, pull.head_branch, pull.head, head});
    return std::nullopt;
  }

  const FactPorts& ports_;
  git::Mirror& mirror_;
  git::Signature bot_;
  Rebase rebase_;
  git::Commit below_;  // the new `orig` commit of the PR below, or the target's tip
  std::map<std::string, Sha> tips_;
  Strings causes_;
};

}  // namespace

RebasePlan plan_ghstack_rebase(const FactPorts& ports, const store::Remark& remark, const Pull& top, Rebase rebase) {
  return GhstackRebaser(ports, std::move(rebase)).plan(remark, top);
}

}  // namespace mergebot::engine
