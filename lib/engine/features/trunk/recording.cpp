#include "engine/features/trunk/recording.hpp"

#include <algorithm>
#include <ranges>

#include "base/errors.hpp"
#include "core/checks/check_names.hpp"
#include "engine/facts/job_failures.hpp"
#include "engine/repo/picture.hpp"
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

TrunkGrowth growth_up_to(const TrunkPorts& ports, const Sha& tip) {
  TrunkGrowth growth;
  for (const int limit : {usual_trunk_push, largest_trunk_push}) {
    growth.added = ports.mirror.first_parents("", tip, limit, {});
    ports.repo.read([&](store::Db& db) {
      const auto first_known = std::ranges::find_if(growth.added, [&](const git::Commit& commit) {
        growth.known = store::trunk_commit(db, ports.repo.id, commit.id);
        return growth.known.has_value();
      });
      growth.added.erase(first_known, growth.added.end());
    });
    if (growth.known || std::ssize(growth.added) < limit) break;
  }
  if (!growth.known && std::ssize(growth.added) > recent_trunk_commits) growth.added.resize(recent_trunk_commits);
  return growth;
}

Step follow_trunk(const TrunkPorts& ports, const FollowTrunk& /*task*/, Run& run) {
  const auto tip = ports.repo.query(store::trunk_tip);
  if (!tip || !ports.mirror.fetch({*tip})) return run.done();
  const auto growth = growth_up_to(ports, *tip);
  return run.done([&](const Transaction& tx) {
    auto position = growth.known ? growth.known->position : 0;
    if (store::drop_trunk_commits_after(tx.db, tx.repo, position)) {
      tx.schedule(AssessTrunk{});
      schedule_stable_branch(ports.repo.settings(), tx);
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
      if (store::has_ci(tx.db, tx.repo, commit.id)) tx.schedule(RecordTrunkCommit{commit.id});
    }
  });
}

CiReport stored_trunk_ci(const TrunkPorts& ports, const Sha& sha) {
  return own_runs(ports.repo.query(store::ci_report, sha), ports.repo.remote.default_branch);
}

bool is_red_result(const TrunkResult& result) { return is_red(result.check.outcome); }

Step rejudge_trunk(const TrunkPorts& ports, const RejudgeTrunk& /*task*/, Run& run) {
  auto commits = ports.repo.query(store::trunk_commits, recent_trunk_commits);
  for (auto& commit : commits) commit.required = required_on_trunk(ports, stored_trunk_ci(ports, commit.sha));
  return run.done([&](const Transaction& tx) {
    for (const auto& commit : commits) {
      store::set_trunk_standing(tx.db, tx.repo, commit.sha, commit.required, commit.unfinished);
    }
    tx.schedule(AssessTrunk{});
    schedule_stable_branch(ports.repo.settings(), tx);
  });
}

Step look_at_trunk_commit(const TrunkPorts& ports, const LookAtTrunkCommit& task, Run& run) {
  try {
    read_trunk_ci(ports, task.sha);
  } catch (const forge::Refused&) {
    return run.done();  // as after a force push; the next round looks again if the commit is still there
  } catch (const TransientError&) {
    return run.done();  // so that looks do not pile up while the forge is down or its allowance is spent
  }
  return run.done();
}

Step read_trunk_logs(const TrunkPorts& ports, const ReadTrunkLogs& task, Run& run) {
  const auto& sha = task.sha;
  const auto results = ports.repo.read([&](store::Db& db) {
    const auto commit = store::trunk_commit(db, ports.repo.id, sha);
    return commit ? store::trunk_results(db, ports.repo.id, commit->position) : std::vector<TrunkResult>();
  });
  bool some_are_late = false;
  for (const auto& check : logs_to_read(results, ports.repo.settings().trunk.required)) {
    const auto failures = try_failures_of(ports.repo, ports.logs, sha, check);
    some_are_late = some_are_late || !failures;
    if (!failures) continue;
    ports.repo.write([&](const Transaction& tx) { store::set_trunk_failures(tx.db, tx.repo, sha, check, *failures); });
  }
  return run.done([&](const Transaction& tx) {
    if (some_are_late) tx.schedule(task, tx.now + log_retry_delay);
    tx.schedule(AssessTrunk{});
  });
}

Step record_stored_ci(const TrunkPorts& ports, const RecordTrunkCommit& task, Run& run) {
  record_trunk_commit(ports, task.sha);
  return run.done();
}

}  // namespace

Duties<TrunkPorts> recording_duties() {
  return {{follow_trunk}, {record_stored_ci}, {rejudge_trunk}, {look_at_trunk_commit}, {read_trunk_logs}};
}

void record_trunk_commit(const TrunkPorts& ports, const Sha& sha) {
  const auto report = stored_trunk_ci(ports, sha);
  const auto results = attempts_in(report, ports.repo.bot().login);
  const auto required = required_on_trunk(ports, report);
  const bool unfinished = results.empty() || std::ranges::any_of(results, [](const TrunkResult& result) {
                            return result.check.outcome == Outcome::pending;
                          });
  ports.repo.write([&](const Transaction& tx) {
    const auto commit = store::trunk_commit(tx.db, tx.repo, sha);
    if (!commit) return;
    const auto changed = store::replace_trunk_results(tx.db, tx.repo, commit->position, results, tx.now);
    const bool other_workflows =
        store::replace_green_workflows(tx.db, tx.repo, commit->position, green_workflows(results));
    store::set_trunk_standing(tx.db, tx.repo, sha, required, unfinished);

    if (required != commit->required) schedule_stable_branch(ports.repo.settings(), tx);
    if (std::ranges::any_of(changed, is_red_result)) tx.schedule(ReadTrunkLogs{sha});
    const auto bears = [&](const TrunkResult& result) {
      return is_red_result(result) ||
             (result.decisive && store::bears_on_breakage(tx.db, tx.repo, result.check.name, commit->position));
    };
    if (required != commit->required || other_workflows || std::ranges::any_of(results, is_red_result) ||
        std::ranges::any_of(changed, bears)) {
      tx.schedule(AssessTrunk{});
    }
  });
}

CiReport read_trunk_ci(const TrunkPorts& ports, const Sha& sha) {
  return own_runs(fresh_ci(ports.repo, ports.ci, sha), ports.repo.remote.default_branch);
}

Outcome required_on_trunk(const TrunkPorts& ports, const CiReport& own) {
  const auto& settings = ports.repo.settings();
  if (settings.trunk.required.empty()) return Outcome::pending;
  return required_outcome(settings.trunk.required, fold_checks(own, ports.repo.bot().login), settings.ci.sources);
}

}  // namespace mergebot::engine
