#pragma once

#include <string_view>

#include "base/clock.hpp"
#include "engine/repo/transaction.hpp"
#include "engine/repo/turns.hpp"
#include "store/store.hpp"

namespace mergebot::engine {

/// The database, with the clock that dates what is written and the listener that hears what is announced.
struct Records {
  store::Store& store;
  Clock& clock;
  const Transaction::Listener listener;
  Turns turns;

  [[nodiscard]] Transaction about(store::Db& db, store::RepoId repo, std::string_view delivery = {}) const {
    return {db, repo, clock.now(), listener, delivery};
  }
};

}  // namespace mergebot::engine
