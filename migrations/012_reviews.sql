-- Who brought each head of a PR, as webhooks told it. It serves where the forge's own record is missing or late.
CREATE TABLE head_pushes (
  id INTEGER PRIMARY KEY,
  repo INTEGER NOT NULL REFERENCES repos,
  pull INTEGER NOT NULL,
  head TEXT NOT NULL,
  pusher TEXT NOT NULL,
  pushed_at INTEGER NOT NULL,
  UNIQUE (repo, pull, head, pusher, pushed_at)
);

-- The issues that the audit log has as freezes in force.
CREATE TABLE freezing_issues (
  repo INTEGER NOT NULL REFERENCES repos,
  issue INTEGER NOT NULL,
  PRIMARY KEY (repo, issue)
) WITHOUT ROWID;

-- What an issue that only looks like a freeze has been told.
CREATE TABLE freeze_explanations (
  repo INTEGER NOT NULL REFERENCES repos,
  issue INTEGER NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (repo, issue, text)
) WITHOUT ROWID;
