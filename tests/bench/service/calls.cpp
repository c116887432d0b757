#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <thread>

#include "bench/service/charges.hpp"
#include "bench/service/measures.hpp"
#include "bench/service/parts.hpp"
#include "bench/service/rig.hpp"

namespace mergebot::bench {
namespace {

using Exchanges = std::vector<sandbox::Exchange>;

void let_rounds_pass(Rig& rig) {
  rig.settle();
  std::this_thread::sleep_for(std::chrono::seconds(4));
  rig.settle();
}

/// The requests from its opening to the last label of its landing, with those of the catch-up meanwhile.
Exchanges land_a_pull(Rig& rig, sandbox::Repo& repo) {
  constexpr int job_count = 400;
  // Sixty times as fast as life: an hour of CI, with its sixty rounds of catching up, takes a minute.
  constexpr Duration between_events = Duration(std::chrono::minutes(1)) / (2 * job_count);
  const auto before = std::ssize(rig.github().traffic().exchanges());
  const Waiting merge = Rig::ask_to_merge(repo);
  rig.settle();
  for (const Outcome outcome : {Outcome::pending, Outcome::success}) {
    for (int job = 1; job < job_count; ++job) {
      repo.report_job(merge.run, {fmt::format("test ({})", job), outcome});
      rig.settle();
      std::this_thread::sleep_for(between_events);
    }
  }
  repo.finish_run(merge.run);
  await("the PR lands", [&] {
    rig.settle();
    return !repo.pull(merge.pull).open;
  });
  require(includes(repo.pull(merge.pull).labels, "Merged"), "the PR is labelled");
  const auto all = rig.github().traffic().exchanges();
  const auto last_label = std::ranges::find(all.rbegin(), all.rend(), "DELETE", &sandbox::Exchange::method);
  return {all.begin() + before, last_label.base()};
}

/// With `*` for numbers and commits.
std::string route_of(const sandbox::Exchange& exchange) {
  std::string route = exchange.method + " ";
  for (const auto part : split(std::string_view(exchange.path).substr(std::string_view("/api/v3/").size()), "/"))
    route += fmt::format("/{}", part.find_first_not_of("0123456789abcdef") == std::string_view::npos ? "*" : part);
  return replace_all(route, "/repositories/*/", "");
}

void print_routes(const Exchanges& exchanges) {
  std::map<std::string, int> counts;
  for (const auto& exchange : exchanges) {
    if (charges_for({&exchange, 1}).calls > 0) ++counts[route_of(exchange)];
  }
  for (const auto& [route, count] : counts) print_figure("  " + route, count, "");
}

}  // namespace

void measure_calls(const Programs& programs) {
  constexpr int content_an_hour = 500;
  Rig rig(programs.mergebot, {{"MERGEBOT_RECONCILE_INTERVAL", "1s"}});
  sandbox::Repo& repo = rig.add_repository("acme/widgets");
  let_rounds_pass(rig);
  const int before = rig.charged_calls();
  print_figure("before it: charged calls to get to know the repository", before, "");

  const auto exchanges = land_a_pull(rig, repo);
  const auto charges = charges_for(exchanges);
  print_at_most("charged calls", charges.calls, "", 30);
  print_routes(exchanges);
  print_figure("writes among them", charges.writes, "");
  print_figure("comments and reactions among those", charges.content, "");
  let_rounds_pass(rig);
  print_figure("after it: charged calls to catch up and watch the commit", rig.charged_calls() - before - charges.calls,
               "");
  require(charges.content > 0, "the bot has answered");
  const int merges_an_hour = content_an_hour / charges.content;
  print_at_least("merges an hour that 500 of these allow", merges_an_hour, "", 150);
}

}  // namespace mergebot::bench
