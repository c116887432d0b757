#include "engine/app/sent_reports.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "core/diagnosis/extraction.hpp"
#include "engine/app/routing.hpp"
#include "engine/features/trunk/trunk.hpp"
#include "policy/in_force.hpp"
#include "reports/junit.hpp"
#include "store/repos.hpp"

namespace mergebot::engine {
namespace {

constexpr int most_reports_of_a_check = 2000;

JobFailures failures_in_sent_log(store::Store& store, store::RepoId repo, const std::string& log) {
  FailureExtractor extractor(
      store.read([&](store::Db& db) { return policy::settings_of(db, repo); }).ci.failure_patterns);
  extractor.feed(log);
  return extractor.finish();
}

}  // namespace

std::optional<JobFailures> receive_report(store::Store& store, const std::string& repository,
                                          const store::ReportPlace& place, ReportFormat format, const std::string& body,
                                          Instant now) {
  const auto repo = store.read([&](store::Db& db) { return store::repo_named(db, repository); });
  if (!repo) return std::nullopt;
  auto failures =
      format == ReportFormat::junit ? reports::failures_in_junit(body) : failures_in_sent_log(store, repo->id, body);
  const Transaction::Listener listener = route;
  store.write([&](store::Db& db) {
    if (store::count_other_parts(db, repo->id, place) >= most_reports_of_a_check) {
      throw InputError(fmt::format("a check can have at most {} reports on one commit", most_reports_of_a_check));
    }
    store::save_sent_report(db, repo->id, place, failures, now);
    const Transaction tx{db, repo->id, now, listener};
    read_trunk_report(tx, place.head, place.check, failures);
    tx.announce(CiChanged{place.head});
  });
  return failures;
}

}  // namespace mergebot::engine
