-- Who is signed in to the web pages. Rows that have expired are deleted at each sign-in.
CREATE TABLE sessions (
  digest TEXT PRIMARY KEY,  -- of the cookie, which cannot be made from it
  login TEXT NOT NULL,      -- empty for the admin token
  expires_at INTEGER NOT NULL
) WITHOUT ROWID;

ALTER TABLE pulls ADD COLUMN title TEXT NOT NULL DEFAULT '';

CREATE INDEX pulls_open ON pulls (repo, updated_at) WHERE open;
CREATE INDEX audit_by_action ON audit (repo, action, time);
CREATE INDEX landings_by_time ON landings (repo, time);
CREATE INDEX reverts_by_time ON reverts (repo, time);
