#include "engine/trunk/recording.hpp"

#include <algorithm>
#include <ranges>

#include "base/errors.hpp"
#include "core/checks/check_names.hpp"
#include "engine/ci_news.hpp"
#include "engine/diagnosis/job_failures.hpp"
#include "engine/trunk/assessment.hpp"
#include "engine/trunk/stable_branch.hpp"
#include "store/ci.hpp"
#include "store/landings.hpp"
#include "store/trunk.hpp"
#include "store/trunk_actions.hpp"
#include "store/trunk_breakages.hpp"

namespace mergebot::engine {
namespace {

constexpr int usual_trunk_push = 20;
/// After more new commits than this, the history starts afresh.
constexpr int largest_trunk_push = 2000;
constexpr std::size_t longest_trunk_title = 300;

struct TrunkGrowth {
  std::optional<TrunkCommit> known;  // the newest that the branch still has
  std::vector<git::Commit> added;    // newest first
};

TrunkGrowth growth_up_to(const Context& context, const Sha& tip) {
  TrunkGrowth growth;
  for (const int limit : {usual_trunk_push, largest_trunk_push}) {
    growth.added = context.mirror().first_parents("", tip, limit, {});
    context.read([&](store::Db& db) {
      const auto first_known = std::ranges::find_if(growth.added, [&](const git::Commit& commit) {
        growth.known = store::trunk_commit(db, context.repo.id, commit.id);
        return growth.known.has_value();
      });
      growth.added.erase(first_known, growth.added.end());
    });
    if (growth.known || std::ssize(growth.added) < limit) break;
  }
  if (!growth.known && std::ssize(growth.added) > recent_trunk_commits) growth.added.resize(recent_trunk_commits);
  return growth;
}

void follow_trunk(Context& context) {
  const auto tip = context.read([&](store::Db& db) { return store::trunk_tip(db, context.repo.id); });
  if (!tip || !context.mirror().fetch({*tip})) return;
  const auto growth = growth_up_to(context, *tip);
  context.finish([&](const Transaction& tx) {
    auto position = growth.known ? growth.known->position : 0;
    if (store::drop_trunk_commits_after(tx.db, tx.repo, position)) {
      tx.schedule(assess_trunk_task);
      schedule_stable_branch(context, tx);
    }
    for (const auto& commit : growth.added | std::views::reverse) {
      const auto landing = store::landing_of_commit(tx.db, tx.repo, commit.id);
      const auto title = std::string_view(commit.message).substr(0, commit.message.find('\n'));
      store::add_trunk_commit(tx.db, tx.repo,
                              {.sha = commit.id,
                               .position = ++position,
                               .title = shorten(one_line(title), longest_trunk_title),
                               .seen_at = tx.now,
                               .pull = landing ? landing->pull.number : 0,
                               .is_revert = reads_as_revert(commit.message)});
      if (store::has_ci(tx.db, tx.repo, commit.id)) tx.schedule(record_trunk_commit_task, 0, {{"sha", commit.id}});
    }
  });
}

CiReport stored_trunk_ci(const Context& context, const Sha& sha) {
  return own_runs(context.read([&](store::Db& db) { return store::ci_report(db, context.repo.id, sha); }),
                  context.repo.remote.default_branch);
}

bool is_red_result(const TrunkResult& result) { return is_red(result.check.outcome); }

void rejudge_trunk(Context& context) {
  auto commits =
      context.read([&](store::Db& db) { return store::trunk_commits(db, context.repo.id, recent_trunk_commits); });
  for (auto& commit : commits) commit.required = required_on_trunk(context, stored_trunk_ci(context, commit.sha));
  context.finish([&](const Transaction& tx) {
    for (const auto& commit : commits) {
      store::set_trunk_standing(tx.db, tx.repo, commit.sha, commit.required, commit.unfinished);
    }
    tx.schedule(assess_trunk_task);
    schedule_stable_branch(context, tx);
  });
}

void look_at_trunk_commit(Context& context) {
  try {
    read_trunk_ci(context, context.task.fields.at("sha"));
  } catch (const forge::Refused&) {
    return;  // as after a force push; the next round looks again if the commit is still there
  } catch (const TransientError&) {
    return;  // so that looks do not pile up while the forge is down or its allowance is spent
  }
}

void read_trunk_logs(Context& context) {
  const auto& sha = context.task.fields.at("sha");
  const auto results = context.read([&](store::Db& db) {
    const auto commit = store::trunk_commit(db, context.repo.id, sha);
    return commit ? store::trunk_results(db, context.repo.id, commit->position) : std::vector<TrunkResult>();
  });
  bool some_are_late = false;
  for (const auto& check : logs_to_read(results, context.settings().trunk.required)) {
    const auto failures = try_failures_of(context, sha, check);
    some_are_late = some_are_late || !failures;
    if (!failures) continue;
    context.write([&](const Transaction& tx) { store::set_trunk_failures(tx.db, tx.repo, sha, check, *failures); });
  }
  context.finish([&](const Transaction& tx) {
    if (some_are_late) tx.schedule(read_trunk_logs_task, 0, context.task.fields, tx.now + log_retry_delay);
    tx.schedule(assess_trunk_task);
  });
}

}  // namespace

const TaskKind follow_trunk_task{.name = "follow_trunk", .lane = trunk_lane, .run = follow_trunk};
const TaskKind record_trunk_commit_task{.name = "record_trunk_commit", .lane = trunk_lane, .run = [](Context& context) {
                                          record_trunk_commit(context, context.task.fields.at("sha"));
                                        }};
const TaskKind rejudge_trunk_task{.name = "rejudge_trunk", .lane = trunk_lane, .run = rejudge_trunk};
const TaskKind look_at_trunk_commit_task{.name = "look_at_trunk_commit",
                                         .lane = "trunk_looks",
                                         .urgency = forge::Urgency::cosmetic,
                                         .run = look_at_trunk_commit};
const TaskKind read_trunk_logs_task{
    .name = "read_trunk_logs", .lane = "trunk_logs", .urgency = forge::Urgency::cosmetic, .run = read_trunk_logs};

void record_trunk_commit(const Context& context, const Sha& sha) {
  const auto report = stored_trunk_ci(context, sha);
  const auto results = attempts_in(report, context.bot().login);
  const auto required = required_on_trunk(context, report);
  const bool unfinished = results.empty() || std::ranges::any_of(results, [](const TrunkResult& result) {
                            return result.check.outcome == Outcome::pending;
                          });
  context.write([&](const Transaction& tx) {
    const auto commit = store::trunk_commit(tx.db, tx.repo, sha);
    if (!commit) return;
    const auto changed = store::replace_trunk_results(tx.db, tx.repo, commit->position, results, tx.now);
    const bool other_workflows =
        store::replace_green_workflows(tx.db, tx.repo, commit->position, green_workflows(results));
    store::set_trunk_standing(tx.db, tx.repo, sha, required, unfinished);

    if (required != commit->required) schedule_stable_branch(context, tx);
    if (std::ranges::any_of(changed, is_red_result)) tx.schedule(read_trunk_logs_task, 0, {{"sha", sha}});
    const auto bears = [&](const TrunkResult& result) {
      return is_red_result(result) ||
             (result.decisive && store::bears_on_breakage(tx.db, tx.repo, result.check.name, commit->position));
    };
    if (required != commit->required || other_workflows || std::ranges::any_of(results, is_red_result) ||
        std::ranges::any_of(changed, bears)) {
      tx.schedule(assess_trunk_task);
    }
  });
}

CiReport read_trunk_ci(const Context& context, const Sha& sha) {
  auto report = context.project().ci(sha);
  context.write([&](const Transaction& tx) { record_ci(tx, sha, report); });
  return own_runs(std::move(report), context.repo.remote.default_branch);
}

Outcome required_on_trunk(const Context& context, const CiReport& own) {
  const auto& settings = context.settings();
  if (settings.trunk.required.empty()) return Outcome::pending;
  return required_outcome(settings.trunk.required, fold_checks(own, context.bot().login), settings.ci.sources);
}

}  // namespace mergebot::engine
