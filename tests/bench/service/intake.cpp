#include <fmt/core.h>

#include "bench/service/check_events.hpp"
#include "bench/service/connection.hpp"
#include "bench/service/measures.hpp"
#include "bench/service/parts.hpp"

namespace mergebot::bench {
namespace {

class Probot {
 public:
  Probot(const std::filesystem::path& app, Rig& rig)
      : receiver_{demo::free_port(), "/api/github/webhooks", rig.bot().webhook_secret()},
        daemon_({"node", app / "node_modules/probot/bin/probot.js", "run", app / "app.js"},
                {{"APP_ID", sandbox::app_id},
                 {"PRIVATE_KEY", sandbox::GitHub::private_key()},
                 {"WEBHOOK_SECRET", receiver_.secret},
                 {"HOST", "127.0.0.1"},
                 {"PORT", std::to_string(receiver_.port)},
                 {"GHE_PROTOCOL", "http"},
                 {"GHE_HOST", fmt::format("127.0.0.1:{}", port_of(rig.github().web_url()))},
                 {"NODE_ENV", "production"},
                 {"LOG_LEVEL", "error"}},
                rig.directory() / "probot.pid") {
    await("Probot starts", [&] {
      if (!daemon_.running()) throw std::runtime_error("Probot, which needs Node.js 20, ended:\n" + daemon_.stop());
      return demo::answers(fmt::format("http://127.0.0.1:{}/ping", receiver_.port));
    });
  }

  [[nodiscard]] const Receiver& receiver() const { return receiver_; }
  [[nodiscard]] int pid() const { return daemon_.pid(); }

 private:
  Receiver receiver_;
  demo::Daemon daemon_;
};

/// Deliveries a second, up to the last answer and up to the end of the work that they cause.
struct Rates {
  std::vector<double> answered;
  std::vector<double> applied;

  void measure(const Receiver& receiver, const std::vector<Payload>& payloads,
               const std::function<void()>& await_work) {
    const Flood flood(receiver, payloads);
    const Stopwatch taken;
    flood.send();
    answered.push_back(static_cast<double>(payloads.size()) / taken.seconds());
    await_work();
    applied.push_back(static_cast<double>(payloads.size()) / taken.seconds());
  }
};

}  // namespace

void measure_intake(const Programs& programs) {
  constexpr std::int64_t merge_count = 100;
  constexpr int job_count = 400;
  constexpr int rounds = 3;

  Rig rig(programs.mergebot);
  rig.github().set_rate_limiting(false);
  sandbox::Repo& repo = rig.add_repository("acme/widgets");
  const Probot probot(std::filesystem::absolute(programs.probot_app), rig);
  const Receiver bot{port_of(rig.bot().url()), "/webhook", rig.bot().webhook_secret()};
  CheckEvents events(rig.github());
  Rates ours;
  Rates theirs;
  for (int round = 1; round <= rounds; ++round) {
    std::vector<Waiting> merges;
    while (merges.size() < merge_count) merges.push_back(Rig::ask_to_merge(repo));
    rig.settle_ci_news();
    const auto payloads = events.next(merges, job_count);
    theirs.measure(probot.receiver(), payloads, [] {});
    ours.measure(bot, payloads, [&] { rig.settle_ci_news(); });
    require(rig.metric("mergebot_merges_active") == round * merge_count, "every merge is waiting");
  }

  const double our_memory = peak_megabytes(rig.bot().pid());
  const double their_memory = peak_megabytes(probot.pid());
  rig.restart();
  require(rig.query(CheckEvents::passed_jobs_sql()) == merge_count * rounds * job_count, "every job is stored");

  print_figure("mergebot, stored and answered", median(ours.answered), "/s");
  print_figure("mergebot, until every merge has been judged again", median(ours.applied), "/s");
  print_figure("Probot, empty handler", median(theirs.answered), "/s");
  print_at_least("the second against Probot", median(ours.applied) / median(theirs.answered), "x", 3);
  print_figure("mergebot's peak memory", our_memory, "MB");
  print_figure("Probot's peak memory", their_memory, "MB");
  print_at_most("memory against Probot", our_memory / their_memory, "x", 0.333);
}

}  // namespace mergebot::bench
