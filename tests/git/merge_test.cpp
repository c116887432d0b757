#include <catch2/catch.hpp>

#include "git/fixture.hpp"

namespace mergebot::git {
namespace {

struct MergeCase {
  std::string name;
  std::string base;
  std::string ours;
  std::string theirs;
  Strings conflicts;
};

std::string submodule_at(char digit) {
  return "mkdir -p sub; git update-index --add --cacheinfo 160000," + std::string(40, digit) + ",sub";
}

std::string for_odd_paths(const std::string& command) {
  return "for f in '-rf' 'a b/c d' 'größe/文件' ':(top)*' 'new\nline'; do " + command + "; done";
}

std::vector<MergeCase> merge_cases() {
  return {
      {"different files", "", "edit a 1", "edit b 1; lines c"},
      {"one file", "", "edit a 1", "edit a 30"},
      {"the same change", "", "edit a 1; edit b 1", "edit a 1"},
      {"we rename, they edit", "", "git mv a c; edit c 1", "edit a 30"},
      {"they rename, we edit", "", "edit a 30", "mkdir d; git mv a d/c; edit d/c 1"},
      {"a mode", "", "edit a 1", "chmod +x a"},
      {"symlinks", "ln -s a link", "edit a 1", "ln -sf b link; ln -s nowhere other"},
      {"a submodule", submodule_at('1'), "edit a 1", submodule_at('2')},
      {"a binary file", "printf '\\0one' >bin", "git mv bin moved", "printf '\\0two' >bin"},
      {"odd paths", for_odd_paths("lines \"$f\""), for_odd_paths("edit \"$f\" 1"), for_odd_paths("edit \"$f\" 30")},
      {"the union driver", "echo 'a merge=union' >.gitattributes", "edit a 1 x", "edit a 1 y"},
      {"a driver in a folder", "lines d/e/f; echo 'f merge=union' >d/.gitattributes", "edit d/e/f 1 x",
       "edit d/e/f 1 y"},
      {"a driver that is not built in", "echo 'a merge=custom' >.gitattributes", "edit a 1", "edit a 30"},

      {"one line", "", "edit a 1 x; edit b 1", "edit a 1 y; edit b 30", {"a"}},
      {"an edit and a deletion", "", "rm a", "edit a 1", {"a"}},
      {"two renames", "", "git mv a c", "git mv a d", {"a", "c", "d"}},
      {"a file and a folder", "", "lines c", "lines c/d", {"c"}},
      {"two symlinks", "ln -s a link", "ln -sf b link", "ln -sf c link", {"link"}},
      {"two submodule commits", submodule_at('1'), submodule_at('2'), submodule_at('3'), {"sub"}},
      {"two binary files", "printf '\\0one' >bin", "printf '\\0two' >bin", "printf '\\0three' >bin", {"bin"}},
      {"a file added to a renamed folder", "lines d/x; lines d/y", "git mv d e", "lines d/z", {"e/z"}},
      {"a file added to a split folder",
       "lines d/x; lines d/y",
       "mkdir e f; git mv d/x e; git mv d/y f",
       "lines d/z",
       {"d"}},
      {"the binary attribute", "echo 'a binary' >.gitattributes", "edit a 1", "edit a 30", {"a"}},
      {"a driver that only they name", "", "edit a 1 x", "edit a 1 y; echo 'a merge=union' >.gitattributes", {"a"}},
      {"conflicts in odd paths",
       for_odd_paths("lines \"$f\""),
       for_odd_paths("edit \"$f\" 1 x"),
       for_odd_paths("edit \"$f\" 1 y"),
       {"-rf", ":(top)*", "a b/c d", "größe/文件", "new\nline"}},
  };
}

/// The tree that a command leaves in a checkout of `ours`; empty if it stops at a conflict.
Id plain_git_tree(const Fixture& repo, const Id& ours, const std::string& command) {
  repo.sh("git reset -q --hard; git clean -qfd; git checkout -qf --detach " + ours);
  const auto result = repo.attempt(command);
  INFO(result.errors);
  if (result.succeeded()) return repo.sh("git write-tree");
  REQUIRE(contains(result.output, "CONFLICT"));
  return "";
}

TEST_CASE("merges, cherry-picks and reverts give what plain git gives") {
  const auto example = GENERATE(from_range(merge_cases()));
  INFO(example.name);
  const Fixture repo;
  const Id base = repo.commit(example.base);
  const Id ours = repo.commit(example.ours, base);
  const Id theirs = repo.commit(example.theirs, base);
  // Reverting this commit makes the same change as `theirs`.
  const Id undo = repo.sh("git commit-tree -m Undo -p " + theirs + " " + base + "^{tree}");
  repo.fetch({ours, undo});

  const auto check = [&](const MergedTree& merged, const std::string& command) {
    INFO(command);
    CHECK(merged.conflicts == example.conflicts);
    CHECK(merged.tree == plain_git_tree(repo, ours, command));
  };
  check(repo.mirror->apply(base, ours, theirs), "git cherry-pick -n " + theirs);
  check(repo.mirror->apply(undo, ours, theirs), "git revert -n " + undo);
  check(repo.mirror->merge(ours, theirs), "git merge --no-commit " + theirs);
}

TEST_CASE("a cherry-pick takes one commit's change, and accepts trees") {
  const Fixture repo;
  const Id first = repo.commit("edit a 1");
  const Id second = repo.commit("edit a 30");
  const Id tip = repo.commit("edit a 15", repo.root);
  repo.fetch({second, tip});
  const auto tree = [&](const Id& id) { return repo.mirror->commit(id).tree; };

  const Id expected = plain_git_tree(repo, tip, "git cherry-pick -n " + second);
  CHECK(repo.mirror->apply(first, tip, second).tree == expected);
  CHECK(repo.mirror->apply(tree(first), tree(tip), tree(second)).tree == expected);
  CHECK(repo.mirror->apply(first, first, second).tree == tree(second));
  CHECK(repo.mirror->apply(first, tip, first).tree == tree(tip));
  CHECK(repo.mirror->apply(first, tip, tip).tree == tree(tip));
}

TEST_CASE("a criss-cross history merges as in plain git") {
  const Fixture repo;
  const Id left = repo.commit("edit a 1");
  const Id right = repo.commit("edit a 30", repo.root);
  const Id ours = repo.commit("git merge -q " + right + " >&2; edit a 1 again", left);
  const Id theirs = repo.commit("git merge -q " + left + " >&2; edit a 30 again", right);
  repo.fetch({ours, theirs});
  const auto merged = repo.mirror->merge(ours, theirs);
  CHECK(merged.conflicts.empty());
  CHECK(merged.tree == plain_git_tree(repo, ours, "git merge --no-commit " + theirs));
}

TEST_CASE("a merge fetches only the files that both sides changed, in one batch") {
  const Fixture repo;
  const Id base = repo.commit("for n1 in $(seq 20); do lines f$n1; done");
  const Id ours = repo.commit("sed -i 1d f*");
  const Id theirs = repo.commit("sed -i 30d f*; for n1 in $(seq 20); do lines new$n1; done", base);
  repo.fetch({ours, theirs});
  CHECK(repo.mirror->merge(ours, theirs).conflicts.empty());
  CHECK(repo.packs() == 2);
}

TEST_CASE("a bad id is no conflict, and is not fetched") {
  const Fixture repo;
  const Id unfetched = repo.commit("edit a 1");
  const Id unrelated = repo.sh("git commit-tree -m Other HEAD^{tree}");
  repo.fetch({repo.root});
  for (const auto& id : {unknown_id, unfetched}) {
    CHECK_THROWS_AS(repo.mirror->merge(repo.root, id), Failure);
    CHECK_THROWS_AS(repo.mirror->apply(id, repo.root, repo.root), Failure);
  }
  CHECK(repo.packs() == 1);
  repo.fetch({unrelated});
  CHECK_THROWS_WITH(repo.mirror->merge(repo.root, unrelated), Catch::Contains("unrelated histories"));
}

}  // namespace
}  // namespace mergebot::git
