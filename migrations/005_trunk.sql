-- The default branch's first-parent commits. docs/trunk.md states how long they are kept.
CREATE TABLE trunk_commits (
  repo INTEGER NOT NULL REFERENCES repos,
  position INTEGER NOT NULL,  -- one more than its parent's
  sha TEXT NOT NULL,
  title TEXT NOT NULL,
  seen_at INTEGER NOT NULL,
  pull INTEGER NOT NULL DEFAULT 0,
  asked_for_pull INTEGER NOT NULL DEFAULT 0,  -- the forge has said which PR it is from, if any
  is_revert INTEGER NOT NULL,
  required TEXT NOT NULL DEFAULT 'pending',  -- the outcome of the required checks
  unfinished INTEGER NOT NULL DEFAULT 1,     -- nothing was reported yet, or something is pending
  PRIMARY KEY (repo, position)
) WITHOUT ROWID;
CREATE UNIQUE INDEX trunk_commits_by_sha ON trunk_commits (repo, sha);

CREATE TABLE trunk_jobs (
  id INTEGER PRIMARY KEY,
  repo INTEGER NOT NULL REFERENCES repos,
  name TEXT NOT NULL,
  UNIQUE (repo, name)
);

-- Every attempt of every job in the default branch's own runs.
CREATE TABLE trunk_results (
  repo INTEGER NOT NULL,
  position INTEGER NOT NULL,
  job INTEGER NOT NULL REFERENCES trunk_jobs,
  id INTEGER NOT NULL,
  latest INTEGER NOT NULL,  -- the attempt that counts
  kind INTEGER NOT NULL,
  outcome TEXT NOT NULL,
  app TEXT NOT NULL,
  workflow_path TEXT NOT NULL,
  run INTEGER NOT NULL,
  url TEXT NOT NULL,
  finished_at INTEGER NOT NULL,
  log_read INTEGER NOT NULL DEFAULT 0,
  line TEXT NOT NULL DEFAULT '',
  signatures TEXT NOT NULL DEFAULT '[]',
  incomplete INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (repo, position, job, id),
  FOREIGN KEY (repo, position) REFERENCES trunk_commits ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX trunk_results_by_job ON trunk_results (job, position);
