#include <unistd.h>

#include <charconv>
#include <exception>
#include <iostream>
#include <optional>

#include "demo/acts.hpp"
#include "demo/gitea_demo.hpp"
#include "demo/interrupt.hpp"

namespace {

constexpr const char* demo_usage = R"(usage: mergebot_demo PATH_TO_MERGEBOT [--history DAYS] [--console]
       mergebot_demo PATH_TO_MERGEBOT --not-installed
       mergebot_demo PATH_TO_MERGEBOT gitea [--exit]

The path is that of the built program, such as build/mergebot.
  --history DAYS   how much of a past the web pages show, up to 365; 28 on a terminal, and otherwise 0
  --console        skip the acts and take orders, even without a terminal
  --not-installed  take orders as a new admin, whose App acme-bot is installed nowhere yet
  gitea            use a real Gitea, from PATH or $GITEA, and leave it up
  --exit           do not leave it up
)";

struct DemoOptions {
  bool on_terminal = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
  int days = on_terminal ? 28 : 0;
  bool console = false;
  mergebot::demo::Start start = mergebot::demo::Start::configured;
  bool on_gitea = false;
  bool stay = true;
};

std::optional<DemoOptions> read_options(const mergebot::Strings& words) {
  DemoOptions options;
  if (words == mergebot::Strings{"gitea"}) return DemoOptions{.on_gitea = true};
  if (words == mergebot::Strings{"gitea", "--exit"}) return DemoOptions{.on_gitea = true, .stay = false};
  if (words == mergebot::Strings{"--not-installed"})
    return DemoOptions{.days = 0, .console = true, .start = mergebot::demo::Start::not_installed};
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--console") {
      options.console = true;
      continue;
    }
    if (*word != "--history" || ++word == words.end()) return std::nullopt;
    const auto [end, error] = std::from_chars(word->data(), word->data() + word->size(), options.days);
    if (error != std::errc() || *end != '\0' || options.days < 0 || options.days > 365) return std::nullopt;
  }
  return options;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace mergebot::demo;
  const auto options = argc < 2 ? std::nullopt : read_options({argv + 2, argv + argc});
  if (!options || access(argv[1], X_OK) != 0) {
    std::cerr << demo_usage;
    return 2;
  }
  catch_interrupts();
  try {
    if (options->on_gitea) {
      play_on_gitea(argv[1], options->stay);
      return 0;
    }
    Stage stage(argv[1], options->days, options->start);
    stage.set_up();
    if (!options->console) play_acts(stage);
    if (options->console || options->on_terminal) hand_over(stage);
    return 0;
  } catch (const Interrupted& interruption) {
    std::cout << '\n';
    return 128 + interruption.signal;
  } catch (const std::exception& error) {
    std::cerr << "The demo failed: " << error.what() << '\n';
    return 1;
  }
}
