#pragma once

#include "engine/repo/run.hpp"

/// Brings the local picture up to date, and announces what was news. It gives the same result when news comes twice or
/// out of order.
namespace mergebot::engine {

void record_webhook(const Transaction& tx, const forge::Event& event);

/// Only news of such a job may wait, or be set aside with store::set_aside().
[[nodiscard]] bool is_harmless(const CheckRun& check);
void record_jobs_set_aside(const Records& records, store::Db& db);

/// Routine news of jobs is kept back for more to come. This passes it on now.
void release_ci_news(store::Db& db, Instant now);

// For what was found by asking rather than heard from a webhook.
void record_comment(const Transaction& tx, const Comment& comment);
void record_review(const Transaction& tx, int pull, const Review& review);
void record_pull(const Transaction& tx, const Pull& pull);
void record_ci(const Transaction& tx, const Sha& head, const CiReport& report);

/// Asks the forge, and records the answer.
CiReport fresh_ci(const Repo& repo, forge::CiResults& ci, const Sha& head);

[[nodiscard]] Duties<Repo> picture_duties();

[[nodiscard]] bool may_change_a_freeze(const forge::IssueChanged& news);

}  // namespace mergebot::engine
