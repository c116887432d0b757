#include <catch2/catch.hpp>

#include "base/errors.hpp"
#include "git/fixture.hpp"

namespace mergebot::git {
namespace {

Strings ids_of(const std::vector<Commit>& commits) {
  Strings ids;
  for (const auto& commit : commits) ids.push_back(commit.id);
  return ids;
}

TEST_CASE("a commit is read whole, and writing it again gives its id") {
  const Fixture repo;
  const Id id = repo.sh("printf 'Title\\n\\n  Größe\\n\\n\\n# kept\\n' | git commit-tree -p HEAD HEAD^{tree}");
  repo.fetch({id});
  const auto commit = repo.mirror->commit(id);
  CHECK(commit.id == id);
  CHECK(commit.tree == repo.sh("git rev-parse HEAD^{tree}"));
  CHECK(commit.parents == Strings{repo.root});
  CHECK(commit.author.name == "Author");
  CHECK(commit.author.time == Instant(std::chrono::seconds(1'700'000'000)));
  CHECK(commit.author.zone == "+0530");
  CHECK(commit.committer.email == "committer@example.com");
  CHECK(commit.message == "Title\n\n  Größe\n\n\n# kept\n");
  CHECK(repo.mirror->write_commit(commit) == id);
  CHECK(repo.mirror->commit(repo.root).parents.empty());
  CHECK_THROWS_AS(repo.mirror->commit(commit.tree), Failure);
  CHECK_THROWS_AS(repo.mirror->commit(unknown_id), Failure);
}

TEST_CASE("odd commits are read, and written back as commits that git accepts") {
  const auto [author, rest, name, message] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"Ren\\351 <r@x> 1 +0000", "encoding ISO-8859-1\\n\\nCaf\\351\\n", "René", "Café\n"},
      {"A <r@x> 1 +0000", "encoding KOI8-R\\n\\n\\304\\301\\n", "A", "да\n"},
      {"Ren\\351 <r@x> 1 +0000", "\\nCaf\\351\\n", "René", "Café\n"},
      {"A <r@x> 1 +0000", "encoding unheard-of\\n\\nText\\n", "A", "Text\n"},
      {" <> 1 +0000", "\\n", "", ""},
      {"A <b> <c@x> 1 +0000", "\\nText", "A", "Text"},
      {"A <r@x> 99999999999999999 +051800", "\\nText\\n", "A", "Text\n"},
      {"nobody", "\\nText\\n", "", "Text\n"},
      {"A <r@x> 1 +0000", "gpgsig one\\n \\n two\\n\\nText\\n", "A", "Text\n"},
      {"A <r@x> 1 +0000", "\\nText\\0hidden\\n", "A", "Text"},
  }));
  INFO(author << rest);
  const Fixture repo;
  const Id id =
      repo.sh("printf \"tree $(git rev-parse HEAD^{tree})\\nauthor " + author + "\\ncommitter C <c@x> 1 +0000\\n" +
              rest + "\" | git hash-object -t commit -w --literally --stdin");
  repo.fetch({id});
  const auto commit = repo.mirror->commit(id);
  CHECK(commit.author.name == name);
  CHECK(commit.message == message);
  repo.sh("git config receive.fsckObjects true");
  CHECK(repo.mirror->push({{"refs/heads/copy", repo.mirror->write_commit(commit)}}).status == PushStatus::pushed);
}

TEST_CASE("a name cannot add a header to a commit, and its parts must be here") {
  const Fixture repo;
  repo.fetch({repo.root});
  auto commit = repo.mirror->commit(repo.root);
  commit.author = {"Eve <e@x> 1 +0000\nparent x", "<eve@x>\n", {}, "\nencoding x"};
  const auto written = repo.mirror->commit(repo.mirror->write_commit(commit));
  CHECK(written.author.name == "Eve e@x 1 +0000parent x");
  CHECK(written.author.email == "eve@x");
  CHECK(written.author.zone == "+0000");
  CHECK_THROWS_AS(repo.write(commit.tree, unknown_id), Failure);
  CHECK_THROWS_AS(repo.write(repo.root, repo.root), Failure);
}

TEST_CASE("history is walked in the promised order") {
  const Fixture repo;
  const Id side = repo.commit("lines '*'");
  const Id first = repo.commit("edit a 1", repo.root);
  const Id merge = repo.sh("git merge -q " + side + " >&2; git rev-parse HEAD");
  const Id last = repo.commit("lines -p");
  const Id unrelated = repo.sh("git commit-tree -m Other HEAD^{tree}");
  const Id unfetched = repo.commit("");
  repo.fetch({last, unrelated});
  auto& mirror = *repo.mirror;

  CHECK(ids_of(mirror.commits_between(first, last, 10)) == Strings{side, merge, last});
  CHECK(ids_of(mirror.commits_between(first, last, 2)) == Strings{merge, last});
  CHECK(mirror.commits_between(last, first, 10).empty());
  CHECK(ids_of(mirror.first_parents("", last, 10, {})) == Strings{last, merge, first, repo.root});
  CHECK(ids_of(mirror.first_parents(side, last, 10, {})) == Strings{last, merge, first});
  CHECK(ids_of(mirror.first_parents("", last, 1, {})) == Strings{last});
  CHECK(ids_of(mirror.first_parents("", last, 10, {"*"})) == Strings{merge});
  CHECK(ids_of(mirror.first_parents(repo.root, last, 10, {"-p", "a"})) == Strings{last, first});
  CHECK(mirror.first_parents("", last, 10, {"", "../a"}).empty());

  CHECK(mirror.merge_base(side, first) == repo.root);
  CHECK_FALSE(mirror.merge_base(side, unrelated));
  CHECK_THROWS_AS(mirror.merge_base(side, unfetched), Failure);
  CHECK(mirror.is_ancestor(side, last));
  CHECK(mirror.is_ancestor(last, last));
  CHECK_FALSE(mirror.is_ancestor(last, side));
  CHECK_FALSE(mirror.is_ancestor(unfetched, last));
  CHECK_THROWS_AS(mirror.is_ancestor(last, unfetched), Failure);
  CHECK(repo.packs() == 1);
}

TEST_CASE("changed paths show both names of a rename, and submodules") {
  const Fixture repo;
  const Id id =
      repo.commit("git mv a 'ä\nz'; mkdir sub; git update-index --add --cacheinfo 160000," + unknown_id + ",sub");
  repo.fetch({id});
  for (const auto& changes : {repo.mirror->changed_paths(repo.root, id),
                              repo.mirror->changed_paths(repo.mirror->commit(id).tree, repo.root)}) {
    Strings seen;
    for (const auto& change : changes) seen.push_back(change.path + (change.submodule ? " (submodule)" : ""));
    CHECK(seen == Strings{"a", "sub (submodule)", "ä\nz"});
  }
  CHECK(repo.packs() == 1);
}

TEST_CASE("only regular files are read, up to a limit") {
  const Fixture repo;
  const Id id = repo.commit("mkdir d; printf 'x\\0y' >'d/-\n*'; : >empty; ln -s a link; chmod +x b; seq 99999 >big");
  repo.fetch({id});
  CHECK(repo.mirror->read_file(id, "d/-\n*", 3) == std::string("x\0y", 3));
  CHECK(repo.mirror->read_file(id, "empty", 0) == "");
  CHECK(repo.mirror->read_file(repo.mirror->commit(id).tree, "b", 1000) == repo.sh("cat b") + "\n");
  for (const auto* path : {"link", "d", "d/", "d/*", "absent", "a/b", "", "../a", "/a", ":/a"}) {
    INFO(path);
    CHECK_FALSE(repo.mirror->read_file(id, path, 1000));
  }
  CHECK_THROWS_AS(repo.mirror->read_file(id, "d/-\n*", 2), InputError);
  CHECK_THROWS_AS(repo.mirror->read_file(id, "big", 1000), InputError);
  CHECK_THROWS_AS(repo.mirror->read_file(unknown_id, "a", 1000), Failure);
}

TEST_CASE("remote refs are listed by prefix") {
  const Fixture repo;
  repo.sh("git branch gh/1; git branch x/gh/2; git tag gh/3; git update-ref refs/pull/1/head HEAD");
  using Refs = std::map<std::string, Id>;
  CHECK(repo.mirror->remote_refs("refs/heads/gh/") == Refs{{"refs/heads/gh/1", repo.root}});
  CHECK(repo.mirror->remote_refs("refs/tags/") == Refs{{"refs/tags/gh/3", repo.root}});
  CHECK(repo.mirror->remote_refs("refs/pull/") == Refs{{"refs/pull/1/head", repo.root}});
  CHECK(repo.mirror->remote_refs("--upload-pack=x").empty());
}

TEST_CASE("anything but a full id is refused") {
  const Fixture repo;
  auto& mirror = *repo.mirror;
  for (const Id& bad : Strings{"--all", "main", "", repo.root.substr(1), repo.root + "^", repo.root + "\n"}) {
    INFO(bad);
    CHECK_THROWS_AS(mirror.fetch({bad}), InputError);
    CHECK_THROWS_AS(mirror.commit(bad), InputError);
    CHECK_THROWS_AS(mirror.commits_between(repo.root, bad, 1), InputError);
    CHECK_THROWS_AS(mirror.first_parents(bad + "-", repo.root, 1, {}), InputError);
    CHECK_THROWS_AS(mirror.merge_base(bad, repo.root), InputError);
    CHECK_THROWS_AS(mirror.is_ancestor(bad, repo.root), InputError);
    CHECK_THROWS_AS(mirror.changed_paths(bad, repo.root), InputError);
    CHECK_THROWS_AS(mirror.read_file(bad, "a", 1), InputError);
    CHECK_THROWS_AS(mirror.apply(bad, repo.root, repo.root), InputError);
    CHECK_THROWS_AS(mirror.merge(repo.root, bad), InputError);
    CHECK_THROWS_AS(repo.write(bad, repo.root), InputError);
  }
}

TEST_CASE("ref names are judged as git judges branch names") {
  for (const std::string name :
       {"main", "release/2.1", "größe", "a@b",    "a-",       "a.lock.b", "a=b,c", "{x}", "",
        "-a",   "--b=c",       "HEAD",  "a..b",   "a b",      "a\tb",     "a\nb",  "a~",  "a^",
        "a:b",  "a?",          "a*",    "a[",     "a\\b",     "a\x7f",    "/a",    "a/",  "a//b",
        ".a",   "a/.b",        "a.",    "a.lock", "a.lock/b", "a@{1}",    "a./b"}) {
    INFO(name);
    CHECK(valid_ref_name(name) ==
          process::run({.arguments = {"git", "check-ref-format", "--branch", name}, .directory = "/"}).succeeded());
  }
  CHECK_FALSE(valid_ref_name("@"));
  CHECK_FALSE(valid_ref_name(std::string("a\0b", 3)));
  CHECK_FALSE(valid_ref_name(std::string(1025, 'a')));
}

}  // namespace
}  // namespace mergebot::git
