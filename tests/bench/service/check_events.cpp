#include "bench/service/check_events.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace mergebot::bench {
namespace {

constexpr std::int64_t first_job_id = 1'000'000'000;
constexpr std::size_t envelope_bytes = 9'700;

std::string job_event_start(const Waiting& merge, const WorkflowRun& run, std::int64_t job, bool passed) {
  const std::string time = '"' + format_time(run.created_at) + '"';
  return fmt::format(
      R"json({{"action":"{0}","check_run":{{"id":{1},"name":"linux-gcc11 / test (default, {2}, 400, linux.2xlarge)",)json"
      R"("head_sha":"{3}","html_url":"{4}/job/{1}","details_url":"{4}/job/{1}","status":"{5}","conclusion":{6},)"
      R"("started_at":{7},"completed_at":{8},"output":{{"title":null,"summary":null,"text":null,)"
      R"("annotations_count":0}},"check_suite":{{"id":{9}}},"app":{{"id":15368,"slug":"github-actions"}}}},)",
      passed ? "completed" : "created", first_job_id + job, job, merge.head, run.url, passed ? "completed" : "queued",
      passed ? R"("success")" : "null", time, passed ? time : "null", run.suite_id);
}

}  // namespace

std::shared_ptr<const std::string> CheckEvents::envelope_of(sandbox::Repo& repo) {
  auto& envelope = envelopes_[&repo];
  if (envelope) return envelope;
  repo.set_status(Sha(40, 'e'), "sample", Outcome::success);
  nlohmann::json sample;
  for (const auto& delivery : github_.webhooks().take()) {
    if (delivery.event != "status") {
      github_.webhooks().send(delivery);
      continue;
    }
    const auto payload = nlohmann::json::parse(delivery.payload);
    for (const char* field : {"repository", "sender", "installation"}) sample[field] = payload.at(field);
  }
  // Most of a real payload is links.
  for (int link = 0; sample.dump().size() < envelope_bytes; ++link) {
    sample[link % 4 == 0 ? "sender" : "repository"][fmt::format("link_{}_url", link)] = repo.url() + "/things{/id}";
  }
  return envelope = std::make_shared<const std::string>(sample.dump().substr(1));
}

std::vector<Payload> CheckEvents::next(const std::vector<Waiting>& merges, int jobs) {
  std::vector<Payload> payloads;
  const std::int64_t made_before = jobs_made_;
  for (const bool passed : {false, true}) {
    jobs_made_ = made_before;
    for (int round = 0; round < jobs; ++round) {
      for (const auto& merge : merges) {
        payloads.push_back(
            {job_event_start(merge, merge.repo->run(merge.run), jobs_made_++, passed), envelope_of(*merge.repo)});
      }
    }
  }
  return payloads;
}

std::string CheckEvents::passed_jobs_sql() {
  return fmt::format("SELECT count(*) FROM check_runs WHERE id >= {} AND outcome = 'success'", first_job_id);
}

}  // namespace mergebot::bench
