#pragma once

#include "core/diagnosis/quarantine.hpp"
#include "core/model/settings.hpp"
#include "store/db.hpp"

namespace mergebot::store {

struct Quarantine {
  QuarantineMark mark;
  Instant since;
  bool said_to_pass = false;
};

/// Those of the settings, and then those of issues.
[[nodiscard]] std::vector<QuarantineMark> quarantine_marks(Db& db, RepoId repo, const CiSettings& settings);
/// Those of issues, and the names of the settings as note_quarantined_names() last saw them.
[[nodiscard]] std::vector<Quarantine> quarantines(Db& db, RepoId repo);

struct FailedTest {
  std::string test;
  std::string job;  // of the default branch; empty for a PR
  Instant last_failed_at;
};

/// Every test that is remembered to have failed.
[[nodiscard]] std::vector<FailedTest> failed_tests(Db& db, RepoId repo);
[[nodiscard]] bool any_job_passed(Db& db, RepoId repo, Instant since);

/// Without a test, forgets the issue. True if that changed anything.
bool set_quarantine_issue(Db& db, RepoId repo, int issue, const std::optional<std::string>& test, Instant now);
void note_quarantined_names(Db& db, RepoId repo, const Strings& names, Instant now);
void set_said_to_pass(Db& db, RepoId repo, const QuarantineMark& mark, bool said);

}  // namespace mergebot::store
