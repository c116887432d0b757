#pragma once

#include <optional>
#include <utility>

#include "engine/services.hpp"
#include "engine/transaction.hpp"

/// Brings the local picture up to date, and schedules what follows. None of this asks the forge, and all of it gives
/// the same result when news comes twice or out of order.
namespace mergebot::engine {

/// For the webhooks of one transaction.
class EventRecorder {
 public:
  EventRecorder(Services& services, store::Db& db) : services_(services), db_(db) {}

  void record(const forge::Event& event, std::string_view delivery);

 private:
  [[nodiscard]] store::RepoId record_repository(forge::Repository remote, std::string_view delivery) const;

  Services& services_;
  store::Db& db_;
  /// A burst is mostly about one repository, which need not be looked up each time.
  std::optional<std::pair<forge::Repository, store::RepoId>> previous_;
};

// For what was found by asking rather than heard from a webhook.
void record_comment(const Transaction& tx, const Comment& comment);
void record_review(const Transaction& tx, int pull, const Review& review);
void record_pull(const Transaction& tx, const Pull& pull);

}  // namespace mergebot::engine
