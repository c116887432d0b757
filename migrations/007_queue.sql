ALTER TABLE merges ADD COLUMN queued INTEGER NOT NULL DEFAULT 0;
ALTER TABLE merges ADD COLUMN queued_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE merges ADD COLUMN time_in_queue INTEGER NOT NULL DEFAULT 0;

-- One row for each branch that has ever had a queue.
CREATE TABLE queues (
  repo INTEGER NOT NULL REFERENCES repos,
  branch TEXT NOT NULL,
  tip TEXT NOT NULL,
  failures_per_million INTEGER NOT NULL,
  run_time INTEGER NOT NULL,
  PRIMARY KEY (repo, branch)
) WITHOUT ROWID;

-- One row for each merge that is in a queue. Ids give the order of joining.
CREATE TABLE queue_entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repo INTEGER NOT NULL REFERENCES repos,
  branch TEXT NOT NULL,
  pull INTEGER NOT NULL,
  serial INTEGER NOT NULL,
  joined_at INTEGER NOT NULL,
  pulls TEXT NOT NULL,
  parent TEXT NOT NULL DEFAULT '',
  commits TEXT NOT NULL DEFAULT '[]',
  tested_head TEXT NOT NULL DEFAULT '',
  held_at TEXT NOT NULL DEFAULT '',
  held TEXT NOT NULL DEFAULT '',
  position INTEGER NOT NULL DEFAULT 0,
  size INTEGER NOT NULL DEFAULT 0,
  expected_at INTEGER NOT NULL DEFAULT 0,  -- 0 if there is no estimate
  told INTEGER NOT NULL DEFAULT 0,
  told_expected_at INTEGER NOT NULL DEFAULT 0,
  UNIQUE (repo, pull)
);

-- Written before its branch is pushed, and deleted a day after it was dropped.
CREATE TABLE queue_candidates (
  repo INTEGER NOT NULL REFERENCES repos,
  commit_id TEXT NOT NULL,
  branch TEXT NOT NULL,
  ci_branch TEXT NOT NULL,
  tested TEXT NOT NULL,
  pushed INTEGER NOT NULL,
  started_at INTEGER NOT NULL,
  result TEXT NOT NULL,
  failure TEXT NOT NULL,
  rerun_checks TEXT NOT NULL,
  dropped INTEGER NOT NULL DEFAULT 0,
  dropped_at INTEGER NOT NULL DEFAULT 0,
  sweeps_owed INTEGER NOT NULL DEFAULT 0,  -- reasons to cancel its CI and delete its branch that are not yet acted on
  PRIMARY KEY (repo, commit_id)
) WITHOUT ROWID;
CREATE INDEX queue_candidates_live ON queue_candidates (repo, tested) WHERE NOT dropped;
