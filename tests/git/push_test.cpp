#include <catch2/catch.hpp>

#include "base/errors.hpp"
#include "git/answers.hpp"
#include "git/fixture.hpp"

namespace mergebot::git {
namespace {

const std::string main_ref = "refs/heads/main";

/// A pull request with ten new files, squashed onto main in the mirror.
struct Landing : Fixture {
  Landing() {
    set_branch("main", tip);
    fetch({tip, head});
    squashed = write(mirror->apply(root, tip, head).tree, tip);
  }
  void hook(const std::string& name, const std::string& script) const {
    const auto file = ".git/hooks/" + name;
    sh("mkdir -p .git/hooks; cat >" + file + " <<'END'\n#!/bin/sh\n" + script + "\nEND\nchmod +x " + file);
  }
  [[nodiscard]] PushStatus push(const std::vector<RefUpdate>& updates) const { return mirror->push(updates).status; }

  Id head = commit("for file in $(seq 10); do lines new$file; done");
  Id tip = commit("edit a 1", root);
  Id squashed;
};

TEST_CASE("a fast-forward is pushed after one batch of files, and can be repeated") {
  const Landing repo;
  CHECK(repo.push({{main_ref, repo.squashed}}) == PushStatus::pushed);
  CHECK(repo.branch("main") == repo.squashed);
  CHECK(repo.packs() == 2);
  CHECK(repo.push({{main_ref, repo.squashed}}) == PushStatus::pushed);
  CHECK(repo.push({}) == PushStatus::pushed);
}

TEST_CASE("a push that was prepared fetches nothing") {
  const Landing repo;
  const Id tree = repo.mirror->merge(repo.tip, repo.head).tree;
  repo.mirror->prepare_push(tree, repo.tip);
  const Id merged = repo.write(tree, repo.tip);
  const int before = repo.packs();
  CHECK(repo.push({{main_ref, merged}}) == PushStatus::pushed);
  CHECK(repo.packs() == before);
}

TEST_CASE("a branch that has moved is left alone") {
  const Landing repo;
  const Id newer = repo.commit("edit b 1", repo.tip);
  repo.set_branch("main", newer);
  if (GENERATE(false, true)) repo.fetch({newer});
  CHECK(repo.push({{main_ref, repo.squashed}}) == PushStatus::moved);
  CHECK(repo.branch("main") == newer);
}

TEST_CASE("a branch that moves during the push is left alone") {
  const Landing repo;
  const Id newer = repo.commit("edit b 1", repo.tip);
  repo.hook("update", "git update-ref refs/heads/main " + newer);
  CHECK(repo.push({{main_ref, repo.squashed}}) == PushStatus::moved);
  CHECK(repo.branch("main") == newer);
}

TEST_CASE("a lease allows any update, but only from the commit that it names") {
  const Landing repo;
  const std::string topic = "refs/heads/topic";
  CHECK(repo.push({{topic, repo.head, ""}}) == PushStatus::pushed);
  CHECK(repo.push({{topic, repo.squashed}}) == PushStatus::moved);
  CHECK(repo.push({{topic, repo.squashed, ""}}) == PushStatus::moved);
  CHECK(repo.push({{topic, repo.squashed, repo.root}}) == PushStatus::moved);
  CHECK(repo.branch("topic") == repo.head);
  CHECK(repo.push({{topic, repo.squashed, repo.head}}) == PushStatus::pushed);
  CHECK(repo.push({{topic, "", repo.head}}) == PushStatus::moved);
  CHECK(repo.branch("topic") == repo.squashed);
  CHECK(repo.push({{topic, "", repo.squashed}}) == PushStatus::pushed);
  CHECK(repo.branch("topic").empty());
  CHECK(repo.push({{topic, ""}}) == PushStatus::pushed);
}

TEST_CASE("a push is all or nothing") {
  const Landing repo;
  CHECK(repo.push({{"refs/heads/new", repo.squashed}, {main_ref, repo.head}}) == PushStatus::moved);
  repo.hook("update", "test $1 != refs/heads/main");
  CHECK(repo.push({{"refs/heads/new", repo.squashed}, {main_ref, repo.squashed}}) == PushStatus::denied);
  CHECK(repo.branch("new").empty());
  CHECK(repo.branch("main") == repo.tip);
}

TEST_CASE("a ref in the way of another is a refusal, not a race") {
  const Landing repo;
  CHECK(repo.push({{"refs/heads/main/below", repo.squashed}}) == PushStatus::denied);
}

TEST_CASE("a refusal is classified by the remote's words") {
  const auto [words, status] = GENERATE(table<std::string, PushStatus>({
      {"error: GH006: Protected branch update failed for refs/heads/main.", PushStatus::protected_branch},
      {"error: GH013: Repository rule violations found for refs/heads/main.", PushStatus::protected_branch},
      {"refusing to allow a GitHub App to create or update workflow `ci.yml` without `workflows` permission",
       PushStatus::needs_workflows},
      {"error: GH013: Repository rule violations found. - Push cannot contain secrets", PushStatus::denied},
      {"Unable to determine if workflow can be created or updated due to timeout", PushStatus::needs_workflows},
      {"error: GH001: Large files detected.", PushStatus::denied},
      {"refs/heads/GH006: not today", PushStatus::denied},
  }));
  const Landing repo;
  repo.hook("pre-receive", "echo '" + words + "' >&2; exit 1");
  const auto result = repo.mirror->push({{main_ref, repo.squashed}});
  CHECK(result.status == status);
  CHECK_THAT(result.reason, Catch::Contains(words));
  CHECK(repo.branch("main") == repo.tip);
}

TEST_CASE("under a cap on refs, deletions go in parts and other updates not at all") {
  const Landing repo;
  std::vector<RefUpdate> updates;
  for (const std::string name : {"a", "b", "c"}) updates.push_back({"refs/heads/" + name, repo.squashed});
  REQUIRE(repo.mirror->push(updates).status == PushStatus::pushed);
  repo.hook("pre-receive", "[ $(wc -l) = 1 ] && exit; echo 'Pushes can not update more than 1 branches' >&2; exit 1");
  CHECK(repo.mirror->push({{main_ref, repo.squashed}, {"refs/heads/d", repo.squashed}}).causes ==
        forge::Causes{forge::Cause::too_many_refs});
  CHECK(repo.branch("main") == repo.tip);
  for (auto& update : updates) update.target.clear();
  CHECK(repo.mirror->push(updates).status == PushStatus::pushed);
  for (const auto& update : updates) CHECK(repo.mirror->remote_refs(update.ref).empty());
}

TEST_CASE("reasons that only GitHub puts in a status line are classified") {
  const auto status_of = [](const std::string& summary) -> std::optional<PushStatus> {
    const auto refusal = push_refusal("To url\n!\tabc:refs/heads/main\t" + summary + "\nDone\n", "");
    return refusal ? std::optional(refusal->status) : std::nullopt;
  };
  CHECK(status_of("[remote rejected] (cannot lock ref 'refs/heads/main': is at 1 but expected 2)") ==
        PushStatus::moved);
  CHECK(status_of("[remote rejected] (protected branch hook declined)") == PushStatus::protected_branch);
  CHECK(status_of("[remote rejected] (permission denied)") == PushStatus::denied);
  CHECK_FALSE(status_of("[remote rejected] (Internal Server Error)"));
  CHECK_FALSE(status_of("[remote failure] (remote failed to report status)"));
}

TEST_CASE("a lost answer is transient, although the push took effect") {
  const Landing repo;
  repo.hook("reference-transaction", "if [ $1 = committed ]; then kill -9 $PPID; fi");
  CHECK_THROWS_AS(repo.push({{main_ref, repo.squashed}}), TransientError);
  CHECK(repo.branch("main") == repo.squashed);
}

TEST_CASE("a fork gets the base's new commits with their files") {
  Fixture repo;
  const Id head = repo.commit("edit b 1");
  repo.sh("git init -q --bare ../fork; git push -q ../fork " + head + ":refs/heads/topic");
  Id tip = repo.root;
  for (int step = 1; step <= 5; ++step) tip = repo.commit("edit a " + std::to_string(step), tip);
  repo.fetch({head, tip});
  const Id rebased = repo.write(repo.mirror->apply(repo.root, tip, head).tree, tip);

  const RemoteSource fork = [&](bool) { return Remote{(repo.directory.path() / "fork").string(), ""}; };
  const auto update =
      GENERATE(true, false) ? RefUpdate{"refs/heads/topic", rebased, head} : RefUpdate{"refs/heads/other", rebased};
  CHECK(repo.mirror->push_to(fork, {update}).status == PushStatus::pushed);
  CHECK(repo.sh("cd ../fork; git fsck --strict >&2; git rev-parse " + update.ref) == rebased);
  CHECK(repo.packs() <= 3);
}

TEST_CASE("a remote whose refs are all new to us is not sent the whole history") {
  const Landing repo;
  repo.set_branch("main", repo.commit("edit b 1", repo.tip));
  repo.sh("git checkout -q main");
  CHECK(repo.push({{"refs/heads/queue", repo.squashed}}) == PushStatus::pushed);
  CHECK(repo.branch("queue") == repo.squashed);
  CHECK_FALSE(repo.attempt("git -C $MIRROR cat-file -e " + repo.root + ":a").succeeded());
}

TEST_CASE("a push of bad names or unknown commits changes nothing") {
  const Landing repo;
  for (const auto* ref : {"main", "--mirror", "+refs/heads/x", "refs/heads/*", "refs/heads/a:b", "refs/heads/a\nb"}) {
    CHECK_THROWS_AS(repo.push({{ref, repo.squashed}}), InputError);
  }
  CHECK_THROWS_AS(repo.push({{main_ref, "+" + repo.head}}), InputError);
  CHECK_THROWS_AS(repo.push({{main_ref, repo.head, "main"}}), InputError);
  CHECK_THROWS_AS(repo.push({{main_ref, repo.squashed}, {main_ref, ""}}), InputError);
  CHECK_THROWS_AS(repo.push({{main_ref, unknown_id}}), Failure);
  CHECK_THROWS_AS(repo.push({{main_ref, Id(40, '0')}}), Failure);
  CHECK(repo.branch("main") == repo.tip);
}

}  // namespace
}  // namespace mergebot::git
