#pragma once

#include <string>

#include "scenario_kit/scenario.hpp"

/// What the scenarios of reverts, cherry-picks and stacks share.
namespace mergebot::scenario {

constexpr const char* revert_it = "@mergebot revert -m 'breaks the nightly build' -c nosignal";

/// One of the ways in which a PR reaches its branch.
struct LandingWay {
  std::string name;
  MergeMethod method = MergeMethod::push;
  bool by_button = false;

  [[nodiscard]] std::string settings() const { return "merge: {method: " + name + "}"; }
};

inline std::vector<LandingWay> every_landing_way() {
  return {{"push", MergeMethod::push},           {"squash", MergeMethod::squash},
          {"merge", MergeMethod::merge},         {"rebase", MergeMethod::rebase},
          {"squash", MergeMethod::squash, true}, {"merge", MergeMethod::merge, true},
          {"rebase", MergeMethod::rebase, true}};
}

inline void land_in_way(Scenario& s, int pull, const LandingWay& way) {
  if (way.by_button) {
    s.repo.merge(pull, who::maintainer, {.method = way.method});
    return s.settle();
  }
  s.approve(pull);
  s.run_ci(pull);
  s.say(pull, who::reviewer, "@mergebot merge");
  REQUIRE(s.state(pull) == "merged");
}

/// Runs up to the injected fault, restarts the bot there, and lets it recover.
inline void restart_at_the_fault(Scenario& s) {
  while (!s.github.traffic().unmet().empty()) REQUIRE(s.step());
  s.restart_bot();
  s.wait(5s);
}

inline Files awkward_files() {
  return {{"old name.txt", "one\ntwo\nthree\nfour\nfive\nsix\n"},
          {"tool.sh", "echo hi\n"},
          {"latest", File::symlink("v1")},
          {"vendor/lib", File::submodule(std::string(40, '1'))},
          {"logo.bin", std::string("\0\1\2\xFF", 4)},
          {"docs/größe 尺寸.md", "small\n"}};
}

/// Three commits, which change each of awkward_files() in its own way.
inline int awkward_pull(Scenario& s) {
  const int pull = s.repo.open_pull(
      {.title = "Rework the files and the vendor/lib submodule",
       .files = {{"old name.txt", File::removed()}, {"new name.txt", "one\ntwo\nthree\nfour\nfive\nsix\n"}}});
  s.repo.push_to(pull, {{"tool.sh", File::executable("echo hi\n")},
                        {"latest", File::symlink("v2")},
                        {"vendor/lib", File::submodule(std::string(40, '2'))}});
  s.push_to(pull, {{"logo.bin", std::string("\0\3\4\xFE", 4)}, {"docs/größe 尺寸.md", "large\n"}});
  return pull;
}

/// Every path with its mode and object.
inline std::string tree_listing(const Scenario& s, const std::string& revision) {
  return s.repo.git({"ls-tree", "-r", revision});
}

inline std::size_t commits_since(const Scenario& s, const Sha& start) { return s.repo.log(start + "..main").size(); }

}  // namespace mergebot::scenario
