#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "core/gate/freezes.hpp"
#include "engine/app/documents.hpp"
#include "engine/features/queue/view.hpp"
#include "engine/features/trunk/view.hpp"
#include "server/web/pages.hpp"
#include "server/web/wording.hpp"
#include "store/activity.hpp"
#include "store/ci.hpp"
#include "store/merges.hpp"

namespace mergebot::server::web {
namespace {

constexpr int most_recent_landings = 10;
constexpr int most_recent_exceptions = 5;  // reverts, and forced merges
constexpr std::size_t most_active_listed = 50;
constexpr std::size_t most_open_pulls_listed = 30;

/// One line of a list that several repositories share.
struct DatedRow {
  Instant time;
  Object values;
};

struct OverviewView {
  List repositories;
  List active;
  std::size_t active_total = 0;
  List queues;
  std::vector<DatedRow> landings;
  std::vector<DatedRow> reverts;
  std::vector<DatedRow> forced;
};

/// Adds one repository to the view.
class OverviewReader {
 public:
  OverviewReader(const RepoVisit& at, store::Db& db, bool name_repository, std::optional<int> freezing_issue)
      : at_(at),
        db_(db),
        repo_(at.repo.id),
        prefix_(name_repository ? at.repo.remote.name : ""),
        freezing_issue_(freezing_issue) {}

  void read(OverviewView& view, const engine::TrunkView& trunk) const {
    const auto active = store::active_merges(db_, repo_);
    view.repositories.emplace_back(summary(trunk, active.size()));
    for (const int number : active) {
      const Merge merge = store::merge_of(db_, repo_, number).value();
      if (!merge.in_queue() && view.active_total++ < most_active_listed)
        view.active.emplace_back(waiting(number, merge));
    }
    for (const auto& each : engine::view_queues(db_, repo_)) view.queues.emplace_back(queue(each));
    read_history(view);
  }

 private:
  [[nodiscard]] Object row(int pull, Instant time, Object values) const {
    values.insert(values.end(), {{"pull", at_.pull(pull, store::pull_title(db_, repo_, pull))},
                                 {"where", prefix_},
                                 {"when", relative_time(time, at_.now)}});
    return values;
  }

  [[nodiscard]] List freezes(const MergeSettings& settings, const std::string& branch) const {
    List all;
    if (freezing_issue_) {
      all.emplace_back(Object{{"text", fmt::format("Merges are frozen until #{} is closed.", *freezing_issue_)},
                              {"url", at_.on_forge(fmt::format("/issues/{}", *freezing_issue_))}});
    }
    if (const auto [window, ends] = calendar_freeze(settings.freezes, branch, at_.now); window != nullptr && ends) {
      const auto until = time_on_the_wall(*ends, window->zone);
      all.emplace_back(
          Object{{"text", fmt::format("Merges into {} are frozen until {}.", branch, until)}, {"url", ""}});
    }
    return all;
  }

  [[nodiscard]] Object summary(const engine::TrunkView& trunk, std::size_t active) const {
    const Settings settings = policy::settings_of(db_, repo_);
    const BotMode mode = settings.mode;
    List badges;
    if (at_.repo.remote.id == 0) badges.emplace_back(badge("No webhook yet", "wait"));
    if (mode != BotMode::active) badges.emplace_back(badge(mode == BotMode::paused ? "Paused" : "Observing", "wait"));
    if (trunk.has_results) {
      badges.emplace_back(trunk.red ? badge(trunk.branch + " is red", "bad")
                                    : badge(trunk.branch + " is green", "good"));
    }
    return {{"name", at_.repo.remote.name},
            {"path", at_.path()},
            {"badges", std::move(badges)},
            {"freezes", freezes(settings.merge, trunk.branch)},
            {"active", active},
            {"open", store::open_pull_numbers(db_, repo_).size()},
            {"landed", store::count_landings(db_, repo_, at_.now - std::chrono::days(7))}};
  }

  [[nodiscard]] Value progress_of(const Sha& head) const {
    const std::string login = at_.pages.backend.engine.known_login();
    return describe_progress(fold_checks(store::ci_report(db_, repo_, head), login));
  }

  [[nodiscard]] Object waiting(int number, const Merge& merge) const {
    return row(number, merge.requested_at,
               {{"state", state_badge(name_of(merge.phase))},
                {"requester", merge.requester},
                {"progress", progress_of(merge.pulls.back().head)}});
  }

  [[nodiscard]] Object queue_entry(const engine::QueueView& shown, const engine::QueueEntryView& entry) const {
    const auto holds_it = [&](const auto& candidate) { return std::ranges::count(candidate.pulls, entry.pull) != 0; };
    const auto candidate = std::ranges::find_if(shown.candidates, holds_it);
    return row(entry.pull, entry.joined_at,
               {{"position", entry.position},
                {"state", state_badge(entry.state)},
                {"requester", entry.requester},
                {"sorting", describe_sorting(entry)},
                {"held", from_markdown(entry.held)},
                {"expected", expected_landing(shown, entry, at_.now)},
                {"progress", candidate == shown.candidates.end() ? Value(false) : progress_of(candidate->commit)}});
  }

  [[nodiscard]] Object queue(const engine::QueueView& shown) const {
    List entries;
    for (const auto& entry : shown.entries) {
      if (entries.size() < most_active_listed) entries.emplace_back(queue_entry(shown, entry));
    }
    return {{"branch", shown.branch},
            {"path", at_.path()},
            {"where", prefix_},
            {"size", counted(std::ssize(shown.entries), "PR")},
            {"entries", std::move(entries)}};
  }

  void read_history(OverviewView& view) const {
    for (const auto& landing : store::recent_landings(db_, repo_, most_recent_landings)) {
      view.landings.push_back({landing.time, row(landing.pull, landing.time,
                                                 {{"author", landing.author},
                                                  {"branch", landing.branch},
                                                  {"commit", at_.commit(landing.commit)},
                                                  {"reverted", landing.reverted}})});
    }
    for (const auto& revert : store::recent_reverts(db_, repo_, {}, most_recent_exceptions)) {
      view.reverts.push_back({revert.time, row(revert.pull, revert.time,
                                               {{"actor", revert.requester},
                                                {"class", revert.classification},
                                                {"reason", shorten(revert.reason, 300)}})});
    }
    for (const auto& entry : store::recent_forced_merges(db_, repo_, most_recent_exceptions)) {
      view.forced.push_back({entry.time, row(entry.pull, entry.time,
                                             {{"actor", entry.actor}, {"reason", shorten(reason_in(entry), 300)}})});
    }
  }

  const RepoVisit& at_;
  store::Db& db_;
  store::RepoId repo_;
  std::string prefix_;
  std::optional<int> freezing_issue_;
};

void add_to_overview(OverviewView& view, const RepoVisit& at, bool name_repository) {
  const auto trunk = engine::view_trunk(at.pages.backend.store, at.repo.remote.name, 1, at.now);
  const auto freeze = at.pages.backend.engine.recall_freeze(at.repo.id);
  if (trunk) at.read([&](store::Db& db) { OverviewReader(at, db, name_repository, freeze).read(view, *trunk); });
}

List newest_rows(std::vector<DatedRow> rows, std::size_t most) {
  std::ranges::stable_sort(rows, std::greater{}, &DatedRow::time);
  rows.resize(std::min(rows.size(), most));
  return list_of(rows, [](const DatedRow& row) { return row.values; });
}

Page describe_overview(OverviewView view) {
  const std::size_t unlisted = view.active_total - view.active.size();
  return {.name = "overview",
          .title = "Overview",
          .values = {{"any", !view.repositories.empty()},
                     {"repositories", std::move(view.repositories)},
                     {"merges", std::move(view.active)},
                     {"unlisted", unlisted == 0 ? Value(false) : Value(unlisted)},
                     {"queues", std::move(view.queues)},
                     {"landings", newest_rows(std::move(view.landings), most_recent_landings)},
                     {"reverts", newest_rows(std::move(view.reverts), most_recent_exceptions)},
                     {"forced", newest_rows(std::move(view.forced), most_recent_exceptions)}},
          .live = true};
}

List recently_updated_pulls(const RepoVisit& at, store::Db& db) {
  auto numbers = store::open_pull_numbers(db, at.repo.id);
  numbers.resize(std::min(numbers.size(), most_open_pulls_listed));
  return list_of(numbers, [&](int number) {
    const auto pull = store::known_pull(db, at.repo.id, number).value();
    return Object{{"pull", at.pull(number, store::pull_title(db, at.repo.id, number))},
                  {"author", pull.author},
                  {"when", relative_time(pull.updated_at, at.now)}};
  });
}

}  // namespace

http::Response overview_page(Pages& pages, const Visit& visit) {
  auto repos = pages.backend.store.read([](store::Db& db) { return store::repos(db); });
  const bool incomplete = pages.access.keep_visible(visit.viewer, repos) > 0;
  OverviewView view;
  for (const auto& repo : repos)
    add_to_overview(view, {pages, visit, repo, pages.backend.clock.now()}, repos.size() > 1);
  Page page = describe_overview(std::move(view));
  page.values.push_back({"incomplete", incomplete});
  return pages.site.render(visit, std::move(page));
}

http::Response repository_page(const RepoVisit& at) {
  OverviewView view;
  add_to_overview(view, at, false);
  Page page = describe_overview(std::move(view));
  page.values.push_back({"open_pulls", at.read([&](store::Db& db) { return recently_updated_pulls(at, db); })});
  page.values.push_back({"all_pulls", at.on_forge("/pulls")});
  return at.render("", std::move(page));
}

}  // namespace mergebot::server::web
