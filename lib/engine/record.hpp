#pragma once

#include "engine/services.hpp"
#include "engine/transaction.hpp"

/// Brings the local picture up to date, and schedules what follows. None of this asks the forge, and all of it gives
/// the same result when news comes twice or out of order.
namespace mergebot::engine {

void record_event(Services& services, store::Db& db, const forge::Event& event, std::string_view delivery);

// For what was found by asking rather than heard from a webhook.
void record_comment(const Transaction& tx, const Comment& comment);
void record_review(const Transaction& tx, int pull, const Review& review);
void record_pull(const Transaction& tx, const Pull& pull);

}  // namespace mergebot::engine
