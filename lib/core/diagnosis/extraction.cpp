#include "core/diagnosis/extraction.hpp"

#include <cstdint>
#include <optional>
#include <utility>

#include "core/diagnosis/last_words.hpp"
#include "core/diagnosis/line_judge.hpp"
#include "core/diagnosis/log_lines.hpp"

namespace mergebot {
// Named, because g++ objects in a unity build to members whose types are anonymous.
inline namespace extraction_parts {

constexpr std::size_t max_shown_line_bytes = 500;
/// An exception that so many lines follow has not ended its step.
constexpr std::int64_t lines_that_outlive_an_error = 200;

struct ShownLine {
  LineRank rank = LineRank::never;
  std::size_t own_place = 0;
  std::string text;
  std::int64_t number = 0;

  [[nodiscard]] bool beats(const ShownLine& other) const {
    return std::pair(rank, own_place) < std::pair(other.rank, other.own_place);
  }
  [[nodiscard]] bool says_why() const { return rank < LineRank::hint; }
};

/// What one step of the job ran and printed.
struct LogStep {
  std::string command;
  bool script = false;
  LineJudge judge;
  StepFailures failures;
  ShownLine shown;
  bool flagged = false;
  bool exited = false;
  bool cut_short = false;
  bool rethrown = false;

  /// A script that fails always gets a line with its exit code, whereas one that passes may have lines flagged.
  [[nodiscard]] bool failed() const { return exited || (flagged && (!script || cut_short)); }

  /// Of lines of one rank the first is the cause, except where a later one sums up.
  void show(LineRank rank, std::size_t own_place, std::string_view heading, const JudgedLine& line) {
    const ShownLine offered{.rank = rank, .own_place = own_place};
    const bool last_wins =
        rank == LineRank::own || rank == LineRank::reported || (rank == LineRank::exception && rethrown);
    const bool outlived = shown.rank >= LineRank::exception && offered.says_why() &&
                          line.number - shown.number > lines_that_outlive_an_error;
    if (!outlived && (last_wins ? shown.beats(offered) : !offered.beats(shown))) return;
    shown = {rank, own_place, std::string(heading) + (heading.empty() ? "" : " ") + std::string(line.text),
             line.number};
    rethrown = false;
  }
};

}  // namespace extraction_parts

class FailureExtractor::Impl {
 public:
  explicit Impl(const Strings& own_patterns) : own_(own_patterns), has_own_(!own_patterns.empty()) {}

  void feed(std::string_view bytes) { lines_.feed(bytes); }

  JobFailures finish() {
    lines_.finish();
    // A check's output has no steps, and a log can end before its error line.
    if (!any_step_failed_ && !step_.failed() && !step_.flagged && suspect_) {
      step_ = std::move(*suspect_);
      last_words_.clear();
    }
    end_step(step_.failed() || !any_step_failed_);

    JobFailures found;
    found.line = shorten(one_line(trim(shown_.text)), max_shown_line_bytes);
    found.runner_lost = runner_lost_;
    found.incomplete = incomplete_ || runner_lost_ || (unexplained_step_ && identity_.names_a_failure());
    identity_.write_to(found);
    found.only_tests = only_tests_ && !found.incomplete && !found.tests.empty();
    return found;
  }

 private:
  void read(const LogLine& raw) {
    auto line = step_.judge.judge(raw);
    if (line.text.empty()) return;
    if (line.role == LineRole::step) return begin_step({.commands = {line.rule->captured(line.text, "")}});
    for (const auto* context : step_.judge.contexts()) {
      step_.failures.take({.rule = context, .text = line.text, .number = line.number});
      step_.show(context->rank, 0, "", line);
    }
    if (line.rule != nullptr && (line.role != LineRole::count || line.rule->sum(line.text) > 0)) {
      step_.show(line.rule->rank, 0, step_.judge.heading_shown(), line);
    }
    if (const auto place = has_own_ ? own_.find(raw.text) : std::nullopt) {
      step_.show(LineRank::own, *place, "", line);
      // A repository's pattern cannot turn a generic line into evidence.
      if (line.rule == nullptr || line.role == LineRole::detail || line.role == LineRole::aside) {
        line.rule = nullptr;
        line.role = LineRole::error;
      }
    }
    const bool known = line.rule != nullptr;
    if (raw.flagged && line.role == LineRole::context) {
      line.role = LineRole::detail;
      step_.show(LineRank::reported, 0, "", line);
    }
    step_.flagged = step_.flagged || raw.flagged;
    if (line.role != LineRole::context) act_on(line);
    if (!step_.exited) last_words_.add(line.text, known, line.role > LineRole::count && line.role != LineRole::context);
  }

  void act_on(const JudgedLine& line) {
    step_.failures.take(line);
    const bool is_exit_line = line.rule != nullptr && line.rule->rank == LineRank::exit_code;
    step_.exited = step_.exited || is_exit_line;
    step_.cut_short = step_.cut_short || line.role == LineRole::cut_short;
    step_.rethrown = step_.rethrown || (line.role == LineRole::rethrow && step_.shown.number + 1 >= line.number);
    step_.script = step_.script && line.role != LineRole::runner_lost;
    runner_lost_ = runner_lost_ || line.role == LineRole::runner_lost;
  }

  void begin_step(const StepHeader& header) {
    end_step(step_.failed());
    step_.command = header.commands.front();
    step_.script = header.script;
    for (const auto& command : header.commands) step_.judge.note_command(command);
  }

  void end_step(bool failed) {
    auto step = std::exchange(step_, {});
    if (failed) {
      count_failed(step);
    } else if (step.shown.rank == LineRank::test || step.shown.rank == LineRank::test_progress) {
      test_of_passed_ = step.shown;
    }
    if (!failed && step.flagged) suspect_ = std::move(step);
    last_words_.clear();
  }

  void count_failed(LogStep& step) {
    any_step_failed_ = true;
    step.failures.add_to(identity_);
    bool explained = step.failures.names_any();
    if (!explained && !step.command.empty()) explained = last_words_.name_failure_to(identity_);
    if (!step.failures.names_any_exactly()) {
      last_words_.describe_complaints_to(identity_);
      incomplete_ = incomplete_ || (explained && last_words_.hides_tests());
    }
    unexplained_step_ = unexplained_step_ || (step.exited && !explained);
    incomplete_ = incomplete_ || step.cut_short || !step.failures.whole();
    only_tests_ = only_tests_ && step.failures.only_tests() && step.failures.names_any_exactly();

    if (step.shown.rank >= LineRank::hint && step.shown.rank != LineRank::cancelled) show_last_words(step);
    // A step may do no more than report on the tests that an earlier one ran, and so hide which they are.
    if (!step.failures.names_any_exactly() && !test_of_passed_.text.empty() &&
        speaks_of_failed_tests(step.shown.text)) {
      step.shown = test_of_passed_;
      incomplete_ = true;
    }
    // Steps that fail after the first one mostly fail because of it.
    const bool may_replace = shown_.text.empty() || step.shown.rank <= LineRank::job_ended ||
                             (!shown_.says_why() && step.shown.rank <= LineRank::compiler);
    if (may_replace && step.shown.beats(shown_)) shown_ = std::move(step.shown);
  }

  void show_last_words(LogStep& step) const {
    if (const auto complaint = last_words_.complaint(); !complaint.empty()) {
      step.shown = {.rank = LineRank::reported, .text = std::string(complaint)};
    } else if (step.shown.rank == LineRank::exit_code && !last_words_.last().empty()) {
      step.shown = {.rank = LineRank::hint, .text = std::string(last_words_.last())};
    } else if (step.shown.rank == LineRank::exit_code && !step.command.empty()) {
      step.shown.text = shorten(step.command, max_shown_line_bytes / 2) + ": " + step.shown.text;
    }
  }

  OwnPatterns own_;
  bool has_own_;
  LogLines lines_{[this](const LogLine& line) { read(line); },
                  [this](const StepHeader& header) { begin_step(header); }};
  LogStep step_;
  LastWords last_words_;
  std::optional<LogStep> suspect_;  // the last step that seems to have passed, though it flagged a line
  ShownLine test_of_passed_;

  Identity identity_;
  ShownLine shown_;
  bool any_step_failed_ = false;
  bool unexplained_step_ = false;
  bool incomplete_ = false;
  bool only_tests_ = true;
  bool runner_lost_ = false;
};

FailureExtractor::FailureExtractor(const Strings& own_patterns) : impl_(std::make_unique<Impl>(own_patterns)) {}

FailureExtractor::~FailureExtractor() = default;

void FailureExtractor::feed(std::string_view bytes) { impl_->feed(bytes); }

JobFailures FailureExtractor::finish() { return impl_->finish(); }

}  // namespace mergebot
