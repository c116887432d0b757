#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "server/web/pages.hpp"
#include "server/web/pull_view.hpp"
#include "server/web/wording.hpp"

namespace mergebot::server::web {
namespace {

enum class CheckGroup {
  skipped,
  tolerated,
  besides,
  failed_in_queue,
  new_failure,
  undiagnosed,
  pending,
  broken_trunk,
  flaky,
  quarantined,
  unstable,
  passed
};

/// With `landed`, as that merge saw it: later news changes nothing of why it landed.
CheckGroup group_of(const Check& check, const Merge* landed, bool of_candidate) {
  if (landed != nullptr && includes(landed->skipped, check.name)) return CheckGroup::skipped;
  if (landed != nullptr && includes(landed->tolerated, check.name)) return CheckGroup::tolerated;
  if (passed(check)) return CheckGroup::passed;
  if (landed != nullptr) return CheckGroup::besides;
  if (check.failure_class == FailureClass::unstable) return CheckGroup::unstable;
  if (!failed(check)) return CheckGroup::pending;
  if (of_candidate) return CheckGroup::failed_in_queue;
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

List describe_check_groups(const std::vector<Check>& checks, const Merge* landed, bool of_candidate) {
  struct Heading {
    const char* label;
    const char* tone;
    const char* meaning;
  };
  // In the order of CheckGroup.
  static constexpr std::array headings{
      Heading{"Skipped", "wait", "The merge was told to pass over them."},
      Heading{"Tolerated", "info", "At the landing they were excused."},
      Heading{"Not part of the verdict", "plain", "They came later, or were not waited for."},
      Heading{"Failed", "bad", "The queue weighs them against the base and the other PRs."},
      Heading{"New failures", "bad", "Nothing shows that they fail without this PR."},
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
    members.at(static_cast<std::size_t>(group_of(check, landed, of_candidate)))
        .emplace_back(describe_page_check(check));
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
  const bool expected =
      view.queued && !has_failed_candidate(view) && view.queued->expected_at > at.now + std::chrono::minutes(1);
  return Object{{"state", state_badge(name_of(merge.phase))},
                {"requester", merge.requester},
                {"when", relative_time(merge.requested_at, at.now)},
                {"forced", merge.options.mode == MergeMode::force ? merge.reason : ""},
                {"target", merge.target},
                {"with_stack", has_landed(view) ? at.pull(view.landed_with) : Value(false)},
                {"sorting", view.queued ? Value(describe_sorting(*view.queued)) : Value(false)},
                {"expected", expected ? relative_time(*view.queued->expected_at, at.now) : Html{}},
                {"commit", has_landed(view) ? at.commit(merge.commit) : Value(false)}};
}

Object describe_pull_page(const RepoVisit& at, const PullPageView& view) {
  const std::string handle = at.pages.backend.engine.known_handle();
  const Headline headline = headline_of(view, handle);
  const bool judged = view.remembered.verdict && !has_landed(view) && !is_stale(view);
  const Merge* landed = has_landed(view) && view.merge && view.merge->phase == Phase::merged ? &*view.merge : nullptr;
  const auto& checks = view.candidate ? view.candidate_checks : view.remembered.checks;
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
      {"landed", has_landed(view)},
      {"candidate", view.candidate ? at.commit(view.candidate->commit) : Value(false)},
      {"queued", view.queued.has_value()},
      {"merge", describe_merge(at, view)},
      {"progress", describe_progress(checks)},
      {"groups", describe_check_groups(checks, landed, view.candidate.has_value())},
      {"lost_signal", from_markdown(view.lost_signal)},
      {"timeline",
       list_of(view.timeline, [&](const auto& entry) { return describe_entry(with_short_commits(entry), at.now); })}};
}

}  // namespace

http::Response pull_page(const RepoVisit& at) {
  const int number = static_cast<int>(number_in(at.visit.call.path.at("number")).value_or(0));
  auto view = stored_pull_view(at, number);
  if (!view)
    throw HttpError(404, fmt::format("The bot has not heard of such a pull request in {}.", at.repo.remote.name));
  // Asked first: a read that ends in between would otherwise be followed by a needless one.
  const bool was_reading = at.pages.refresher.is_reading(at.repo.id, number);
  view->remembered = at.pages.backend.engine.recall_pull(at.repo.id, view->pull);
  view->refreshing = view->pull.open && !view->remembered.current && !has_landed(*view) &&
                     (was_reading || at.pages.refresher.ask(at.visit, at.repo.id, number));
  return at.render("/pulls", {.name = "pull",
                              .title = fmt::format("#{} {}", number, view->title),
                              .values = describe_pull_page(at, *view),
                              .live = true});
}

}  // namespace mergebot::server::web
