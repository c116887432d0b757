#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/features/queue/view.hpp"
#include "server/web/pages.hpp"
#include "server/web/wording.hpp"
#include "store/activity.hpp"
#include "store/ci_summaries.hpp"
#include "store/merges.hpp"

namespace mergebot::server::web {
namespace {

constexpr int longest_timeline = 100;

struct PullPageView {
  store::KnownPull pull;
  std::string title;
  std::optional<Merge> merge;
  std::optional<engine::QueueEntryView> queued;
  std::string lost_signal;  // Markdown
  std::vector<store::AuditEntry> timeline;
  engine::RememberedPull remembered;
  bool refreshing = false;
};

std::optional<PullPageView> stored_pull_view(store::Db& db, store::RepoId repo, int number) {
  const auto pull = store::known_pull(db, repo, number);
  if (!pull) return std::nullopt;
  PullPageView view{*pull, store::pull_title(db, repo, number), store::merge_of(db, repo, number)};
  if (view.merge && view.merge->in_queue()) {
    for (const auto& queue : engine::view_queues(db, repo)) {
      const auto entry = std::ranges::find(queue.entries, number, &engine::QueueEntryView::pull);
      if (entry != queue.entries.end()) view.queued = *entry;
    }
  }
  const auto summary = store::ci_summary(db, repo, number);
  if (pull->open && summary.signal_key.starts_with(pull->head)) view.lost_signal = summary.signal;
  view.timeline = store::audit_entries(db, repo, {.limit = longest_timeline, .pull = number});
  return view;
}

bool has_landed(const PullPageView& view) {
  return view.merge && view.merge->phase == Phase::merged &&
         (!view.pull.open || view.merge->pulls.back().head == view.pull.head);
}

struct Headline {
  std::string title;
  const char* tone;
  std::string text;  // Markdown
};

Headline headline_of(const PullPageView& view, const std::string& handle) {
  const auto& verdict = view.remembered.verdict;
  const bool merging = view.merge && view.merge->active();
  if (has_landed(view)) return {"Merged", "good", ""};
  if (merging && view.merge->phase == Phase::landing) return {"Landing", "info", "It is landing right now."};
  if (view.queued) return {fmt::format("Number {} in the queue", view.queued->position), "info", view.queued->held};
  if (!view.pull.open) return {"Closed", "plain", "The bot is doing nothing with this PR."};
  if (!verdict && view.refreshing) return {"Checking", "plain", "The bot is reading this PR afresh."};
  if (!verdict) {
    return {"No verdict yet", "plain",
            fmt::format("The bot has not read this commit yet. Come back soon, or comment `@{} status`.", handle)};
  }
  if (verdict->readiness() == Readiness::blocked) return {"Blocked", "bad", "It cannot land until this is settled."};
  const std::string next = merging ? "It will land by itself." : fmt::format("Comment `@{} merge` to land it.", handle);
  if (verdict->readiness() == Readiness::ready) return {"Ready to merge", "good", next};
  return {"Waiting", "wait", "Nothing blocks it so far. " + next};
}

enum class CheckGroup { new_failure, undiagnosed, pending, broken_trunk, flaky, quarantined, unstable, passed };

CheckGroup group_of(const Check& check) {
  if (passed(check)) return CheckGroup::passed;
  if (check.failure_class == FailureClass::unstable) return CheckGroup::unstable;
  if (!failed(check)) return CheckGroup::pending;
  if (check.failure_class == FailureClass::undiagnosed) return CheckGroup::undiagnosed;
  if (check.failure_class == FailureClass::broken_trunk) return CheckGroup::broken_trunk;
  if (check.failure_class == FailureClass::quarantined) return CheckGroup::quarantined;
  return check.failure_class == FailureClass::flaky ? CheckGroup::flaky : CheckGroup::new_failure;
}

Object describe_page_check(const Check& check) {
  const bool says_more = !includes({"success", "failure", "pending"}, name_of(check.outcome));
  return {{"name", check.name},
          {"url", safe_url(check.url)},
          {"outcome", says_more ? replace_all(name_of(check.outcome), "_", " ") : ""},
          {"failure", shorten(check.failure_line, 1000)},
          {"evidence", check.evidence.empty() ? Html{} : from_markdown(check.evidence)}};
}

List describe_check_groups(const std::vector<Check>& checks) {
  struct Heading {
    const char* label;
    const char* tone;
    const char* meaning;
  };
  // In the order of CheckGroup.
  static constexpr std::array headings{Heading{"New failures", "bad", "Nothing shows that they fail without this PR."},
                                       Heading{"Not diagnosed yet", "bad", "Their logs are unread, or they run again."},
                                       Heading{"Pending", "wait", ""},
                                       Heading{"Broken trunk", "info", "They fail the same way without this PR."},
                                       Heading{"Flaky", "info", "These failures come and go."},
                                       Heading{"Quarantined", "info", "Only quarantined tests failed."},
                                       Heading{"Unstable", "info", "Marked as not to be relied on."},
                                       Heading{"Passed", "good", ""}};
  std::array<List, headings.size()> members;
  for (const Check& check : checks) {
    const auto is_its_pending_job = [&](const Check& job) {
      return job.kind == CheckKind::job && job.run_id == check.run_id && job.outcome == Outcome::pending;
    };
    if (check.kind == CheckKind::workflow && std::ranges::any_of(checks, is_its_pending_job)) continue;
    members.at(static_cast<std::size_t>(group_of(check))).emplace_back(describe_page_check(check));
  }
  List groups;
  for (std::size_t index = 0; index < headings.size(); ++index) {
    const std::size_t count = members.at(index).size();
    if (count == 0) continue;
    const auto group = static_cast<CheckGroup>(index);
    const Heading& heading = headings.at(index);
    groups.emplace_back(Object{{"id", index},
                               {"label", heading.label},
                               {"tone", heading.tone},
                               {"meaning", heading.meaning},
                               {"count", count},
                               {"open", group != CheckGroup::passed && (group != CheckGroup::pending || count <= 10)},
                               {"checks", std::move(members.at(index))}});
  }
  return groups;
}

Value describe_merge(const RepoVisit& at, const PullPageView& view) {
  if (!view.merge) return false;
  const Merge& merge = *view.merge;
  const bool expected = view.queued && view.queued->expected_at > at.now + std::chrono::minutes(1);
  return Object{{"state", state_badge(name_of(merge.phase))},
                {"requester", merge.requester},
                {"when", relative_time(merge.requested_at, at.now)},
                {"forced", merge.options.mode == MergeMode::force ? merge.reason : ""},
                {"target", merge.target},
                {"expected", expected ? relative_time(*view.queued->expected_at, at.now) : Html{}},
                {"commit", has_landed(view) ? at.commit(merge.commit) : Value(false)}};
}

Object describe_pull_page(const RepoVisit& at, const PullPageView& view) {
  const std::string handle = at.pages.backend.engine.known_handle();
  const Headline headline = headline_of(view, handle);
  const bool judged = view.remembered.verdict && !has_landed(view);
  const Verdict verdict = judged ? *view.remembered.verdict : Verdict{};
  const auto describe_blocker = [&](const Blocker& blocker) {
    return Object{{"tone", blocker.passes_with_time() ? "wait" : "bad"},
                  {"cause", from_markdown(blocker.cause)},
                  {"next_step", from_markdown(replace_all(blocker.next_step, "@bot", "@" + handle))}};
  };
  return {
      {"number", view.pull.number},
      {"title", view.title.empty() ? "Pull request" : view.title},
      {"author", view.pull.author},
      {"base", view.pull.base},
      {"head", at.commit(view.pull.head)},
      {"on_forge", at.on_forge(fmt::format("/{}/{}", at.pages.site.options().forge.pull_path, view.pull.number))},
      {"headline", Object{{"title", headline.title}, {"tone", headline.tone}, {"text", from_markdown(headline.text)}}},
      {"outdated", judged && !view.remembered.current},
      {"blockers", list_of(verdict.blockers, describe_blocker)},
      {"rule", verdict.rule},
      {"approvers", join(verdict.approvers, ", ")},
      {"merge", describe_merge(at, view)},
      {"progress", describe_progress(view.remembered.checks)},
      {"groups", describe_check_groups(view.remembered.checks)},
      {"lost_signal", from_markdown(view.lost_signal)},
      {"timeline", list_of(view.timeline, [&](const auto& entry) { return describe_entry(entry, at.now); })}};
}

}  // namespace

http::Response pull_page(const RepoVisit& at) {
  const int number = static_cast<int>(number_in(at.visit.call.path.at("number")).value_or(0));
  auto view = at.read([&](store::Db& db) { return stored_pull_view(db, at.repo.id, number); });
  if (!view)
    throw HttpError(404, fmt::format("The bot has not heard of such a pull request in {}.", at.repo.remote.name));
  // Asked first: a read that ends in between would otherwise be followed by a needless one.
  const bool was_reading = at.pages.refresher.is_reading(at.repo.id, number);
  view->remembered = at.pages.backend.engine.recall_pull(at.repo.id, view->pull);
  view->refreshing = view->pull.open && !view->remembered.current && !has_landed(*view) &&
                     (was_reading || at.pages.refresher.ask(at.visit.viewer, at.repo.id, number));
  return at.render("/pulls", {.name = "pull",
                              .title = fmt::format("#{} {}", number, view->title),
                              .values = describe_pull_page(at, *view),
                              .live = true});
}

}  // namespace mergebot::server::web
