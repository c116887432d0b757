#pragma once

#include "store/db.hpp"

namespace mergebot::testing {

inline Strings failing_tasks(store::Db& db) {
  return db.all("SELECT kind || ' of #' || number || ': ' || last_error FROM tasks WHERE failures > 0 ORDER BY id", {},
                &store::Row::text);
}

}  // namespace mergebot::testing
