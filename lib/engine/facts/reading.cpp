#include "engine/facts/reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/errors.hpp"
#include "base/markdown.hpp"
#include "core/diagnosis/quarantine.hpp"
#include "engine/facts/fresh_reads.hpp"
#include "engine/facts/investigation.hpp"
#include "engine/facts/landed_below.hpp"
#include "engine/facts/marking_issues.hpp"
#include "engine/facts/pull_checks.hpp"
#include "engine/facts/reviews.hpp"
#include "engine/facts/stack.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/outbox.hpp"
#include "engine/repo/picture.hpp"
#include "engine/repo/policy.hpp"
#include "engine/repo/remote.hpp"
#include "store/pulls.hpp"

namespace mergebot::engine {
namespace {

/// One reading of a situation, step by step.
class SituationReader {
 public:
  SituationReader(const FactPorts& ports, int number, Purpose purpose)
      : ports_(ports),
        number_(number),
        for_landing_(purpose == Purpose::may_land && ports.urgency == forge::Urgency::landing),
        default_branch_(ports.repo.remote.default_branch),
        reads_(ports),
        earlier_(ports.situations.find(ports.repo.id, number)) {}

  Situation read() {
    situation_.repo_revision = ports_.repo.revision;
    read_pull_and_guesses();
    read_stack();
    const auto default_tip = reads_.tip(default_branch_);
    if (pull_.open && !situation_.problem) work_out_changes();
    situation_.policy = default_tip ? ports_.policies.at(ports_.repo, ports_.mirror, *default_tip, ports_.urgency)
                                    : ports_.policies.stored(ports_.repo);
    read_people();
    prepare_push();
    ports_.repo.write([&](const Transaction& tx) {
      for (const auto& layer : situation_.layers) {
        const auto& pull = layer.facts.pull;
        note_what_is_new(tx, pull);
        note_labels_to_remove(tx, pull);
        record_ci(tx, pull.head, reads_.ci(pull.head));
      }
    });
    for (auto& layer : situation_.layers) {
      complete(layer);
      layer.comparison = comparison_for(layer);
      read_checks(ports_, situation_, layer, reads_.ci(layer.facts.pull.head),
                  reads_.required_checks(situation_.target));
      confirm_marking_issues(ports_, layer.facts.pull.head, layer.facts.checks);
    }
    return std::move(situation_);
  }

 private:
  [[nodiscard]] std::optional<store::KnownPull> known(int number) const {
    return ports_.repo.query(store::known_pull, number);
  }

  [[nodiscard]] std::int64_t revision_of(int number) const {
    return known(number).value_or(store::KnownPull{}).revision;
  }

  /// Its webhook may be lost, and the catch-up will no longer see a change.
  void note_what_is_new(const Transaction& tx, const Pull& pull) const {
    const auto before = store::known_pull(tx.db, tx.repo, pull.number);
    if (!store::note_pull(tx.db, tx.repo, pull)) return;
    // For a landing that read the PR a moment earlier.
    if (before && (before->head != pull.head || before->base != pull.base))
      store::revise_pull(tx.db, tx.repo, pull.number);
    if (pull.updated_at >= ports_.repo.first_seen_at) tx.announce(PullFound{pull});
  }

  /// One round trip is enough when nothing has changed but the checks.
  void read_pull_and_guesses() {
    const auto guess = known(number_);
    reads_.want([&] { pull_ = ports_.pulls.pull(number_); });
    reads_.want([&] { outages_ = ports_.issues.open_issues(std::string(freeze_label)); });
    reads_.want_reviews(number_);
    reads_.want_tip(default_branch_);
    reads_.want([&] {
      for_landing_ ? ports_.policies.look_at_home(ports_.repo, ports_.urgency)
                   : ports_.policies.follow_owner(ports_.repo, ports_.urgency);
    });
    if (guess) {
      revision_ = guess->revision;
      reads_.want_tip(guess->base);
      reads_.want_role(guess->author);
      // The forge remembers accounts, so the landing need not wait for this one.
      reads_.want([this, author = guess->author] { static_cast<void>(account_of(ports_.members, author)); });
    }
    if (guess && guess->open) reads_.want_ci(guess->head);
    if (guess) reads_.want_required_checks(earlier_ ? earlier_->target : guess->base);
    if (earlier_) {
      for (const auto& opinion : earlier_->own().facts.opinions) reads_.want_role(opinion.review.reviewer);
      want_teams(reads_, *earlier_->policy, earlier_->own().facts);
    }
    reads_.read();
  }

  void read_stack() {
    // Taken before the PRs are read, so that news which comes meanwhile shows as news.
    std::map<int, std::int64_t> revisions{{number_, revision_}};
    const auto merge = merge_of(ports_.repo, number_).value_or(Merge{});
    for (const auto& pinned : merge.pulls) revisions.try_emplace(pinned.number, revision_of(pinned.number));
    auto stack = find_stack(ports_, pull_);
    situation_.target = stack.target;
    situation_.landed_below = stack.landed_below;
    situation_.problem = stack.problem;
    situation_.in_doubt = stack.in_doubt;
    reads_.want_tip(stack.target);
    reads_.want_required_checks(stack.target);
    for (auto& pull : stack.pulls) {
      reads_.want_reviews(pull.number);
      reads_.want_ci(pull.head);
      reads_.want_tip(pull.base);
      const auto revision = revisions.contains(pull.number) ? revisions.at(pull.number) : revision_of(pull.number);
      situation_.layers.push_back({.facts = {.pull = std::move(pull)}, .revision = revision});
    }
    reads_.read();
    situation_.target_tip = tip_of(stack.target);
    for (auto& layer : situation_.layers)
      layer.change.placement = {layer.facts.pull.head, tip_of(layer.facts.pull.base)};
    situation_.layers.front().change.placement.landed_below = stack.commit_below;
  }

  Sha tip_of(const std::string& branch) {
    const auto& tip = reads_.tip(branch);
    if (!tip && !situation_.problem) {
      situation_.problem =
          Blocker{BlockerKind::base_not_allowed, fmt::format("The branch {} does not exist.", markdown::code(branch)),
                  "Restore it, or change the PR's base."};
    }
    return tip.value_or("");
  }

  [[nodiscard]] const Change* earlier_change(const Placement& placement) const {
    if (!earlier_) return nullptr;
    const auto found =
        std::ranges::find(earlier_->layers, placement, [](const Layer& layer) { return layer.change.placement; });
    return found == earlier_->layers.end() ? nullptr : &found->change;
  }

  void work_out_changes() {
    std::vector<Sha> commits{situation_.target_tip};
    for (const auto& layer : situation_.layers) {
      commits.insert(commits.end(), {layer.change.placement.head, layer.change.placement.base_tip});
    }
    if (!ports_.mirror.fetch(commits)) throw TransientError("a commit that the forge named cannot be fetched yet");
    auto onto = situation_.target_tip;
    for (auto& layer : situation_.layers) {
      auto placement = layer.change.placement;
      placement.onto = onto;
      const auto* same = earlier_change(placement);
      layer.change = same != nullptr ? *same : work_out_change(ports_.mirror, placement);
      if (&layer == &situation_.layers.front()) leave_out_landed_below(ports_, situation_);
      if (auto stale = left_behind_by_base(ports_, situation_.target, layer)) situation_.problem = std::move(stale);
      onto = layer.change.tree;
      if (layer.change.merge_base.empty()) {
        situation_.problem =
            Blocker{BlockerKind::conflict, fmt::format("#{} shares no history with its base.", layer.facts.pull.number),
                    "Rebase it onto its base."};
      }
    }
  }

  /// Mostly while checks run, and always before the last look, so that only the two requests of a push come after it.
  void prepare_push() const {
    const auto& change = situation_.own().change;
    const bool pushes = situation_.policy->settings.merge.method == MergeMethod::push || situation_.layers.size() > 1;
    if (pushes && !change.tree.empty() && earlier_change(change.placement) == nullptr)
      ports_.mirror.prepare_push(change.tree, situation_.target_tip);
  }

  void take_over_lookups(Layer& layer) const {
    if (!earlier_) return;
    for (const auto& before : earlier_->layers) {
      if (before.facts.pull.number != layer.facts.pull.number) continue;
      if (before.facts.pull.head == layer.facts.pull.head) layer.lookups.pushes = before.lookups.pushes;
      if (before.change.placement != layer.change.placement || before.change.files != layer.change.files) continue;
      layer.lookups = before.lookups;
      layer.facts.ownership = before.facts.ownership;
    }
  }

  void read_people() {
    for (const auto& outage : outages_) reads_.want_role(outage.author);
    for (auto& layer : situation_.layers) {
      layer.facts.files = layer.change.files;
      take_over_lookups(layer);
      read_code_owners(ports_, *situation_.policy, situation_.target_tip, layer);
      want_people(ports_, reads_, *situation_.policy, layer);
    }
    reads_.read();
  }

  void complete(Layer& layer) {
    auto& facts = layer.facts;
    facts.default_branch = default_branch_;
    facts.target = situation_.target;
    facts.submodules = layer.change.submodules;
    facts.conflicts = layer.change.conflicts;
    facts.changes_nothing = layer.change.empty;
    ports_.policies.judge_change(ports_.repo, ports_.mirror, layer.change.placement.onto, layer.change.tree, facts);
    facts.people = reads_.people();
    for (const auto& outage : outages_) {
      if (freezes_merges(outage, facts.people.role_of(outage.author))) facts.freeze = outage.number;
    }
    weigh_reviews(ports_, reads_, layer);
  }

  /// In a stack, the PRs below are no evidence: they would land too.
  [[nodiscard]] Comparison comparison_for(const Layer& layer) const {
    const auto& pull = layer.facts.pull;
    Comparison comparison{.head = pull.head, .branch = situation_.target, .merge_base = layer.change.merge_base};
    if (!comparison.merge_base.empty() && pull.base != situation_.target) {
      comparison.merge_base = ports_.mirror.merge_base(situation_.target_tip, pull.head).value_or("");
    }
    for (const auto& below : situation_.layers) {
      comparison.pulls.push_back(below.facts.pull.number);
      if (&below == &layer) break;
    }
    comparison.fixes = issues_said_fixed(pull.title + "\n" + pull.body);
    return with_own_landings(ports_.repo, ports_.mirror, std::move(comparison));
  }

  const FactPorts& ports_;
  int number_;
  bool for_landing_;
  std::string default_branch_;
  FreshReads reads_;
  std::optional<Situation> earlier_;
  Pull pull_;
  std::int64_t revision_ = 0;
  std::vector<Issue> outages_;
  Situation situation_;
};

}  // namespace

Situation read_situation(const FactPorts& ports, int number, Purpose purpose) {
  auto situation = SituationReader(ports, number, purpose).read();
  ports.situations.keep(ports.repo.id, situation);
  diagnose_from_store(ports, situation);
  return situation;
}

std::optional<Situation> recall_situation(const FactPorts& ports, int number) {
  auto situation = ports.situations.find(ports.repo.id, number);
  if (!situation) return std::nullopt;
  const bool current = ports.repo.read([&](store::Db& db) {
    if (!is_current(db, ports.repo.id, *situation)) return false;
    for (auto& layer : situation->layers) layer.facts.checks = recall_checks(ports.repo, db, layer);
    return true;
  });
  if (!current) return std::nullopt;
  diagnose_from_store(ports, *situation);
  return situation;
}

}  // namespace mergebot::engine
