#include <catch2/catch.hpp>
#include <cstdlib>

#include "base/errors.hpp"
#include "base/side_by_side.hpp"
#include "git/fixture.hpp"

namespace mergebot::git {
namespace {

class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  ~ScopedVariable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  const char* name_;
  std::optional<std::string> old_;
};

/// Commits with the root's tree, each a child of the one before.
Strings chain(const Fixture& repo, int length) {
  const auto output = repo.sh("id=HEAD; for n in $(seq " + std::to_string(length) +
                              "); do id=$(git commit-tree -m $n -p $id HEAD^{tree}); echo $id; done");
  const auto lines = split_lines(output);
  return {lines.begin(), lines.end()};
}

TEST_CASE("a fetch brings history without files, and what is here needs no remote") {
  Fixture repo;
  const Id tip = repo.commit("edit a 1");
  repo.fetch({tip, tip});
  CHECK_FALSE(repo.attempt("git -C $MIRROR cat-file -e " + tip + ":a").succeeded());
  const Id local = repo.write(repo.mirror->commit(tip).tree, tip);

  const auto offline = repo.mirrors->open("widgets", [](bool) -> Remote { throw std::logic_error("asked"); });
  CHECK(offline->fetch({tip, repo.root, local}));
  CHECK(offline->fetch({}));
}

TEST_CASE("a later fetch brings only what is new") {
  Fixture repo;
  const auto commits = chain(repo, 10);
  repo.fetch({commits[8]});
  repo.reopen();
  repo.fetch({commits[9]});
  CHECK(repo.sh("git -C $MIRROR count-objects -v | grep in-pack") == "in-pack: 12");
}

TEST_CASE("a fetch of what is no commit on the remote is false") {
  const Fixture repo;
  CHECK_FALSE(repo.mirror->fetch({repo.root, unknown_id}));
  CHECK_FALSE(repo.mirror->fetch({repo.sh("git rev-parse HEAD:a")}));
  CHECK(repo.mirror->fetch({repo.root}));
}

TEST_CASE("a renamed repository is followed, and no file holds its URL or token") {
  Fixture repo;
  repo.remote.authorization = "Bearer s3cret";
  repo.fetch({repo.root});
  repo.sh("git clone -q --bare . ../renamed; git -C ../renamed config uploadpack.allowFilter true; rm -rf .git");
  repo.remote.url = "file://" + (repo.directory.path() / "renamed").string();
  CHECK(repo.mirror->read_file(repo.root, "a", 1000));
  CHECK(repo.attempt("grep -r -e s3cret -e file:// $MIRROR").status == 1);
}

TEST_CASE("other transports and broken credentials are refused") {
  Fixture repo;
  repo.remote = GENERATE(Remote{"ext::true", ""}, Remote{"--upload-pack=true", ""}, Remote{"", ""},
                         Remote{"file:///absent", "Basic x\r\nOther: y"});
  CHECK_THROWS_AS(repo.mirror->fetch({repo.root}), InputError);
}

TEST_CASE("the user's git configuration and environment are ignored") {
  Fixture repo;
  repo.sh("echo '[broken' >../.gitconfig");
  const ScopedVariable home("HOME", repo.directory.path());
  const ScopedVariable objects("GIT_OBJECT_DIRECTORY", "/absent");
  repo.reopen();
  CHECK(repo.mirror->fetch({repo.root}));
}

TEST_CASE("a missing or old git is named") {
  const Fixture repo;
  const auto [script, cause] = GENERATE(table<std::string, std::string>({
      {"true", "No such file"},
      {"printf '#!/bin/sh\\necho git version 2.37.9' >git; chmod +x git", "2.37.9"},
  }));
  repo.sh(script);
  const ScopedVariable path("PATH", repo.checkout);
  CHECK_THROWS_WITH(make_mirrors(repo.options), Catch::Contains("needs git 2.38") && Catch::Contains(cause));
}

TEST_CASE("a mirror's name stays inside the directory") {
  const Fixture repo;
  CHECK(repo.mirrors->open("../a/b", [&](bool) { return repo.remote; })->fetch({repo.root}));
  CHECK(repo.sh("ls -A ../mirrors") == "..%2fa%2fb.git");
  CHECK_THROWS_AS(repo.mirrors->open("", {}), InputError);
}

TEST_CASE("what a killed process left behind is cleared away") {
  Fixture repo;
  repo.fetch({repo.root});
  const Id tip = repo.commit("edit a 1");
  const std::string litter =
      "config.lock packed-refs.lock objects/pack/tmp_pack_x objects/pack/.tmp-1-pack-x.pack "
      "refs/mergebot/" +
      tip.substr(0, 2) + ".lock";
  repo.sh("cd $MIRROR; touch " + litter);
  repo.reopen();
  repo.fetch({tip});
  CHECK(repo.sh("cd $MIRROR; ls " + litter + " || true").empty());
  CHECK(repo.sh("git -C $MIRROR rev-parse refs/mergebot/" + tip.substr(0, 2)) == tip);
}

TEST_CASE("a damaged mirror is made again") {
  const std::string damage =
      GENERATE("rm -rf $MIRROR", "rm HEAD", "echo '[' >config", "rm -f objects/pack/*",
               "truncate -s 20 objects/pack/*.idx", "truncate -s 100 objects/pack/*.pack",
               "dd if=/dev/zero of=$(ls objects/pack/*.pack) bs=1 seek=16 count=40 conv=notrunc");
  const bool found_by_fetch = GENERATE(true, false);
  INFO(damage << " " << found_by_fetch);
  const Fixture repo;
  repo.fetch({repo.root, repo.commit("edit a 1")});
  const auto bystander = repo.mirrors->open("widgets", [&](bool) { return repo.remote; });
  repo.sh("cd $MIRROR; chmod -R u+w .; " + damage);
  if (found_by_fetch) {
    CHECK_THROWS_AS(repo.mirror->fetch({repo.root}), TransientError);
  } else {
    CHECK_THROWS_AS(repo.mirror->commit(repo.root), TransientError);
  }
  CHECK_THROWS_AS(bystander->commit(repo.root), TransientError);
  repo.fetch({repo.root});
  CHECK(repo.mirror->read_file(repo.root, "a", 1000));
}

TEST_CASE("an answer about a commit is kept, but not one about a commit that has yet to come") {
  const Fixture repo;
  const Id tip = repo.commit("edit a 1");
  repo.fetch({repo.root});
  CHECK_FALSE(repo.mirror->is_ancestor(tip, repo.root));
  CHECK_THROWS_AS(repo.mirror->merge_base(repo.root, tip), Failure);
  repo.fetch({tip});
  CHECK(repo.mirror->merge_base(repo.root, tip) == repo.root);

  repo.sh("chmod -R u+w $MIRROR; rm -rf $MIRROR");
  CHECK(repo.mirror->merge_base(repo.root, tip) == repo.root);
  CHECK_THROWS_AS(repo.mirror->fetch({tip}), TransientError);
  CHECK_THROWS_AS(repo.mirror->merge_base(repo.root, tip), TransientError);
}

TEST_CASE("a commit without its history does not count as here") {
  const Fixture repo;
  const auto commits = chain(repo, 2);
  repo.fetch({repo.root});
  repo.sh("git cat-file commit " + commits[1] + " | git -C $MIRROR hash-object -t commit -w --stdin");
  CHECK_THROWS_AS(repo.mirror->fetch({commits[1]}), TransientError);
  repo.fetch({commits[1]});
  CHECK(repo.mirror->first_parents("", commits[1], 10, {}).size() == 3);
}

TEST_CASE("packs are combined, and nothing is lost") {
  const Fixture repo;
  repo.fetch({repo.root});
  const Id unpushed = repo.write(repo.mirror->commit(repo.root).tree, repo.root);
  const auto commits = chain(repo, 45);
  for (const auto& id : commits) repo.fetch({id});
  CHECK(repo.packs() < 15);
  CHECK(repo.mirror->first_parents("", commits.back(), 100, {}).size() == 46);
  CHECK(repo.mirror->read_file(unpushed, "a", 1000));
  CHECK(repo.mirror->push({{"refs/heads/main", unpushed}}).status == PushStatus::pushed);
}

TEST_CASE("refs are bounded in number") {
  const Fixture repo;
  repo.fetch(chain(repo, 300));
  const int refs = std::stoi(repo.sh("git -C $MIRROR for-each-ref | wc -l"));
  CHECK(refs > 100);
  CHECK(refs <= 256);
}

TEST_CASE("calls on one mirror run side by side") {
  const Fixture repo;
  const Id tip = repo.commit("edit a 1");
  repo.set_branch("main", tip);
  Strings heads;
  for (int line = 10; line < 18; ++line) heads.push_back(repo.commit("edit a " + std::to_string(line), repo.root));
  std::vector<std::function<void()>> jobs;
  for (const auto& head : heads) {
    jobs.emplace_back([&] {
      const auto mirror = repo.mirrors->open("widgets", [&](bool) { return repo.remote; });
      if (!mirror->fetch({tip, head})) return;
      (void)mirror->push({{"refs/heads/done/" + head, repo.write(mirror->merge(tip, head).tree, tip)}});
    });
  }
  side_by_side(jobs);
  for (const auto& head : heads) CHECK(repo.sh("git grep -hc edited done/" + head) == "2");
}

}  // namespace
}  // namespace mergebot::git
