#pragma once

#include "store/db.hpp"

namespace mergebot::store {

struct Session {
  std::string digest;
  std::string login;  // empty for the admin token
  Instant expires_at;
};

/// Also ends the sessions that have expired, and all but that person's newest 20.
void add_session(Db& db, const Session& session, Instant now);
[[nodiscard]] std::optional<std::string> session_login(Db& db, std::string_view digest, Instant now);
void end_session(Db& db, std::string_view digest);

}  // namespace mergebot::store
