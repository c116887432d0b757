#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <iostream>
#include <optional>
#include <thread>

#include "demo/acts.hpp"

namespace mergebot::demo {
namespace {

using namespace std::chrono_literals;

constexpr const char* console_help = R"(Type a comment, such as `@{0} help` or `@{0} merge`, or one of these:

  /as NAME       be somebody else: alice, bob (write), carol (maintain), or any other name
  /open [TITLE]  open a PR and go to it
  /pr NUMBER     go to a PR
  /approve       approve the PR
  /push          push a commit to the PR
  /pass, /fail   finish the PR's CI
  /queue start, /queue pass, /queue fail
                 run CI on the queue's candidates
  /install       install the App, after --not-installed
  /down, /up     begin and end an outage of GitHub
  /log           show main's history
  /help, /quit

)";

void show_console_help(const Stage& stage) { std::cout << fmt::format(console_help, stage.handle()); }

struct Seat {
  std::string person = contributor;
  int pull = 0;
};

/// Nothing at the end of input. The bot goes on working meanwhile.
std::optional<std::string> read_line(Stage& stage, const Seat& seat) {
  const std::string prompt = fmt::format("{} on #{}> ", seat.person, seat.pull);
  std::cout << prompt << std::flush;
  for (pollfd input{STDIN_FILENO, POLLIN, 0}; poll(&input, 1, 100) <= 0;) {
    if (stage.pump()) std::cout << '\r' << prompt << std::flush;
  }
  std::array<char, 4096> line{};  // A terminal hands over one line at a time, and none longer than this.
  const auto size = read(STDIN_FILENO, line.data(), line.size());
  std::cout << '\n';
  if (size <= 0) return std::nullopt;
  return std::string(trim({line.data(), static_cast<std::size_t>(size)}));
}

void let_the_bot_answer(Stage& stage) {
  for (auto quiet = 0ms; quiet < 600ms; std::this_thread::sleep_for(20ms)) quiet = stage.pump() ? 0ms : quiet + 20ms;
}

int pull_named(const Stage& stage, const std::string& text) {
  const std::string digits = replace_all(text, "#", "");
  int number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return stage.repo().pull(number).number;
}

bool is_login(const std::string& text) {
  return !text.empty() && lower(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
}

/// The orders that are about no PR.
void obey_behind_the_scenes(Stage& stage, const std::string& line) {
  if (line == "/queue start") {
    stage.test_candidates(Outcome::pending);
  } else if (line == "/queue pass" || line == "/queue fail") {
    stage.test_candidates(line == "/queue pass" ? Outcome::success : Outcome::failure);
  } else if (line == "/install") {
    stage.install_app();
  } else if (line == "/down" || line == "/up") {
    stage.set_outage(line == "/down");
  } else if (line == "/log") {
    stage.show_history();
  } else {
    show_console_help(stage);
  }
}

void obey(Stage& stage, Seat& seat, const std::string& line) {
  const std::string word = line.substr(0, line.find(' '));
  const std::string rest(trim(std::string_view(line).substr(word.size())));
  if (!word.starts_with('/')) {
    stage.say(seat.pull, seat.person, line);
  } else if (word == "/as" && is_login(rest)) {
    seat.person = lower(rest);
  } else if (word == "/open") {
    seat.pull = stage.open_pull(seat.person, rest.empty() ? "Try something" : rest);
  } else if (word == "/pr") {
    seat.pull = pull_named(stage, rest);
  } else if (word == "/approve") {
    stage.approve(seat.pull, seat.person);
  } else if (word == "/push") {
    stage.push_to(seat.pull);
  } else if (word == "/pass" || word == "/fail") {
    stage.finish_ci(seat.pull, word == "/pass");
  } else {
    obey_behind_the_scenes(stage, line);
  }
}

}  // namespace

void hand_over(Stage& stage) {
  stage.heading("Your turn");
  Seat seat;
  seat.pull = stage.open_pull(seat.person, "Paint the widgets blue");
  stage.show_pages(seat.pull);
  show_console_help(stage);
  let_the_bot_answer(stage);
  for (auto line = read_line(stage, seat); line && *line != "/quit"; line = read_line(stage, seat)) {
    try {
      if (!line->empty()) obey(stage, seat, *line);
    } catch (const sandbox::Rejected& rejection) {
      stage.narrate(fmt::format("GitHub refuses: {}.", rejection.what()));
    }
    let_the_bot_answer(stage);
  }
}

}  // namespace mergebot::demo
