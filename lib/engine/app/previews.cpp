#include "engine/app/previews.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "core/gate/unknown_names.hpp"
#include "engine/facts/pull_checks.hpp"
#include "engine/facts/reading.hpp"
#include "engine/facts/reviews.hpp"
#include "engine/facts/situation.hpp"
#include "engine/features/diagnosis/publishing.hpp"
#include "engine/repo/merges.hpp"
#include "store/activity.hpp"
#include "store/ci.hpp"
#include "store/ci_summaries.hpp"
#include "store/merges.hpp"
#include "store/trunk_breakages.hpp"

namespace mergebot::engine {
namespace {

constexpr std::size_t most_pulls_previewed = 1000;
constexpr int most_reads_for_a_preview = 30;
constexpr Duration longest_reading_for_a_preview = std::chrono::seconds(8);

std::vector<Check> classified_checks(const FactPorts& ports, const Comparison& comparison, const Sha& head) {
  const auto report = ports.repo.query(store::ci_report, head);
  auto checks = fold_checks(report, ports.repo.bot().login);
  classify_from_store(ports.repo, comparison, checks);
  return checks;
}

/// Unlike recall_situation(), this gives one that news has overtaken, and schedules nothing.
std::optional<Situation> last_situation(const FactPorts& ports, const store::KnownPull& pull) {
  auto kept = ports.situations.find(ports.repo.id, pull.number);
  if (!kept || !pull.open || !kept->pull().open || kept->pull().head != pull.head) return std::nullopt;
  for (auto& layer : kept->layers) {
    layer.facts.checks = ports.repo.read([&](store::Db& db) { return recall_checks(ports.repo, db, layer); });
    classify_from_store(ports.repo, layer.comparison, layer.facts.checks);
  }
  return kept;
}

bool is_up_to_date(const FactPorts& ports, const std::optional<Situation>& situation) {
  return situation && ports.repo.query(is_current, *situation);
}

class Previewer {
 public:
  Previewer(const FactPorts& ports, const Policy& draft)
      : ports_(ports),
        stored_(std::make_shared<Policy>(ports.repo.policy())),
        drafted_(std::make_shared<Policy>(draft)) {}

  /// Nothing if the PR cannot be read now.
  std::optional<VerdictChange> judge_twice(const store::KnownPull& pull) {
    try {
      auto situation = last_situation(ports_, pull);
      if (!is_up_to_date(ports_, situation) && reads_left_-- > 0 && ports_.repo.now() < deadline_) {
        situation = read_situation(ports_, pull.number);
      }
      if (!situation) return std::nullopt;
      return VerdictChange{pull.number, verdict_under(stored_, *situation), verdict_under(drafted_, *situation)};
    } catch (const TransientError&) {
      reads_left_ = 0;
    } catch (const forge::Refused&) {
      // Such as for a PR that has been deleted.
    }
    return std::nullopt;
  }

 private:
  Verdict verdict_under(const std::shared_ptr<const Policy>& policy, Situation& situation) {
    situation.policy = policy;
    for (auto& layer : situation.layers) {
      read_code_owners(ports_, *policy, situation.target_tip, layer);
      want_teams(reads_, *policy, layer.facts);
      reads_.read();
      layer.facts.people.teams.insert(reads_.people().teams.begin(), reads_.people().teams.end());
    }
    return verdict_in_force(ports_.repo, situation);
  }

  const FactPorts& ports_;
  std::shared_ptr<const Policy> stored_;
  std::shared_ptr<const Policy> drafted_;
  FreshReads reads_{ports_};
  int reads_left_ = most_reads_for_a_preview;
  Instant deadline_ = ports_.repo.now() + longest_reading_for_a_preview;
};

Strings checks_of_recent_commits(const Repo& repo, const std::vector<int>& pulls) {
  constexpr std::size_t most_heads_read = 50;
  auto names = mapped(repo.query(store::trunk_jobs), &store::TrunkJob::name);
  for (std::size_t i = 0; i < std::min(pulls.size(), most_heads_read); ++i) {
    const auto head = repo.query(store::known_pull, pulls[i]).value().head;
    for (auto& check : fold_checks(repo.query(store::ci_report, head), repo.bot().login))
      names.push_back(std::move(check.name));
  }
  return names;
}

void look_for_surprises(const FactPorts& ports, const Policy& draft, const std::vector<int>& pulls, Preview& preview) {
  for (const int pull : ports.repo.query(store::active_merges)) {
    if (!draft.settings.queue.enabled && merge_of(ports.repo, pull).value().in_queue())
      preview.unqueued.push_back(pull);
  }
  preview.unknown_checks = unknown_checks(draft, checks_of_recent_commits(ports.repo, pulls));
  if (unknown_labels(draft.settings, {}).empty()) return;
  try {
    preview.unknown_labels = unknown_labels(draft.settings, ports.issues.labels());
  } catch (const std::runtime_error&) {
    return;  // the forge cannot be asked, and no label is called unknown on a guess
  }
}

}  // namespace

RememberedPull remembered_pull(Parts& parts, store::RepoId repo, const store::KnownPull& pull) {
  if (!parts.bot.known_identity()) {
    const auto report = parts.records.store.read([&](store::Db& db) { return store::ci_report(db, repo, pull.head); });
    return {.checks = fold_checks(report, "")};
  }
  const Wiring wiring(parts, parts.open(repo), forge::Urgency::cosmetic);
  const auto& ports = wiring.facts;
  const auto situation = last_situation(ports, pull);
  if (!situation) {
    const auto summary = ports.repo.query(store::ci_summary, pull.number);
    return {.checks = classified_checks(ports, {{pull.number}, pull.head, pull.base, summary.merge_base}, pull.head)};
  }
  return {verdict_in_force(ports.repo, *situation), is_up_to_date(ports, situation), situation->own().facts.checks};
}

std::optional<int> remembered_freeze(Parts& parts, store::RepoId repo) {
  return parts.records.store.read([&](store::Db& db) -> std::optional<int> {
    const auto revision = store::repo(db, repo).revision;
    for (const int number : store::open_pull_numbers(db, repo)) {
      const auto kept = parts.situations.find(repo, number);
      if (kept && kept->repo_revision == revision && !kept->problem) return kept->own().facts.freeze;
    }
    return std::nullopt;
  });
}

Ownership owners_on_default_branch(Parts& parts, store::RepoId repo, const Strings& paths) {
  const Wiring wiring(parts, parts.open(repo), forge::Urgency::cosmetic);
  const auto tip = fetch_tip(wiring.forge, wiring.mirror, wiring.repo.remote.default_branch);
  return tip ? code_owners_at(wiring.facts, *tip, paths) : Ownership{};
}

Preview preview_draft(Parts& parts, store::RepoId repo, const Policy& draft) {
  auto numbers = parts.records.store.read([&](store::Db& db) { return store::open_pull_numbers(db, repo); });
  Preview preview{.unjudged = static_cast<int>(numbers.size())};
  if (!parts.bot.known_identity()) return preview;
  numbers.resize(std::min(numbers.size(), most_pulls_previewed));
  const Wiring wiring(parts, parts.open(repo), forge::Urgency::cosmetic);
  const auto& ports = wiring.facts;
  look_for_surprises(ports, draft, numbers, preview);
  Previewer previewer(ports, draft);
  for (const int number : numbers) {
    const auto pull = ports.repo.query(store::known_pull, number);
    auto change = pull ? previewer.judge_twice(*pull) : std::nullopt;
    if (!change) continue;
    ++preview.judged;
    --preview.unjudged;
    if (change->before.readiness() != change->after.readiness()) preview.changes.push_back(std::move(*change));
  }
  return preview;
}

}  // namespace mergebot::engine
