#include "engine/facts/job_failures.hpp"

#include <algorithm>
#include <utility>

#include "base/errors.hpp"
#include "core/diagnosis/extraction.hpp"
#include "store/job_readings.hpp"
#include "store/sent_reports.hpp"

namespace mergebot::engine {
namespace {

/// GitHub reports a job's end a few seconds before it serves its log.
constexpr Duration patience_with_a_log = std::chrono::seconds(30);
/// A download that keeps breaking off counts as missing after this long.
constexpr Duration patience_with_a_download = std::chrono::minutes(5);
/// A CI that sends its reports may do so after its status.
constexpr Duration patience_with_a_report = std::chrono::minutes(1);
constexpr std::size_t longest_log = std::size_t{2} << 30U;
constexpr std::size_t longest_fallback_line = 500;

JobFailures failures_in_text(const Settings& settings, std::string_view text) {
  FailureExtractor extractor(settings.ci.failure_patterns);
  extractor.feed(text);
  auto failures = extractor.finish();
  if (const auto lines = split_lines(trim(text)); failures.line.empty() && !lines.empty()) {
    failures.line = shorten(one_line(lines.front()), longest_fallback_line);
  }
  return failures;
}

JobFailures failures_in_output(const Repo& repo, forge::CiLogs& logs, const Check& check) {
  try {
    constexpr std::size_t annotations_kept_of_a_step = 10;
    const auto output = logs.check_output(check.id);
    auto failures = failures_in_text(repo.settings(), output);
    // Actions drops the rest without a sign.
    if (check.kind == CheckKind::job && split_lines(output).size() >= annotations_kept_of_a_step)
      failures.incomplete = true;
    return failures;
  } catch (const forge::Refused&) {
    return {};
  }
}

std::optional<JobFailures> failures_in_log(const Repo& repo, forge::CiLogs& logs, const Check& check) {
  FailureExtractor extractor(repo.settings().ci.failure_patterns);
  std::size_t size = 0;
  try {
    const bool found = logs.job_log(check.id, [&](std::string_view bytes) {
      extractor.feed(bytes);
      size += bytes.size();
      return size <= longest_log;
    });
    if (!found) return std::nullopt;
  } catch (const forge::Refused& refusal) {
    if (refusal.cause() != forge::Cause::not_allowed) return std::nullopt;
    return JobFailures{.line = shorten("No log: " + one_line(refusal.what()), longest_fallback_line),
                       .log_missing = true};
  }
  auto failures = extractor.finish();
  failures.incomplete = failures.incomplete || size > longest_log;
  return failures;
}

/// Nothing while the log may yet appear.
std::optional<JobFailures> read_failed_job(const Repo& repo, forge::CiLogs& logs, const Sha& head, const Check& check,
                                           store::LateLog& late) {
  if (auto logged = failures_in_log(repo, logs, check)) {
    if (!logged->signatures.empty() || logged->runner_lost) return logged;
    auto annotated = failures_in_output(repo, logs, check);
    if (logged->log_missing && !annotated.line.empty()) {
      return JobFailures{.line = annotated.line, .runner_lost = annotated.runner_lost, .log_missing = true};
    }
    annotated.incomplete = annotated.incomplete || logged->incomplete;
    if (annotated.signatures.empty() && !annotated.runner_lost && !logged->line.empty()) return logged;
    return annotated;
  }
  const bool first_try = late.tried_at == Instant{};
  const bool patient = repo.now() - std::min(check.finished_at, late.asked_at) < patience_with_a_log;
  if (first_try || !patient) {
    // GitHub keeps only a step's first annotations, so without the log they cannot stand for all that failed.
    const auto annotated = failures_in_output(repo, logs, check);
    if (annotated.runner_lost || !patient) {
      return JobFailures{.line = annotated.line, .runner_lost = annotated.runner_lost, .log_missing = true};
    }
    late.line = annotated.line;
  }
  late.tried_at = repo.now();
  repo.write([&](const Transaction& tx) { store::save_late_log(tx.db, tx.repo, head, check, late); });
  return std::nullopt;
}

JobFailures failures_in_status(store::Db& db, store::RepoId repo, const Settings& settings, const Sha& head,
                               const Check& check) {
  return failures_in_text(settings, store::status_description(db, repo, head, check.id));
}

/// Nothing while a report may yet be sent.
std::optional<JobFailures> read_outside_check(const Repo& repo, forge::CiLogs& logs, const Sha& head,
                                              const Check& check, store::LateLog& late) {
  if (repo.query(store::gets_reports, check) &&
      repo.now() - std::min(check.finished_at, late.asked_at) < patience_with_a_report) {
    late.tried_at = repo.now();
    repo.write([&](const Transaction& tx) { store::save_late_log(tx.db, tx.repo, head, check, late); });
    return std::nullopt;
  }
  if (check.kind == CheckKind::app) return failures_in_output(repo, logs, check);
  return repo.query(failures_in_status, repo.settings(), head, check);
}

std::optional<JobFailures> read_failed_check(const Repo& repo, forge::CiLogs& logs, const Sha& head,
                                             const Check& check) {
  auto late = repo.query(store::late_log, head, check).value_or(store::LateLog{.asked_at = repo.now()});
  if (repo.now() - late.tried_at < log_retry_delay) return std::nullopt;
  try {
    if (check.kind == CheckKind::job) return read_failed_job(repo, logs, head, check, late);
    return read_outside_check(repo, logs, head, check, late);
  } catch (const TransientError& error) {
    if (error.retry_at()) throw;  // a rate limit says nothing about this log
    if (repo.now() - late.asked_at >= patience_with_a_download) {
      return JobFailures{.line = late.line, .log_missing = true};
    }
    repo.write([&](const Transaction& tx) { store::save_late_log(tx.db, tx.repo, head, check, late); });
    throw;
  }
}

}  // namespace

std::optional<JobFailures> known_failures(store::Db& db, store::RepoId repo, const Settings& settings, const Sha& head,
                                          const Check& check) {
  if (check.kind == CheckKind::workflow) return JobFailures{};
  if (auto reported = store::reported_failures(db, repo, head, check)) return reported;
  if (check.kind == CheckKind::status && !store::gets_reports(db, repo, check)) {
    return failures_in_status(db, repo, settings, head, check);
  }
  return store::job_reading(db, repo, head, check);
}

std::optional<JobFailures> try_failures_of(const Repo& repo, forge::CiLogs& logs, const Sha& head, const Check& check) {
  const auto turn = repo.take_turn("log " + std::to_string(check.id));
  auto failures = repo.read([&](store::Db& db) { return known_failures(db, repo.id, repo.settings(), head, check); });
  if (failures) return failures;
  failures = read_failed_check(repo, logs, head, check);
  if (failures) {
    repo.write([&](const Transaction& tx) { store::save_job_reading(tx.db, tx.repo, head, check, *failures, tx.now); });
  }
  return failures;
}

}  // namespace mergebot::engine
