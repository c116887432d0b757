-- Who is signed in to the web pages. Rows that have expired are deleted at each sign-in.
CREATE TABLE sessions (
  digest TEXT PRIMARY KEY,  -- of the cookie, which cannot be made from it
  login TEXT NOT NULL,      -- empty for the admin token
  expires_at INTEGER NOT NULL
) WITHOUT ROWID;
