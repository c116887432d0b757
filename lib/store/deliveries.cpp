#include "store/deliveries.hpp"

namespace mergebot::store {

bool add_delivery(Db& db, std::string_view id, Instant now) {
  return db.run("INSERT OR IGNORE INTO deliveries (id, received_at) VALUES (?, ?)", {id, now}) > 0;
}

void try_for_room(Db& db) {
  const std::string filler(std::size_t{256} << 10U, '.');
  db.run("INSERT INTO deliveries (id, received_at) VALUES (?, 0)", {filler});
  db.run("DELETE FROM deliveries WHERE id = ?", {filler});
}

}  // namespace mergebot::store
