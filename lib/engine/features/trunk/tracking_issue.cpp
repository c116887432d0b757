#include "engine/features/trunk/tracking_issue.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/trunk/wording.hpp"
#include "engine/features/trunk/assessment.hpp"
#include "engine/repo/outbox.hpp"
#include "store/trunk_actions.hpp"
#include "store/trunk_breakages.hpp"

namespace mergebot::engine {
namespace {

class IssueTracker {
 public:
  explicit IssueTracker(const TrunkPorts& ports) : ports_(ports), branch_(ports.repo.remote.default_branch) {
    ports.repo.read([&](store::Db& db) {
      issue_ = store::trunk_issue(db, ports.repo.id);
      all_ = store::breakages(db, ports.repo.id);
      red_ = counting_breakages(db, ports.repo.id, all_, ports.repo.settings(), ports.repo.now());
    });
  }

  void update() {
    try {
      if (!issue_.marker.empty() && issue_.number == 0) look_for_lost_issue();
      if (red_.empty()) return close();
      if (!ports_.repo.settings().trunk.report_issue) return;
      if (issue_.number == 0) return open();
      edit();
    } catch (const forge::Refused& refusal) {
      refused(refusal);
    }
  }

 private:
  void save() const {
    ports_.repo.write([&](const Transaction& tx) { store::save_trunk_issue(tx.db, tx.repo, issue_); });
  }

  [[nodiscard]] std::string marked(const std::string& text) const {
    return fmt::format("{}\n\n{}", text, issue_.marker);
  }

  /// True if the issue had not named one of the red jobs.
  bool take_in_report() {
    issue_.body = red_trunk_report(branch_, red_);
    const auto named = issue_.jobs.size();
    for (const auto& breakage : red_) {
      if (!includes(issue_.jobs, breakage.job())) issue_.jobs.push_back(breakage.job());
    }
    return issue_.jobs.size() > named;
  }

  void look_for_lost_issue() {
    const auto issues = ports_.issues.open_issues("");
    const auto ours = std::ranges::find_if(issues, [&](const Issue& found) {
      return ports_.repo.is_bot(found.author) && contains(found.body, issue_.marker);
    });
    if (ours == issues.end()) return;
    issue_.number = ours->number;
    save();
  }

  void open() {
    if (issue_.marker.empty()) {
      issue_.marker = fmt::format("<!-- mergebot:trunk={} -->", ports_.repo.now().time_since_epoch().count());
    }
    take_in_report();
    save();
    issue_.number = ports_.issues.open_issue(red_trunk_title(branch_), marked(issue_.body)).number;
    issue_.refusal.clear();
    save();
  }

  void edit() {
    const auto before = issue_.body;
    const bool more_is_red = take_in_report();
    if (issue_.body == before) return;
    // Whoever closed the issue had seen the jobs that it named, but not a new one.
    ports_.issues.edit_issue(issue_.number,
                             {.body = marked(issue_.body), .open = more_is_red ? std::optional(true) : std::nullopt});
    issue_.refusal.clear();
    save();
  }

  void close() {
    if (issue_.number != 0) {
      std::erase_if(all_, [&](const Breakage& breakage) { return !includes(issue_.jobs, breakage.job()); });
      const auto text = fmt::format("{}\n\n---\n\n{}", green_trunk_note(branch_, all_), issue_.body);
      ports_.issues.edit_issue(issue_.number, {.body = marked(text), .open = false});
    }
    issue_ = {};
    save();
  }

  void refused(const forge::Refused& refusal) {
    ports_.repo.write([&](const Transaction& tx) {
      auto stored = store::trunk_issue(tx.db, tx.repo);
      if (stored.number != 0 && refusal.cause() == forge::Cause::not_found) {
        // It was deleted, so another takes its place.
        store::save_trunk_issue(tx.db, tx.repo, {});
        return tx.schedule(TrackRedTrunk{});
      }
      const auto detail = fmt::format(
          "The issue about a red default branch cannot be written: {}. Turn issues on and let the bot write them, or "
          "turn trunk.report_issue off.",
          one_line(refusal.what()));
      if (stored.refusal != detail) emit(tx, 0, {Audit{.action = "trunk_issue_refused", .detail = detail}});
      if (stored.number == 0) stored = {};
      stored.refusal = detail;
      store::save_trunk_issue(tx.db, tx.repo, stored);
    });
  }

  const TrunkPorts& ports_;
  std::string branch_;
  store::TrunkIssue issue_;
  std::vector<Breakage> all_;
  std::vector<Breakage> red_;
};

}  // namespace

Step track_red_trunk(const TrunkPorts& ports, const TrackRedTrunk& /*task*/, Run& run) {
  IssueTracker(ports).update();
  return run.done();
}

}  // namespace mergebot::engine
