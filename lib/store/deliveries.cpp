#include "store/deliveries.hpp"

namespace mergebot::store {

bool add_delivery(Db& db, std::string_view id, Instant now) {
  return db.run("INSERT OR IGNORE INTO deliveries (id, received_at) VALUES (?, ?)", {id, now}) > 0;
}

}  // namespace mergebot::store
