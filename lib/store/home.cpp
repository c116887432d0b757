#include "store/home.hpp"

namespace mergebot::store {

std::optional<Home> home(Db& db) {
  const auto has_table = [&](const char* name) { return db.any("SELECT 1 FROM sqlite_schema WHERE name = ?", {name}); };
  if (!has_table("repos")) return std::nullopt;
  if (!has_table("forge")) return Home{"GitHub", ""};
  auto found = db.first<Home>("SELECT kind, url FROM forge", {});
  // While nothing is stored, a mistyped address can be put right.
  if (found && !db.any("SELECT 1 FROM repos", {})) found->url.clear();
  return found;
}

void set_home(Db& db, const Home& home) { db.run("REPLACE INTO forge VALUES (1, ?, ?)", {home.kind, home.url}); }

}  // namespace mergebot::store
