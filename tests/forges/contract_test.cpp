// What the engine may rely on, whichever adapter it is given.

#include <algorithm>
#include <catch2/catch.hpp>

#include "forges/worlds.hpp"

namespace mergebot::forges {
namespace {

/// Waits out what passes by itself, as the engine's tasks do.
template <typename Call>
auto patiently(const Call& call) {
  std::optional<decltype(call())> result;
  const bool in_time = eventually([&] {
    try {
      result = call();
    } catch (const TransientError&) {
      return false;
    } catch (const forge::Refused& refusal) {
      if (refusal.cause() != forge::Cause::not_mergeable) throw;
    }
    return result.has_value();
  });
  REQUIRE(in_time);
  return result.value();
}

template <typename Call>
std::optional<forge::Cause> cause_of(const Call& call) {
  try {
    (void)patiently(call);
    return std::nullopt;
  } catch (const forge::Refused& refusal) {
    return refusal.cause();
  }
}

}  // namespace

TEMPLATE_TEST_CASE("people have their true roles", "", OnSandbox, OnGitea) {
  TestType w;
  CHECK(w.forge->identity().handle == who::bot);
  CHECK(w.project->role_of(who::owner) == Role::admin);
  CHECK(w.project->role_of("BOB") == Role::write);
  CHECK(w.project->role_of(who::outsider) == Role::read);
  CHECK(w.project->team_members("acme/core") == Strings{who::writer});
  CHECK(w.project->team_members("acme/none").empty());
  CHECK(w.project->account(who::writer).name == who::writer);
  CHECK_THAT(w.project->account(who::writer).email, Catch::Contains("noreply"));
  CHECK(w.project->login_of_email("stranger@example.org", {who::writer}).empty());
}

TEMPLATE_TEST_CASE("branches, their pushes and protection, and a rename", "", OnSandbox, OnGitea) {
  TestType w;
  const auto start = w.clock.now();
  const Sha first = w.commit(who::writer, "release/2", {{"a", "1"}});
  const Sha second = w.commit(who::owner, "release/2", {{"a", "2"}});
  CHECK(w.project->branch_tip("release/2") == second);
  CHECK_FALSE(w.project->branch_tip("release"));
  CHECK_FALSE(w.project->branch("release"));
  CHECK_FALSE(w.project->branch("release/2").value().is_protected);

  Pushes pushes;
  REQUIRE(eventually([&] { return (pushes = w.project->pushes_to("release/2", start)).size() >= 2; }));
  CHECK(pushes.front() == Push{"", first, who::writer, pushes.front().time});
  CHECK(pushes.back() == Push{first, second, who::owner, pushes.back().time});

  CHECK(w.project->required_checks("main").empty());
  w.protect_main("lint");
  CHECK(w.project->branch("main").value().is_protected);
  CHECK(w.project->required_checks("main") == std::vector<RequiredCheck>{{"lint"}});

  const auto known = w.project->repository();
  const auto name = fresh_name();
  w.rename(name);
  const auto later = w.forge->project(known, forge::Urgency::normal);
  CHECK(later->open_issue("Moved", "").number == 1);
  CHECK(later->repository().name == "acme/" + name);
}

TEMPLATE_TEST_CASE("issues, comments and labels", "", OnSandbox, OnGitea) {
  TestType w;
  const auto start = w.clock.now();
  const int issue = w.project->open_issue("Trunk is red", "Since noon").number;
  const int pull = w.open_pull(who::writer, {{"a", "a"}});
  w.comment(pull, who::outsider, "Me too");
  const auto own = w.project->post_comment(issue, "First");
  w.project->edit_comment(own.id, "Second");
  w.project->thumbs_up(own.id);
  w.project->thumbs_up(own.id);
  CHECK(w.project->comments(issue).at(0).body == "Second");
  const auto recent = w.project->comments_updated_since(start);
  REQUIRE(recent.size() == 2);
  CHECK((recent[0].issue == pull && recent[0].author == who::outsider && recent[1].issue == issue));

  CHECK(w.project->open_issues("ci: sev").empty());
  w.project->add_labels(issue, {"ci: sev", "a/b"});
  w.project->add_labels(pull, {"CI: SEV"});
  w.project->remove_label(issue, "A/B");
  w.project->remove_label(issue, "never there");
  CHECK(w.project->labels() == Strings{"a/b", "ci: sev"});
  const auto found = w.project->open_issues("CI: sev");
  REQUIRE(found.size() == 1);
  CHECK(found[0].labels == Strings{"ci: sev"});
  CHECK(w.project->issue(pull).is_pull);
  w.project->edit_issue(issue, {.open = false});
  CHECK(w.project->open_issues("").empty());
  CHECK(cause_of([&] { return w.project->issue(99); }) == forge::Cause::not_found);
}

TEMPLATE_TEST_CASE("a PR's reviews, requests, timeline and pushes", "", OnSandbox, OnGitea) {
  TestType w;
  const int number = w.open_pull(who::outsider, {{"a", "a"}});
  const Pull opened = w.project->pull(number);
  CHECK((opened.from_fork && opened.author == who::outsider && opened.head_repo.starts_with("alice/")));
  w.review(number, who::owner, ReviewState::changes_requested);
  w.review(number, who::writer, ReviewState::approved);
  CHECK(w.project->pull(number).requested_reviewers.empty());
  w.request_review(number, who::writer);
  CHECK(w.project->pull(number).requested_reviewers == Strings{who::writer});

  const Sha head = w.push_to(number, who::outsider, {{"b", "b"}});
  const auto pushes = patiently([&] { return w.project->head_pushes(w.project->pull(number)); });
  REQUIRE(pushes.size() == 2);
  CHECK((pushes[0].after == opened.head && pushes[1].after == head && pushes[1].pusher == who::outsider));
  const auto reviews = w.project->reviews(number);
  REQUIRE(reviews.size() == 2);
  CHECK(reviews[0].state == ReviewState::changes_requested);
  CHECK((reviews[1].state == ReviewState::approved && reviews[1].commit == opened.head));

  w.commit(who::owner, "next", {{"n", "n"}});
  w.project->edit_pull(number, {.base = "next"});
  w.project->add_labels(number, {"ready"});
  const auto timeline = w.project->timeline(number);
  CHECK(last_event(timeline, PullEventKind::base_changed).value().actor == who::bot);
  CHECK(last_event(timeline, PullEventKind::labeled, "ready").value().actor == who::bot);
  CHECK(last_event(timeline, PullEventKind::review_requested, who::writer));
  CHECK(w.project->open_pulls({.base = "next"}).size() == 1);
  CHECK(w.project->open_pulls({.base = "main"}).empty());
  CHECK(w.project->pulls_from_branch(opened.head_branch).empty());
  CHECK(w.project->pulls_updated_since(opened.created_at).size() == 1);
  CHECK(w.project->pulls_updated_since(w.clock.now() + std::chrono::hours(1)).empty());
}

TEMPLATE_TEST_CASE("a merge is bound to its head, and tells its commit", "", OnSandbox, OnGitea) {
  TestType w;
  for (const auto method : {MergeMethod::squash, MergeMethod::merge, MergeMethod::rebase}) {
    const auto branch = "mend-" + std::to_string(static_cast<int>(method));
    const Sha tip = w.project->branch_tip("main").value();
    w.commit(who::writer, branch, {{branch, "x"}});
    CHECK(w.project->pulls_from_branch(branch).empty());
    const Pull pull = w.project->open_pull({"Mend it", "", branch, "main"});
    CHECK(w.project->open_pulls({.head_branch = branch}).size() == 1);
    CHECK(cause_of([&] { return w.project->merge({pull.number, tip, method}); }) == forge::Cause::head_moved);

    const Sha landed = patiently([&] { return w.project->merge({pull.number, pull.head, method}); });
    CHECK(w.project->branch_tip("main") == landed);
    CHECK(w.project->pulls_of_commit(landed).at(0).merge_commit == landed);
    CHECK(w.project->pulls_from_branch(branch).at(0).merged);
    CHECK(w.project->pull(pull.number).merged_by == who::bot);
    CHECK(w.project->pull(pull.number).base_sha == tip);
    CHECK_THROWS_AS(w.project->edit_pull(pull.number, {.open = true}), forge::Refused);
  }
  const auto latest = w.project->closed_pulls_into("main", 2);
  REQUIRE(latest.size() == 2);
  CHECK((latest[0].number == 3 && latest[1].number == 2));
}

TEMPLATE_TEST_CASE("a job is one check of a named workflow, and has a log", "", OnSandbox, OnGitea) {
  TestType w;
  const Sha head = w.fail_on_main("boom");
  CiReport report;
  REQUIRE(eventually([&] { return (report = w.project->ci(head)).runs.at(0).outcome == Outcome::failure; }));
  REQUIRE(report.check_runs.size() == 1);
  const auto& run = report.runs[0];
  const auto& job = report.check_runs[0];
  CHECK((run.name == "pull" && run.event == "push" && run.branch == "main" && run.attempt == 1));
  CHECK(run.path == w.project->workflow_folders().front() + "/pull.yml");
  CHECK(run.created_at > w.clock.now() - std::chrono::hours(1));
  CHECK((job.name == "test" && job.belongs_to(run) && job.outcome == Outcome::failure));
  CHECK(report.statuses.empty());
  CHECK(w.project->latest_finished_runs().at(0).id == run.id);
  CHECK(w.project->earliest_check_suite(head));
  CHECK(w.project->disabled_workflows().empty());

  const auto artifact = w.project->artifacts(run.id).at(0);
  std::string zip;
  CHECK(w.project->download_artifact(artifact.id, [&](std::string_view piece) { return !(zip += piece).empty(); }));
  CHECK((artifact.name == "reports" && zip.starts_with("PK") && contains(zip, "junit.xml")));

  std::string log;
  CHECK(w.project->job_log(job.id, [&](std::string_view piece) { return !(log += piece).empty(); }));
  CHECK_THAT(log, Catch::EndsWith("Z boom\n"));
  const auto refusal = cause_of([&] {
    w.project->rerun_failed_jobs(run.id);
    return true;
  });
  CHECK(refusal == (w.project->can_rerun() ? std::nullopt : std::optional(forge::Cause::unsupported)));
}

TEMPLATE_TEST_CASE("statuses are read to their last page", "", OnSandbox, OnGitea) {
  TestType w;
  const Sha head = w.project->branch_tip("main").value();
  for (int shard = 0; shard < 110; ++shard) {
    w.set_status(head, "shard " + std::to_string(shard), shard == 55 ? Outcome::failure : Outcome::success);
  }
  w.project->publish_check({head, Outcome::pending, "Waiting", "For CI"});
  const auto statuses = w.project->ci(head).statuses;
  CHECK(statuses.size() == 111);
  const auto failed = std::ranges::find(statuses, Outcome::failure, &CommitStatus::outcome);
  REQUIRE(failed != statuses.end());
  CHECK((failed->context == "shard 55" && failed->creator == who::owner));
  CHECK(std::ranges::count(statuses, who::bot, &CommitStatus::creator) == 1);
}

}  // namespace mergebot::forges
