#pragma once

#include <optional>
#include <string>

#include "store/db.hpp"

namespace mergebot::store {

/// The forge that the data belongs to.
struct Home {
  std::string kind;  // "GitHub"
  std::string url;   // empty if any server of that kind will do
};

/// Nothing for a database that has never been served. Changes nothing, and reads every format.
[[nodiscard]] std::optional<Home> home(Db& db);
void set_home(Db& db, const Home& home);

}  // namespace mergebot::store
