#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "bench/service/measures.hpp"
#include "bench/service/parts.hpp"
#include "bench/service/rig.hpp"

namespace mergebot::bench {
namespace {

sandbox::Files many_files() {
  sandbox::Files files;
  for (int file = 0; file < 20'000; ++file) {
    files[fmt::format("src/part_{}/unit_{}/file_{}.cpp", file % 40, file % 25, file)] = fmt::format("int v{};\n", file);
  }
  return files;
}

/// The least that git itself needs to land a branch: a bare clone that is up to date but for this change.
class BareGit {
 public:
  BareGit(Rig& rig, sandbox::Repo& repo) : repo_(repo), clone_(rig.directory() / "clone.git") {
    const std::string signed_in = "http://x-access-token:" + rig.github().tokens().back() + "@";
    std::filesystem::create_directory(clone_);
    git({"clone", "--bare", "--quiet", replace_all(repo.url(), "http://", signed_in) + ".git", "."});
  }

  double seconds_to_land() {
    git({"fetch", "--quiet", "origin", "+main:main"});
    const std::string branch = fmt::format("plain-{}", ++landed_);
    repo_.commit(branch, {{"src/" + branch, "text\n"}});
    const Stopwatch taken;
    git({"fetch", "--quiet", "origin", "+main:main", branch + ":" + branch});
    const std::string tree = git({"merge-tree", "--write-tree", "main", branch});
    const Sha commit = git({"commit-tree", tree, "-p", "main", "-m", branch});
    git({"push", "--quiet", "origin", commit + ":refs/heads/main"});
    const double seconds = taken.seconds();
    require(repo_.tip("main") == commit, "git has pushed");
    return seconds;
  }

 private:
  std::string git(Strings arguments) {
    arguments.insert(arguments.begin(), {"git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com"});
    const auto result = process::run({.arguments = arguments, .directory = clone_});
    require(result.succeeded(), "git succeeds: " + result.errors);
    return std::string(trim(result.output));
  }

  sandbox::Repo& repo_;
  std::filesystem::path clone_;
  int landed_ = 0;
};

struct Circumstance {
  /// The base moves in the instant before the last check, so nothing that was prepared fits.
  bool base_moves = false;
  Duration latency{};
};

double seconds_to_land(Rig& rig, sandbox::Repo& repo, const Circumstance& circumstance) {
  const Waiting merge = Rig::ask_to_merge(repo);
  rig.settle();
  if (circumstance.base_moves) repo.commit("main", {{fmt::format("src/other_{}", merge.pull), "text\n"}});
  const Sha before = repo.tip("main");
  repo.finish_run(merge.run);

  rig.github().traffic().set_latency(circumstance.latency);
  const Stopwatch taken;
  rig.github().webhooks().deliver();
  await("the PR lands", [&] { return repo.tip("main") != before; });
  const double seconds = taken.seconds();
  rig.github().traffic().set_latency({});
  await("the PR is closed", [&] {
    rig.settle();
    return !repo.pull(merge.pull).open;
  });
  return seconds;
}

struct Comparison {
  double seconds = 0;
  double bare_seconds = 0;
  double round_trips = 0;
};

Comparison compare(Rig& rig, sandbox::Repo& repo, BareGit& bare, bool base_moves) {
  constexpr int rounds = 7;
  constexpr Duration far_away(200);
  std::vector<double> plain;
  std::vector<double> near;
  std::vector<double> far;
  for (int round = 0; round < rounds; ++round) {
    plain.push_back(bare.seconds_to_land());
    near.push_back(seconds_to_land(rig, repo, {base_moves}));
    far.push_back(seconds_to_land(rig, repo, {base_moves, far_away}));
  }
  // They are whole, and the rest is the machine's noise, which only ever adds time.
  const double added = std::ranges::min(far) - std::ranges::min(near);
  return {median(near), median(plain), std::round(added / std::chrono::duration<double>(far_away).count())};
}

}  // namespace

void measure_landing(const Programs& programs) {
  Rig rig(programs.mergebot);
  rig.github().set_rate_limiting(false);
  sandbox::Repo& repo = rig.add_repository("acme/widgets", many_files());
  seconds_to_land(rig, repo, {});  // the first fetch
  BareGit bare(rig, repo);

  for (const std::string method : {"squash", "push"}) {
    rig.bot().put("/repos/acme/widgets/settings", "merge: {method: " + method + "}");
    for (const bool base_moves : {false, true}) {
      const auto found = compare(rig, repo, bare, base_moves);
      print_figure(method + (base_moves ? ", and the base moves in the same instant" : ""), 1000 * found.seconds, "ms");
      print_figure("  bare git: fetch, merge-tree, commit-tree, push", 1000 * found.bare_seconds, "ms");
      print_at_most("  against bare git", found.seconds / found.bare_seconds, "x", 2);
      print_at_most("  round trips in a row", found.round_trips, "", base_moves ? 6 : 3);
    }
  }
}

}  // namespace mergebot::bench
