#include "core/diagnosis/extraction.hpp"

#include <cstdint>
#include <optional>
#include <set>
#include <unordered_set>
#include <utility>

#include "core/diagnosis/line_matcher.hpp"
#include "core/diagnosis/log_lines.hpp"
#include "core/diagnosis/signatures.hpp"

namespace mergebot {
// Named, because g++ objects in a unity build to members whose types are anonymous.
inline namespace extraction_parts {

constexpr std::size_t max_signatures = 1000;
constexpr std::size_t max_remembered_lines = 512;
constexpr std::size_t max_shown_line_bytes = 500;

constexpr FailurePattern own_line{.role = LineRole::error, .rank = LineRank::own, .regex = {}};
constexpr FailurePattern flagged_line{.role = LineRole::detail, .rank = LineRank::reported, .regex = {}};
constexpr FailurePattern banner_line{.role = LineRole::context, .rank = LineRank::never, .regex = {}};

struct ShownLine {
  LineRank rank = LineRank::never;
  std::size_t own_place = 0;
  std::string text;

  [[nodiscard]] bool beats(const ShownLine& other) const {
    return std::pair(rank, own_place) < std::pair(other.rank, other.own_place);
  }
  [[nodiscard]] bool says_why() const { return rank < LineRank::hint; }
};

struct SignatureSet {
  std::set<std::string> items;
  bool overflowed = false;

  void add(std::string signature) {
    if (items.size() < max_signatures) {
      items.insert(std::move(signature));
    } else if (!items.contains(signature)) {
      overflowed = true;
    }
  }

  void add_all(const SignatureSet& other) {
    for (const auto& signature : other.items) add(signature);
    overflowed = overflowed || other.overflowed;
  }
};

/// What one step of the job has printed.
struct StepFindings {
  SignatureSet failures;
  SignatureSet errors;  // and details: these count only if the step fails
  bool has_evidence = false;
  bool failed = false;
  bool exited = false;
  bool cut_short = false;
  bool rethrown = false;
  ShownLine shown;
  std::unordered_set<std::string> seen;  // spares a line that repeats from being taken apart again
};

/// Catch2 names a failing test and its sections between two rules of dashes, and ends that banner with dots.
class Catch2Banner {
 public:
  /// The name, when `line` ends a banner.
  std::optional<std::string> read(std::string_view line) {
    if (is_rule(line, '-')) {
      name_ = std::exchange(since_rule_, {});
      lines_left_ = max_lines;
    } else if (lines_left_ > 0) {
      --lines_left_;
      if (is_rule(line, '.')) return std::string(trim(name_));
      since_rule_.append(trim(line.substr(0, width))).push_back(' ');
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t width = 79;
  static constexpr int max_lines = 20;

  static bool is_rule(std::string_view line, char mark) {
    return line.size() == width && line.find_first_not_of(mark) == std::string_view::npos;
  }

  std::string name_;
  std::string since_rule_;
  int lines_left_ = 0;
};

bool gives_signature(LineRole role) {
  return role == LineRole::failure || role == LineRole::error || role == LineRole::detail || role == LineRole::crash ||
         role == LineRole::annotation;
}

}  // namespace extraction_parts

class FailureExtractor::Impl {
 public:
  explicit Impl(const Strings& own_patterns) : own_(own_patterns) {}

  void feed(std::string_view bytes) { lines_.feed(bytes); }

  JobFailures finish() {
    lines_.finish();
    // A check's output has no steps, and a log can end before its error line.
    step_.failed = step_.failed || !any_step_failed_;
    end_step();

    JobFailures found;
    const bool earlier_is_better =
        shown_.rank >= LineRank::reported && shown_of_passed_.rank <= LineRank::test_progress;
    const auto& shown = earlier_is_better || shown_.text.empty() ? shown_of_passed_ : shown_;
    found.line = shorten(one_line(trim(shown.text)), max_shown_line_bytes);
    if (has_evidence_) found.signatures.assign(signatures_.items.begin(), signatures_.items.end());
    found.incomplete = cut_short_ || runner_lost_ || signatures_.overflowed || (has_evidence_ && unexplained_step_);
    found.runner_lost = runner_lost_;
    return found;
  }

 private:
  struct Heading {
    const FailurePattern* pattern = nullptr;
    std::string text;
    std::int64_t line_number = 0;
  };

  void read(const LogLine& line) {
    ++line_number_;
    if (auto name = banner_.read(line.text)) heading_ = {&banner_line, std::move(*name), line_number_};
    if (unfinished_.pattern != nullptr) {
      const auto first = std::exchange(unfinished_, {});
      sign(*first.pattern, first.text + std::string(line.text));
    }
    step_.failed = step_.failed || line.flagged;

    const auto* pattern = built_in_pattern(line);
    if (const auto place = own_.find(line.text)) {
      show(LineRank::own, *place, line.text);
      // A repository's pattern cannot turn a generic line into evidence.
      if (pattern == nullptr || pattern->role == LineRole::context || pattern->role == LineRole::detail) {
        pattern = &own_line;
      }
    }
    if (line.flagged && (pattern == nullptr || pattern->role == LineRole::context)) pattern = &flagged_line;
    if (pattern != nullptr) act_on(*pattern, line.text);
  }

  [[nodiscard]] const FailurePattern* built_in_pattern(const LogLine& line) const {
    const auto* pattern = pattern_of_line(line.text);
    if (pattern == nullptr || (pattern->needs_heading && !has_heading(*pattern))) return nullptr;
    if (pattern->role == LineRole::annotation && line.stamped) return nullptr;
    // In a log, only the runner's own error says that it is lost; a test may print the same words.
    if (pattern->role == LineRole::runner_lost && line.stamped && !line.flagged) return nullptr;
    return pattern;
  }

  [[nodiscard]] bool has_heading(const FailurePattern& pattern) const {
    return heading_.pattern != nullptr && line_number_ - heading_.line_number <= pattern.reach;
  }

  void act_on(const FailurePattern& pattern, std::string_view text) {
    if (heading_.pattern == &banner_line && pattern.rank == LineRank::test && has_heading(pattern)) {
      show(pattern.rank, 0, std::string(text) + " " + heading_.text);
    } else if (&pattern != &own_line) {
      show(pattern.rank, 0, text);
    }
    if (pattern.takes_next_line) {
      unfinished_ = {&pattern, std::string(text), line_number_};
    } else if (gives_signature(pattern.role)) {
      sign(pattern, text);
    }
    if (pattern.heading) heading_ = {&pattern, std::string(text), line_number_};

    const auto role = pattern.role;
    step_.cut_short = step_.cut_short || role == LineRole::crash || role == LineRole::cut_short;
    step_.exited = step_.exited || role == LineRole::step_exit;
    step_.rethrown = step_.rethrown || (role == LineRole::rethrow && shown_at_ + 1 >= line_number_);
    runner_lost_ = runner_lost_ || role == LineRole::runner_lost;
  }

  /// Of lines of one rank the first is the cause, except where a later one sums up.
  void show(LineRank rank, std::size_t own_place, std::string_view text) {
    const ShownLine offered{rank, own_place, {}};
    const bool last_wins =
        rank == LineRank::own || rank == LineRank::reported || (rank == LineRank::exception && step_.rethrown);
    if (last_wins ? step_.shown.beats(offered) : !offered.beats(step_.shown)) return;
    step_.shown = {rank, own_place, std::string(text)};
    step_.rethrown = false;
    shown_at_ = line_number_;
  }

  void sign(const FailurePattern& pattern, std::string_view text) {
    step_.has_evidence = step_.has_evidence || (pattern.role != LineRole::detail && pattern.role != LineRole::crash);
    auto& signatures = pattern.role == LineRole::failure ? step_.failures : step_.errors;
    if (signatures.overflowed) return;

    const bool headed = has_heading(pattern);
    if (step_.seen.size() == max_remembered_lines) step_.seen.clear();
    if (!step_.seen.insert((headed ? heading_.text : "") + std::string(text)).second) return;

    auto signature = captured_text(pattern, text);
    if (headed) signature = captured_text(*heading_.pattern, heading_.text) + ": " + signature;
    signatures.add(pattern.exact ? stable_name(signature) : stable_message(signature));
  }

  void end_step() {
    auto step = std::exchange(step_, {});
    heading_ = {};
    unfinished_ = {};
    signatures_.add_all(step.failures);
    has_evidence_ = has_evidence_ || !step.failures.items.empty();
    if (!step.failed) {
      if (step.shown.beats(shown_of_passed_)) shown_of_passed_ = std::move(step.shown);
      return;
    }
    any_step_failed_ = true;
    signatures_.add_all(step.errors);
    has_evidence_ = has_evidence_ || step.has_evidence;
    unexplained_step_ = unexplained_step_ || (step.exited && !step.has_evidence);
    cut_short_ = cut_short_ || step.cut_short;
    // Steps that fail after the first one mostly fail because of it.
    const bool may_replace = !shown_.says_why() || step.shown.rank <= LineRank::test_progress;
    if (may_replace && step.shown.beats(shown_)) shown_ = std::move(step.shown);
  }

  OwnPatterns own_;
  LogLines lines_{[this](const LogLine& line) { read(line); }, [this] { end_step(); }};
  std::int64_t line_number_ = 0;
  std::int64_t shown_at_ = 0;
  Catch2Banner banner_;
  Heading heading_;
  Heading unfinished_;
  StepFindings step_;

  SignatureSet signatures_;
  ShownLine shown_;
  ShownLine shown_of_passed_;
  bool any_step_failed_ = false;
  bool has_evidence_ = false;
  bool unexplained_step_ = false;
  bool cut_short_ = false;
  bool runner_lost_ = false;
};

FailureExtractor::FailureExtractor(const Strings& own_patterns) : impl_(std::make_unique<Impl>(own_patterns)) {}

FailureExtractor::~FailureExtractor() = default;

void FailureExtractor::feed(std::string_view bytes) { impl_->feed(bytes); }

JobFailures FailureExtractor::finish() { return impl_->finish(); }

}  // namespace mergebot
