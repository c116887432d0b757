#include "store/sessions.hpp"

namespace mergebot::store {

void add_session(Db& db, const Session& session, Instant now) {
  db.run(
      "DELETE FROM sessions WHERE expires_at <= ? OR digest IN "
      "(SELECT digest FROM sessions WHERE login = ? ORDER BY expires_at DESC LIMIT -1 OFFSET 19)",
      {now, session.login});
  db.run("INSERT INTO sessions (digest, login, expires_at) VALUES (?, ?, ?)",
         {session.digest, session.login, session.expires_at});
}

std::optional<std::string> session_login(Db& db, std::string_view digest, Instant now) {
  return db.first<std::string>("SELECT login FROM sessions WHERE digest = ? AND expires_at > ?", {digest, now});
}

void end_session(Db& db, std::string_view digest) { db.run("DELETE FROM sessions WHERE digest = ?", {digest}); }

}  // namespace mergebot::store
