#include "server/setup/doctor.hpp"

#include <fmt/core.h>

#include <csignal>
#include <cstdio>

#include "base/errors.hpp"
#include "server/cli/commands.hpp"

namespace mergebot::cli {

void run_doctor(const Arguments& arguments) {
  std::signal(SIGPIPE, SIG_IGN);
  SystemClock clock;
  int failures = 0;
  server::setup::examine(
      arguments.config_file, arguments.environment, clock,
      [&](const server::setup::Finding& finding) {
        fmt::print("{}\n", line_of(finding));
        std::fflush(stdout);
        if (finding.health == server::setup::Health::failure) ++failures;
      },
      arguments.create_webhooks ? server::setup::Mending::webhooks : server::setup::Mending::nothing);
  if (failures > 0) throw InputError(fmt::format("{} of the checks failed", failures));
}

}  // namespace mergebot::cli
