#include "engine/diagnosis/investigation.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>
#include <utility>

#include "base/errors.hpp"
#include "base/side_by_side.hpp"
#include "engine/diagnosis/job_failures.hpp"
#include "engine/diagnosis/reporting.hpp"
#include "engine/diagnosis/reruns.hpp"
#include "engine/merging.hpp"
#include "engine/situation.hpp"
#include "store/ci.hpp"
#include "store/merges.hpp"
#include "store/pulls.hpp"

namespace mergebot::engine {
namespace {

constexpr std::size_t logs_side_by_side = 4;

store::Fields fields_of_comparison(const Comparison& comparison) {
  Strings pulls;
  for (const int pull : comparison.pulls) pulls.push_back(std::to_string(pull));
  return {{"pulls", join(pulls, " ")},
          {"head", comparison.head},
          {"onto", comparison.branch},
          {"merge_base", comparison.merge_base}};
}

Comparison comparison_of_task(const Context& context) {
  const auto& fields = context.task.fields;
  Comparison comparison{.head = fields.at("head"), .branch = fields.at("onto"), .merge_base = fields.at("merge_base")};
  for (const auto pull : split(fields.at("pulls"), " ")) comparison.pulls.push_back(std::stoi(std::string(pull)));
  return with_own_landings(context, std::move(comparison));
}

bool same_diagnosis(const Check& left, const Check& right) {
  return std::tie(left.failure_class, left.failure_line, left.evidence) ==
         std::tie(right.failure_class, right.failure_line, right.evidence);
}

/// Fetches what classify() asks for until it asks for nothing new. Returns what is still lacking.
DiagnosisNeeds investigate(const Context& context, const Comparison& comparison, std::vector<Check>& checks,
                           int& logs_left) {
  std::set<std::int64_t> tried;
  auto needs = classify_from_store(context, comparison, checks);
  for (bool looked = false;;) {
    std::vector<std::function<void()>> jobs;
    if (needs.merge_base && !std::exchange(looked, true)) {
      jobs.emplace_back([&] { look_at_merge_base(context, comparison.merge_base); });
    }
    for (const auto& log : needs.logs) {
      if (jobs.size() == logs_side_by_side || logs_left == 0) break;
      if (!tried.insert(log.check.id).second) continue;
      --logs_left;
      jobs.emplace_back([&] { static_cast<void>(try_failures_of(context, log.commit, log.check)); });
    }
    if (jobs.empty()) break;
    side_by_side(jobs);
    const auto before = checks;
    needs = classify_from_store(context, comparison, checks);
    if (std::ranges::equal(before, checks, same_diagnosis)) continue;
    context.write([&](const Transaction& tx) { tell_of_diagnosis(tx, comparison.pulls.back(), comparison.head); });
  }
  if (!needs.reruns.empty()) {
    context.write(
        [&](const Transaction& tx) { want_reruns(tx, comparison.pulls.back(), comparison.head, needs.reruns); });
    needs.reruns.clear();
  }
  return needs;
}

void diagnose_head(Context& context, const TaskKind& kind) {
  const auto comparison = comparison_of_task(context);
  const auto pull =
      context.read([&](store::Db& db) { return store::known_pull(db, context.repo.id, comparison.pulls.back()); });
  if (!pull || !pull->open || pull->head != comparison.head) return;
  auto checks = context.read([&](store::Db& db) {
    return fold_checks(store::ci_report(db, context.repo.id, comparison.head), context.bot().login);
  });
  int logs_left = std::numeric_limits<int>::max();
  const bool done = investigate(context, comparison, checks, logs_left).empty();
  context.finish([&](const Transaction& tx) {
    if (!done) return tx.schedule(kind, context.task.number, context.task.fields, tx.now + log_retry_delay);
    // Another task may have read the logs. A merge command may be under way too, and this runs after it.
    tx.schedule(advance_task, context.task.number);
    schedule_ci_report(tx, comparison.pulls.back());
  });
}

}  // namespace

const TaskKind diagnose_for_merge_task{.name = "diagnose_for_merge",
                                       .lane = "diagnosis",
                                       .run = [](Context& context) { diagnose_head(context, diagnose_for_merge_task); },
                                       .give_up = give_up_merge};
const TaskKind diagnose_task{
    .name = "diagnose", .lane = "diagnosis", .urgency = forge::Urgency::cosmetic, .run = [](Context& context) {
      diagnose_head(context, diagnose_task);
    }};

void diagnose_from_store(const Context& context, Situation& situation) {
  const int number = situation.pull().number;
  for (auto& layer : situation.layers) {
    if (classify_from_store(context, layer.comparison, layer.facts.checks).empty() || !layer.facts.pull.open) continue;
    context.write([&](const Transaction& tx) {
      const bool awaited = !store::merges_with_head(tx.db, tx.repo, layer.comparison.head).empty();
      tx.schedule(awaited ? diagnose_for_merge_task : diagnose_task, number, fields_of_comparison(layer.comparison));
    });
  }
}

void diagnose_in_line(const Context& context, Situation& situation, int most_logs) {
  for (auto& layer : situation.layers) {
    if (!layer.facts.pull.open) continue;
    try {
      if (investigate(context, layer.comparison, layer.facts.checks, most_logs).empty()) continue;
    } catch (const TransientError& error) {
      spdlog::info("diagnosis is put off: repo={} pull={} error={}", context.repo.remote.name, layer.facts.pull.number,
                   one_line(error.what()));
    }
    // A merge that starts now is judged again, which asks for the rest as for any waiting merge.
    context.write([&](const Transaction& tx) { tx.schedule(advance_task, situation.pull().number); });
  }
}

}  // namespace mergebot::engine
