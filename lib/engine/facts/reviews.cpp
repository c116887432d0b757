#include "engine/facts/reviews.hpp"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

#include "base/errors.hpp"
#include "core/rules/review_history.hpp"
#include "store/landings.hpp"
#include "store/pulls.hpp"
#include "store/reviews.hpp"

namespace mergebot::engine {
namespace {

constexpr Duration recent_past_of_a_base = std::chrono::days(30);

Ownership ownership_at(git::Mirror& mirror, const Sha& tip, const Strings& paths, OwnersDialect dialect) {
  for (const auto& file : owners_files(dialect)) {
    try {
      const auto text = mirror.read_file(tip, file, most_bytes_of_owners);
      if (!text) continue;
      auto ownership = owners_of(paths, *text, dialect);
      ownership.file = file;
      return ownership;
    } catch (const InputError& error) {
      return {.file = file, .error = error.what()};
    }
  }
  return {};
}

bool touches_files_of(const Change& change, const std::vector<git::ChangedPath>& paths) {
  return std::ranges::any_of(paths,
                             [&](const auto& each) { return std::ranges::binary_search(change.files, each.path); });
}

/// Whether carrying the change from `from` to `to` over to `onto` would do anything, or conflict.
bool would_alter(git::Mirror& mirror, const Sha& onto, const Sha& from, const Sha& to) {
  const auto tree = mirror.apply(from, onto, to).tree;
  return tree.empty() || !mirror.changed_paths(onto, tree).empty();
}

/// What a clean rebase or update of `head` onto `start` would leave, for the first of `bases` from which there is one.
/// One that gives `wanted` is preferred.
Sha tree_of_clean_rebase(git::Mirror& mirror, const Sha& head, const std::vector<Sha>& bases, const Sha& start,
                         const Sha& wanted) {
  Sha first;
  if (head.empty() || !mirror.fetch({head})) return first;
  for (const auto& base : bases) {
    const auto fork_point = !base.empty() && mirror.fetch({base}) ? mirror.merge_base(base, head) : std::nullopt;
    auto tree = fork_point ? mirror.apply(*fork_point, start, head).tree : Sha();
    if (tree == wanted) return tree;
    if (first.empty()) first = std::move(tree);
  }
  return first;
}

/// What git cannot work out counts as a change.
PushEffect effect_of_push(git::Mirror& mirror, const Change& change, const Push& push,
                          const std::vector<BaseChange>& retargets) {
  const auto& placement = change.placement;
  const auto& head = placement.head;
  if (!mirror.fetch({push.after})) return PushEffect::lasts;
  const bool on_target = !placement.landed_below.empty() && mirror.is_ancestor(placement.landed_below, push.after);
  const auto& base_tip = on_target ? placement.onto : placement.base_tip;
  const auto start = mirror.merge_base(base_tip, push.after);
  if (!start) return PushEffect::lasts;
  if (*start == push.after) return PushEffect::on_base;

  // A rebase may also leave out what the PR had from a former base, such as a lower PR that has landed.
  std::vector<Sha> bases{placement.base_tip};
  std::ranges::transform(retargets, std::back_inserter(bases), &BaseChange::former_tip);
  auto clean = tree_of_clean_rebase(mirror, push.before, bases, *start, mirror.commit(push.after).tree);
  if (clean.empty()) clean = *start;  // the whole branch is this push's work
  const auto paths = mirror.changed_paths(clean, push.after);
  if (paths.empty()) return PushEffect::none;

  const bool in_reach = touches_files_of(change, paths) || mirror.is_ancestor(push.after, head);
  const bool lasts =
      in_reach && would_alter(mirror, head, push.after, clean) && would_alter(mirror, base_tip, clean, push.after);
  return lasts ? PushEffect::lasts : PushEffect::none;
}

Strings owners_of_kind(const Policy& policy, const PullFacts& facts, ApproverKind kind) {
  if (!policy.settings.merge.code_owners) return {};
  Strings owners;
  for (const auto& group : facts.ownership.groups) {
    std::ranges::copy_if(group.owners, std::back_inserter(owners),
                         [&](const auto& owner) { return approver_kind(owner) == kind; });
  }
  return owners;
}

/// Who pushed matters only to an approval, and to a rule with `authors`.
bool pushers_matter(const Policy& policy, const std::vector<Review>& standing) {
  return std::ranges::count(standing, ReviewState::approved, &Review::state) > 0 ||
         std::ranges::any_of(policy.rules, [](const Rule& rule) { return !rule.authors.empty(); });
}

ReviewHistory review_history(const FactPorts& ports, const FreshReads& reads, const Layer& layer) {
  const auto& pull = layer.facts.pull;
  ReviewHistory history{.base_tip = layer.change.placement.base_tip,
                        .stacked = pull.base != layer.facts.target,
                        .reviews = standing_reviews(reads.reviews(pull.number)),
                        .timeline = reads.timeline(pull.number),
                        .base_changes = ports.repo.query(store::base_changes, pull.number)};
  for (const auto& review : history.reviews) {
    if (const auto tip = ports.repo.query(store::review_base, review.id)) {
      history.tips_seen[review.id] = *tip;
    } else if (history.stacked && !history.base_tip.empty() &&
               base_at(review.submitted_at, pull, history) == BaseThen{}) {
      history.tips_seen[review.id] = ports.repo.write(
          [&](const Transaction& tx) { return store::note_review_base(tx.db, tx.repo, review.id, history.base_tip); });
    }
  }
  return history;
}

PushEffect known_effect_of(git::Mirror& mirror, Layer& layer, const Push& push,
                           const std::vector<BaseChange>& retargets) {
  auto& effects = layer.lookups.push_effects;
  const std::pair key{push.before, push.after};
  if (!effects.contains(key)) effects[key] = effect_of_push(mirror, layer.change, push, retargets);
  return effects[key];
}

/// A retarget makes the commits that the PR had from its former base its own. These pushes brought them there.
Pushes pushes_taken_along(const FactPorts& ports, Layer& layer, const BaseChange& retarget) {
  const auto& pull = layer.facts.pull;
  if (retarget.former_tip.empty() || !ports.mirror.fetch({retarget.former_tip})) return {};
  const auto shared = ports.mirror.merge_base(retarget.former_tip, pull.head);
  if (!shared || known_effect_of(ports.mirror, layer, {.after = *shared}, {}) != PushEffect::lasts) return {};
  auto pushes = ports.refs.pushes_to(retarget.former_branch, pull.created_at - recent_past_of_a_base);
  std::erase_if(pushes,
                [&](const Push& push) { return push.after.empty() || !ports.mirror.is_ancestor(push.after, *shared); });
  return pushes;
}

Changers read_changers(const FactPorts& ports, Layer& layer, const Pushes& recorded,
                       const std::vector<BaseChange>& retargets) {
  const auto& pull = layer.facts.pull;
  const auto effect_of = [&](const Push& push) { return known_effect_of(ports.mirror, layer, push, retargets); };
  const auto heard = ports.repo.query(store::head_pushes, pull.number);
  auto changers = changers_of(pull, pushes_up_to_head(pull, recorded, heard, ports.repo.bot().login), effect_of);
  for (const auto& retarget : retargets) {
    for (auto& login : changers_of(pull, pushes_taken_along(ports, layer, retarget), effect_of).logins) {
      if (!includes_ignoring_case(changers.logins, login)) changers.logins.push_back(std::move(login));
    }
  }
  for (const auto& event : layer.facts.timeline) {
    if (event.kind == PullEventKind::base_changed && !ports.repo.is_bot(event.actor))
      changers.retargeters.push_back(event.actor);
  }
  changers.from_unknown_base = changers.retargeters.size() > retargets.size();
  return changers;
}

}  // namespace

Ownership code_owners_at(const FactPorts& ports, const Sha& tip, const Strings& paths) {
  return ownership_at(ports.mirror, tip, paths, ports.repo.site().owners);
}

void read_code_owners(const FactPorts& ports, const Policy& policy, const Sha& target_tip, Layer& layer) {
  if (!policy.settings.merge.code_owners || layer.facts.files.empty()) return;
  auto& known = layer.lookups;
  if (known.owners_read_at != target_tip) {
    layer.facts.ownership = code_owners_at(ports, target_tip, layer.facts.files);
    known.owners_read_at = target_tip;
  }
}

void want_teams(FreshReads& reads, const Policy& policy, const PullFacts& facts) {
  for (const auto& team : teams_to_read(policy.rules, facts.files, policy.settings.merge.coverage))
    reads.want_team(team);
  for (const auto& entry : policy.settings.merge.automatic) {
    for (const auto& author : entry.author) {
      if (approver_kind(author) == ApproverKind::team) reads.want_team(author);
    }
  }
  if (facts.opinions.empty()) return;
  for (const auto& team : owners_of_kind(policy, facts, ApproverKind::team)) reads.want_team(team);
}

void want_people(const FactPorts& ports, FreshReads& reads, const Policy& policy, Layer& layer) {
  const auto& pull = layer.facts.pull;
  const auto standing = standing_reviews(reads.reviews(pull.number));
  Strings reviewers;
  reviewers.reserve(standing.size());
  for (const auto& review : standing) reviewers.push_back(review.reviewer);
  reads.want_role(pull.author);
  for (const auto& login : reviewers) reads.want_role(login);
  want_teams(reads, policy, layer.facts);
  if (!reviewers.empty()) {
    for (const auto& team : owners_of_kind(policy, layer.facts, ApproverKind::team)) reads.want_team(team);
    for (const auto& email : owners_of_kind(policy, layer.facts, ApproverKind::email))
      reads.want_email(email, reviewers);
  }

  // How a head came about does not change, so a record that reaches it is read once.
  auto& pushes = layer.lookups.pushes;
  const bool reaches_head = pushes && !pushes->empty() && pushes->back().after == pull.head;
  if (!reaches_head && !layer.change.merge_base.empty() && pushers_matter(policy, standing)) {
    reads.want([&ports, &pushes, &pull] { pushes = ports.pulls.head_pushes(pull); });
  }
}

void weigh_reviews(const FactPorts& ports, const FreshReads& reads, Layer& layer) {
  auto& facts = layer.facts;
  const int number = facts.pull.number;
  auto history = review_history(ports, reads, layer);
  facts.opinions = opinions_on(facts.pull, history, [&](const Sha& head, const Sha& base_tip) {
    return is_same_change(ports.mirror, layer.change, head, base_tip);
  });
  facts.timeline = std::move(history.timeline);
  if (const auto& recorded = layer.lookups.pushes; recorded && !layer.change.merge_base.empty()) {
    facts.changers = read_changers(ports, layer, *recorded, history.base_changes);
  }
  ports.repo.read([&](store::Db& db) {
    facts.reverted_at = store::last_reverted_at(db, ports.repo.id, number);
    facts.landed_at = store::last_landed_at(db, ports.repo.id, number, facts.pull.head, facts.target);
    if (const auto known = store::known_pull(db, ports.repo.id, number);
        known && known->head == facts.pull.head && !store::has_head_landed(db, ports.repo.id, known->head)) {
      facts.new_head_seen_at = known->head_seen_at;
    }
    for (const auto& review : history.reviews) {
      facts.landed_at =
          std::max(facts.landed_at, store::last_landed_at(db, ports.repo.id, number, review.commit, facts.target));
    }
  });
}

}  // namespace mergebot::engine
