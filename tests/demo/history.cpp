#include "demo/history.hpp"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <array>
#include <iostream>
#include <random>

#include "demo/interrupt.hpp"
#include "demo/stage.hpp"
#include "engine/app/documents.hpp"
#include "engine/app/engine.hpp"
#include "server/app/service.hpp"
#include "server/secrets.hpp"

namespace mergebot::demo {
namespace {

using namespace std::chrono_literals;
using sandbox::Job;

constexpr const char* turbine_rules = R"(- name: Documentation
  patterns: ["docs/**", "*.md"]
  approved_by: ["role:write"]
  mandatory_checks_name: [lint]

- name: Engine
  patterns: ["*"]
  approved_by: [bob, carol]
  mandatory_checks_name: [lint, build, test]
)";

constexpr const char* turbine_settings = R"(merge:
  method: push
ci:
  test_reports: ["junit-*"]
trunk:
  stable_branch: stable
  required: [build, test]
)";

constexpr const char* turbine_report = R"(<testsuite>
<testcase classname="rotor" name="test_balance"/>
<testcase classname="rotor" name="test_ice_build_up"><skipped/></testcase>
<testcase classname="grid" name="test_leap_second"><skipped/></testcase>
</testsuite>)";

constexpr std::array turbine_jobs{"lint",
                                  "docs",
                                  "build (linux)",
                                  "build (macos)",
                                  "build (windows)",
                                  "test (linux, 1)",
                                  "test (linux, 2)",
                                  "test (macos)",
                                  "test (windows)",
                                  "benchmark"};
constexpr std::array turbine_verbs{"Simplify", "Speed up", "Fix an overflow in", "Add metrics to", "Validate input to"};
constexpr std::array turbine_parts{"the pitch controller", "the yaw drive",  "the wind model", "the brake logic",
                                   "the sensor bus",       "the log writer", "the power curve"};
constexpr std::array turbine_authors{"alice", "bob", "erin", "farid", "carol", "grace"};

Job failing_job(const char* name, const char* line) {
  return {name, Outcome::failure, fmt::format("FAILED tests/{}\n", line)};
}
Job flaky_job() { return failing_job("test (macos)", "test_bus.py::test_reconnect - TimeoutError: no answer in 5 s"); }
Job slow_job() { return failing_job("benchmark", "test_speed.py::test_solver - assert 212 < 180"); }
Job broken_job() { return failing_job("test (windows)", "test_brake.py::test_hard_stop - assert 0.0 > 0.25"); }

/// Every job, passing but for these.
std::vector<Job> jobs_but(const std::vector<Job>& exceptions) {
  std::vector<Job> jobs;
  for (const char* name : turbine_jobs) {
    const auto found = std::ranges::find(exceptions, name, &Job::name);
    jobs.push_back(found == exceptions.end() ? Job{name} : *found);
  }
  return jobs;
}

class History {
 public:
  History(sandbox::GitHub& github, LaggingClock& clock, const std::filesystem::path& data_dir)
      : github_(github),
        clock_(clock),
        repo_(github.create_repository(busy_repository)),
        service_({.port = 0,
                  .data_dir = data_dir,
                  .github_url = github.web_url(),
                  .github_api_url = github.api_url(),
                  .app_id = sandbox::app_id,
                  .private_key = sandbox::GitHub::private_key(),
                  .webhook_secret = secret_,
                  .admin_token = secret_,
                  .reconcile_interval = 24h},
                 clock) {
    github.webhooks().aim_at({fmt::format("http://127.0.0.1:{}/webhook", service_.port()), secret_});
    for (const char* author : turbine_authors) repo_.set_role(author, Role::write);
    repo_.set_role(maintainer, Role::maintain);
    repo_.set_role(admin, Role::admin);
    edit(store::DocumentKind::rules, replace_all(turbine_rules, "bob, carol", "carol"));
    edit(store::DocumentKind::rules, turbine_rules);
    edit(store::DocumentKind::settings, turbine_settings);
    build_trunk({});
  }

  void play_day(int days_left) {
    clock_.set_lag(days_left * 24h);
    if (std::chrono::weekday(std::chrono::floor<std::chrono::days>(clock_.now())).iso_encoding() > 5) return;
    for (auto left = 1 + random_() % 2; left > 0; --left) land_one();
  }

  /// Leaves a PR in each state that is worth a look. Returns the last one's number.
  int play_today() {
    clock_.set_lag(3h);
    land(propose(), 35min);
    build_trunk({slow_job()});
    clock_.set_lag(35min);
    const int blocked = propose();
    const auto failing = start_merge(blocked, turbine_jobs.size());
    clock_.skip(9min);
    for (const Job& job : jobs_but({broken_job(), flaky_job(), slow_job()})) repo_.report_job(failing, job);
    start_merge(propose(), 3);

    edit(store::DocumentKind::settings, std::string(turbine_settings) + "queue:\n  enabled: true\n  checks: [test]\n");
    const std::array queued{propose(), propose()};
    for (const int pull : queued) {
      clock_.skip(5min);
      repo_.finish_run(start_merge(pull, 1));
      settle();
    }
    for (const auto& [branch, tip] : repo_.branches()) {
      if (contains(branch, "queue")) repo_.start_run({.head = tip, .jobs = pending_jobs(6)});
    }
    clock_.set_lag(1min);
    settle();
    clock_.set_lag(0s);
    return queued.back();
  }

 private:
  void settle() {
    for (int round = 0; round < 2; ++round, clock_.skip(4s)) {
      while (github_.webhooks().deliver() > 0 || service_.engine().run_next_task()) throw_if_interrupted();
    }
  }

  void edit(store::DocumentKind kind, const std::string& text) {
    engine::save_document(service_.store(), {busy_repository, kind, admin, std::nullopt, clock_.now()}, text);
  }

  void say(int pull, const std::string& text, const std::string& by = {}) {
    settle();
    repo_.comment(pull, by.empty() ? repo_.pull(pull).author : by, text);
    settle();
  }

  int propose() {
    const std::size_t count = proposed_++;
    const std::string author = turbine_authors.at(count % turbine_authors.size());
    const int pull = repo_.open_pull({.author = author,
                                      .title = fmt::format("{} {}", turbine_verbs.at(count % turbine_verbs.size()),
                                                           turbine_parts.at(count % turbine_parts.size()))});
    repo_.review(pull, author == writer ? maintainer : writer, ReviewState::approved);
    return pull;
  }

  static std::vector<Job> pending_jobs(std::size_t count) {
    auto jobs = jobs_but({});
    for (std::size_t index = jobs.size() - count; index < jobs.size(); ++index) jobs[index].outcome = Outcome::pending;
    return jobs;
  }

  std::int64_t start_merge(int pull, std::size_t pending) {
    const auto run = repo_.start_run({.head = repo_.pull(pull).head, .jobs = pending_jobs(pending)});
    repo_.add_artifact(run, "junit-linux", {{"report.xml", turbine_report}});
    say(pull, "@mergebot merge");
    return run;
  }

  void land(int pull, Duration wait) {
    const auto run = start_merge(pull, 1);
    clock_.skip(wait);
    repo_.finish_run(run);
    settle();
    if (repo_.pull(pull).open)
      throw std::runtime_error(fmt::format("the bot did not land {}#{}", busy_repository, pull));
  }

  std::int64_t build_trunk(const std::vector<Job>& failures) {
    const auto run = repo_.start_run({.head = repo_.tip("main"), .jobs = jobs_but(failures), .more_to_come = true});
    repo_.add_artifact(run, "junit-linux", {{"report.xml", turbine_report}});
    repo_.finish_run(run);
    settle();
    return run;
  }

  void land_one() {
    static constexpr std::array classes{"nosignal", "landrace", "nosignal", "ignoredsignal"};
    clock_.skip(std::chrono::minutes(30 + random_() % 120));
    const int pull = propose();
    if (pull % 9 == 5) {
      say(pull, "@mergebot merge -f \"the release is blocked on this\"", maintainer);
    } else {
      land(pull, std::chrono::minutes(12 + random_() % 55));
    }
    if (pull % 8 == 2) {
      build_trunk({broken_job()});
      clock_.skip(50min);
      say(pull,
          fmt::format("@mergebot revert -m \"it breaks the brake test on Windows\" -c {}",
                      classes.at(pull / 8 % classes.size())),
          writer);
      build_trunk({});
    } else if (pull % 4 == 3) {
      const auto run = build_trunk({flaky_job()});
      repo_.rerun_failed_jobs(run);
      repo_.finish_run(run);
      settle();
    } else {
      build_trunk({});
    }
  }

  sandbox::GitHub& github_;
  LaggingClock& clock_;
  sandbox::Repo& repo_;
  std::string secret_ = server::random_secret();
  server::Service service_;
  std::minstd_rand random_{7};
  std::size_t proposed_ = 0;
};

}  // namespace

int play_history(sandbox::GitHub& github, LaggingClock& clock, const std::filesystem::path& data_dir, int days) {
  if (days == 0) return 0;
  spdlog::set_level(spdlog::level::err);
  std::cout << fmt::format("* Playing the last {} days of {}, for the web pages", days, busy_repository) << std::flush;
  clock.set_lag((days + 1) * 24h);
  History history(github, clock, data_dir);
  for (int left = days; left > 0; --left) {
    history.play_day(left);
    std::cout << '.' << std::flush;
  }
  std::cout << "\n\n";
  return history.play_today();
}

}  // namespace mergebot::demo
