#include "engine/remembered.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "engine/merging.hpp"
#include "engine/situation.hpp"
#include "store/activity.hpp"
#include "store/ci.hpp"
#include "store/ci_summaries.hpp"

namespace mergebot::engine {
namespace {

constexpr std::size_t most_pulls_previewed = 1000;
constexpr int most_reads_for_a_preview = 30;
constexpr Duration longest_reading_for_a_preview = std::chrono::seconds(8);

std::vector<Check> classified_checks(const Context& context, const Comparison& comparison, const Sha& head) {
  const auto report = context.read([&](store::Db& db) { return store::ci_report(db, context.repo.id, head); });
  auto checks = fold_checks(report, context.bot().login);
  classify_from_store(context, comparison, checks);
  return checks;
}

/// Unlike recall_situation(), this gives one that news has overtaken, and schedules nothing.
std::optional<Situation> last_situation(const Context& context, const store::KnownPull& pull) {
  const auto kept = context.services.situations.find({context.repo.id, pull.number});
  if (!kept || !pull.open || !kept->pull().open || kept->pull().head != pull.head) return std::nullopt;
  auto situation = *kept;
  for (auto& layer : situation.layers) {
    layer.facts.checks = classified_checks(context, layer.comparison, layer.facts.pull.head);
  }
  return situation;
}

bool is_up_to_date(const Context& context, const std::optional<Situation>& situation) {
  return situation && context.read([&](store::Db& db) { return is_current(db, context.repo.id, *situation); });
}

MergeOptions options_in_force(const Context& context, const Situation& situation) {
  const auto merge = merge_of(context, situation.pull().number);
  return merge && merge->active() && merge->pulls == situation.pinned() ? merge->options : MergeOptions{};
}

class Previewer {
 public:
  Previewer(const Context& context, const Draft& draft)
      : context_(context), stored_(std::make_shared<Policy>(context.policy())) {
    drafted_ =
        std::make_shared<Policy>(Policy{draft.rules.value_or(stored_->rules), draft.rules ? "" : stored_->rules_error,
                                        draft.settings.value_or(stored_->settings)});
  }

  /// Nothing if the PR cannot be read now.
  std::optional<VerdictChange> judge_twice(const store::KnownPull& pull) {
    try {
      auto situation = last_situation(context_, pull);
      if (!is_up_to_date(context_, situation) && reads_left_-- > 0 && context_.now() < deadline_) {
        situation = read_situation(context_, pull.number);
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
      for (const auto& team : teams_to_read(policy->rules, layer.facts.files)) {
        if (!teams_.contains(team)) teams_.emplace(team, context_.project().team_members(team));
        layer.facts.people.teams[team] = teams_.at(team);
      }
    }
    return judge(situation, options_in_force(context_, situation), context_.now()).verdict;
  }

  const Context& context_;
  std::shared_ptr<const Policy> stored_;
  std::shared_ptr<const Policy> drafted_;
  MapIgnoringCase<Strings> teams_;
  int reads_left_ = most_reads_for_a_preview;
  Instant deadline_ = context_.now() + longest_reading_for_a_preview;
};

}  // namespace

RememberedPull remembered_pull(Services& services, store::RepoId repo, const store::KnownPull& pull) {
  if (!services.known_identity()) {
    const auto report = services.store.read([&](store::Db& db) { return store::ci_report(db, repo, pull.head); });
    return {.checks = fold_checks(report, "")};
  }
  const Context context(services, {.repo = repo, .number = pull.number}, forge::Urgency::cosmetic);
  const auto situation = last_situation(context, pull);
  if (!situation) {
    const auto summary = context.read([&](store::Db& db) { return store::ci_summary(db, repo, pull.number); });
    return {.checks = classified_checks(context, {{pull.number}, pull.head, pull.base, summary.merge_base}, pull.head)};
  }
  return {judge(*situation, options_in_force(context, *situation), context.now()).verdict,
          is_up_to_date(context, situation), situation->own().facts.checks};
}

Preview preview_draft(Services& services, store::RepoId repo, const Draft& draft) {
  auto numbers = services.store.read([&](store::Db& db) { return store::open_pull_numbers(db, repo); });
  Preview preview{.unjudged = static_cast<int>(numbers.size())};
  if (numbers.empty() || !services.known_identity()) return preview;
  numbers.resize(std::min(numbers.size(), most_pulls_previewed));
  const Context context(services, {.repo = repo}, forge::Urgency::cosmetic);
  Previewer previewer(context, draft);
  for (const int number : numbers) {
    const auto pull = context.read([&](store::Db& db) { return store::known_pull(db, repo, number); });
    auto change = pull ? previewer.judge_twice(*pull) : std::nullopt;
    if (!change) continue;
    ++preview.judged;
    --preview.unjudged;
    if (change->before.readiness() != change->after.readiness()) preview.changes.push_back(std::move(*change));
  }
  return preview;
}

}  // namespace mergebot::engine
