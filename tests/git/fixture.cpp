#include "git/fixture.hpp"

#include <catch2/catch.hpp>
#include <cstdlib>

namespace mergebot::git {

Fixture::Fixture() {
  std::filesystem::create_directory(checkout);
  sh("git init -q --template= -b unborn; git config uploadpack.allowFilter true; git config gc.auto 0;"
     "git config maintenance.auto false; git config receive.autoGc false");
  root = commit("lines a; lines b");
  sh("git checkout -q --detach; git branch -m unborn main");
  reopen();
}

process::Result Fixture::attempt(const std::string& script) const {
  const std::string helpers = R"sh(
    lines() { mkdir -p "./$(dirname "./$1")"; n=0; while [ $((n += 1)) -le 30 ]; do echo "line $n of ${1##*/}"; done >"./$1"; }
    edit() { sed -i "$2s/.*/edited ${3:-here}/" "./$1"; }
  )sh";
  return process::run({.arguments = {"sh", "-ec", helpers + script},
                       .environment = {{"PATH", std::getenv("PATH")},
                                       {"MIRROR", mirror_path},
                                       {"GIT_CONFIG_NOSYSTEM", "1"},
                                       {"GIT_AUTHOR_NAME", "Author"},
                                       {"GIT_AUTHOR_EMAIL", "author@example.com"},
                                       {"GIT_AUTHOR_DATE", "1700000000 +0530"},
                                       {"GIT_COMMITTER_NAME", "Committer"},
                                       {"GIT_COMMITTER_EMAIL", "committer@example.com"},
                                       {"GIT_COMMITTER_DATE", "1700000100 -0800"}},
                       .directory = checkout});
}

std::string Fixture::sh(const std::string& script) const {
  const auto result = attempt(script);
  INFO(script << "\n" << result.errors);
  REQUIRE(result.succeeded());
  return std::string(trim(result.output));
}

Id Fixture::commit(const std::string& script, const Id& parent) const {
  return sh((parent.empty() ? "" : "git checkout -qf --detach " + parent + "\n") + script +
            "\ngit add -A; git commit -q --allow-empty -m Change; git rev-parse HEAD");
}

void Fixture::set_branch(const std::string& name, const Id& id) const { sh("git branch -f " + name + " " + id); }

Id Fixture::branch(const std::string& name) const {
  return sh("git for-each-ref --format='%(objectname)' refs/heads/" + name);
}

void Fixture::reopen() {
  mirrors = make_mirrors(options);
  mirror = mirrors->open("widgets", [this](bool) { return remote; });
}

void Fixture::fetch(const std::vector<Id>& commits) const { REQUIRE(mirror->fetch(commits)); }

Id Fixture::write(const Id& tree, const Id& parent) const {
  const Signature bot{"Bot", "bot@example.com", Instant(std::chrono::seconds(1'700'000'200))};
  return mirror->write_commit(
      {.tree = tree, .parents = {parent}, .author = bot, .committer = bot, .message = "Land\n"});
}

int Fixture::packs() const {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(mirror_path / "objects/pack")) {
    count += entry.path().extension() == ".pack";
  }
  return count;
}

}  // namespace mergebot::git
