#include <pthread.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <csignal>
#include <cstdlib>
#include <future>

#include "http/url.hpp"
#include "server/cli/commands.hpp"
#include "server/service.hpp"

namespace mergebot::cli {
namespace {

constexpr auto longest_stop = std::chrono::seconds(8);

/// Call it before any thread starts, so that all inherit the mask and the signals wait for sigwait.
sigset_t block_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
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

}  // namespace

void serve(const Arguments& arguments) {
  start_logging();
  for (const auto& warning : config::misspelt_variables(arguments.environment)) spdlog::warn("{}", warning);
  const config::Service configuration = config::load_service(arguments.config_file, arguments.environment);
  spdlog::set_level(spdlog::level::from_str(configuration.log_level));

  std::signal(SIGPIPE, SIG_IGN);
  const sigset_t stop_signals = block_stop_signals();
  SystemClock clock;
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
