#include <fmt/core.h>

#include <thread>

#include "bench/service/measures.hpp"
#include "bench/service/parts.hpp"
#include "bench/service/rig.hpp"

namespace mergebot::bench {

void measure_calls(const Programs& programs) {
  constexpr int job_count = 400;
  // Sixty times as fast as life: an hour of CI, with its sixty rounds of catching up, takes a minute.
  constexpr Duration between_events = Duration(std::chrono::minutes(1)) / (2 * job_count);
  Rig rig(programs.mergebot, {{"MERGEBOT_RECONCILE_INTERVAL", "1s"}});
  sandbox::Repo& repo = rig.add_repository("acme/widgets");
  const int before = rig.charged_calls();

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
  std::this_thread::sleep_for(std::chrono::seconds(2));
  rig.settle();
  print_at_most("charged calls", rig.charged_calls() - before, "", 60);
}

}  // namespace mergebot::bench
