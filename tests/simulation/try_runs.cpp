#include "simulation/try_runs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "simulation/entitlement.hpp"
#include "simulation/what_ran.hpp"

namespace mergebot::simulation {

std::string flaw_of_try(Hub& hub, const Books& books, const std::string& branch, const Sha& commit) {
  const int pull = std::stoi(branch.substr(branch.find("/pr-") + 4));
  const auto& history = hub.history;
  auto brought = history.changed_paths(history.commit(commit).parents.at(0), commit);
  std::erase_if(brought, [&](const std::string& path) {
    return !path.starts_with(fmt::format("pull-{}/", pull)) || !history.files(commit).contains(path);
  });
  const auto asks_for_it = [&](const Order& order) {
    if (order.verb != Verb::trial || order.pull != pull || !is_rightful(order, hub)) return false;
    const auto& seen = history.files(hub.hosted(pull).at(order.written).pull.head);
    return std::ranges::all_of(brought, [&](const std::string& path) { return seen.contains(path); });
  };
  return std::ranges::any_of(books.orders, asks_for_it) ? ""
                                                        : fmt::format("a try of #{} ran what no writer named", pull);
}

std::string flaw_of_passed_try(const Hub& hub, const Comment& report) {
  const auto passed = [&](const HostedRun& hosted) {
    return contains(report.body, "as " + hosted.run.head) &&
           std::ranges::any_of(hosted.results,
                               [&](const JobResult& job) { return tree_had_passed(hub, hosted.run.head, job.tick); });
  };
  return std::ranges::any_of(hub.actions.runs, passed) ? "" : fmt::format("a try of #{} passed untested", report.issue);
}

}  // namespace mergebot::simulation
