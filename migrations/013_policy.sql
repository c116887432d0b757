-- An owner has a row in `repos` under its bare name, which holds its documents, files and audit entries.

-- Why not even the text of a repository's file could be had.
ALTER TABLE documents ADD COLUMN unreadable TEXT NOT NULL DEFAULT '';

-- The rules and settings files as last read, whether they are followed or a stored version hides them.
CREATE TABLE policy_files (
  repo INTEGER NOT NULL REFERENCES repos,
  kind TEXT NOT NULL,
  path TEXT NOT NULL,  -- empty if there is no such file
  read_at_commit TEXT NOT NULL,
  text TEXT NOT NULL,
  unreadable TEXT NOT NULL,
  PRIMARY KEY (repo, kind)
);

ALTER TABLE audit ADD COLUMN bypass INTEGER NOT NULL DEFAULT 0;
UPDATE audit SET bypass = 1 WHERE action = 'force_merged' OR (action = 'merged' AND detail LIKE '%; skipped: %');
CREATE INDEX audit_of_bypasses ON audit (repo, id) WHERE bypass;

-- How far each served branch has been searched for commits that the bot did not land.
CREATE TABLE audited_tips (
  repo INTEGER NOT NULL REFERENCES repos,
  branch TEXT NOT NULL,
  tip TEXT NOT NULL,
  time INTEGER NOT NULL,
  PRIMARY KEY (repo, branch)
) WITHOUT ROWID;

CREATE TABLE tokens (
  digest TEXT PRIMARY KEY,  -- the token cannot be made from it
  name TEXT NOT NULL COLLATE NOCASE,
  scope TEXT NOT NULL,
  repo INTEGER REFERENCES repos,  -- NULL for every repository
  created_by TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  revoked_at INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE UNIQUE INDEX tokens_in_use ON tokens (name) WHERE revoked_at = 0;
