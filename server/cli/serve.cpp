#include <pthread.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <csignal>
#include <cstdlib>
#include <ctime>
#include <future>
#include <optional>

#include "http/url.hpp"
#include "server/app/service.hpp"
#include "server/cli/commands.hpp"
#include "server/setup/wizard.hpp"

namespace mergebot::cli {
namespace {

constexpr auto longest_stop = std::chrono::seconds(8);

/// Call it before any thread starts, so that all inherit the mask and the signals wait for sigwait.
sigset_t block_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  // A closed terminal or a log rotation sends SIGHUP. It stays blocked, and nothing waits for it.
  sigset_t blocked = signals;
  sigaddset(&blocked, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  return signals;
}

void start_logging() {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("mergebot"));
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
}

void stop_in_time(server::Service& service) {
  auto stopped = std::async(std::launch::async, [&] { service.stop(); });
  if (stopped.wait_for(longest_stop) == std::future_status::ready) return stopped.get();
  // No worse than a crash, which every task is built to survive.
  spdlog::warn("Leaving unfinished work for the next start");
  std::_Exit(EXIT_SUCCESS);
}

/// The port that it served on, or nothing if a signal came first.
std::optional<int> serve_set_up(const config::Service& configuration, Clock& clock, const sigset_t& stop_signals) {
  const server::setup::Wizard wizard(configuration, clock);
  const bool is_wildcard = configuration.host == "0.0.0.0" || configuration.host == "::";
  const std::string local =
      "http://" + http::host_and_port(is_wildcard ? "localhost" : configuration.host, wizard.port());
  spdlog::warn(
      "There are no GitHub credentials yet. To set up, open {}/setup and give it the admin token. For Gitea, set "
      "MERGEBOT_FORGE instead",
      configuration.public_url.empty() ? local : configuration.public_url);
  const timespec pause{.tv_sec = 0, .tv_nsec = 100'000'000};
  while (!wizard.done()) {
    if (sigtimedwait(&stop_signals, nullptr, &pause) > 0) return std::nullopt;
  }
  return wizard.port();
}

}  // namespace

void serve(const Arguments& arguments) {
  start_logging();
  for (const auto& warning : config::misspelt_variables(arguments.environment)) spdlog::warn("{}", warning);
  config::Service configuration =
      config::load_service(arguments.config_file, arguments.environment, config::Credentials::optional);
  spdlog::set_level(spdlog::level::from_str(configuration.log_level));

  std::signal(SIGPIPE, SIG_IGN);
  const sigset_t stop_signals = block_stop_signals();
  SystemClock clock;
  if (!configuration.has_credentials()) {
    const auto port = serve_set_up(configuration, clock, stop_signals);
    if (!port) return;
    configuration = config::load_service(arguments.config_file, arguments.environment);
    configuration.port = *port;
  }
  server::Service service(configuration, clock);
  service.start();
  spdlog::info("mergebot {} is listening on http://{}, with its data in {}", MERGEBOT_VERSION,
               http::host_and_port(configuration.host, service.port()),
               absolute(configuration.data_dir).lexically_normal().string());

  int received = 0;
  sigwait(&stop_signals, &received);
  spdlog::info("Stopping");
  stop_in_time(service);
}

}  // namespace mergebot::cli
