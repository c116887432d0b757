-- What JUnit reports say. Rows of these tables are pruned: see docs/lost-signal.md.

-- Each name is kept once. Reports refer to it by an id that is never used again.
CREATE TABLE tests (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repo INTEGER NOT NULL REFERENCES repos,
  name TEXT NOT NULL,
  used_at INTEGER NOT NULL,  -- by any report, to within a day
  trunk_workflow TEXT NOT NULL DEFAULT '',  -- the file of the one that last listed it on the default branch
  trunk_listed_at INTEGER NOT NULL DEFAULT 0,
  trunk_ran_at INTEGER NOT NULL DEFAULT 0,
  UNIQUE (repo, name)
);
CREATE INDEX tests_by_use ON tests (repo, used_at);

CREATE TABLE test_artifacts (
  repo INTEGER NOT NULL REFERENCES repos,
  id INTEGER NOT NULL,
  problem TEXT NOT NULL,  -- why it could not be read; empty if it was
  results TEXT NOT NULL,  -- see pack_results()
  read_at INTEGER NOT NULL,
  PRIMARY KEY (repo, id)
);
CREATE INDEX test_artifacts_by_age ON test_artifacts (repo, read_at);

-- The artifacts of a finished attempt, whatever their names.
CREATE TABLE run_artifacts (
  repo INTEGER NOT NULL REFERENCES repos,
  run INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  artifacts TEXT NOT NULL,
  read_at INTEGER NOT NULL,
  PRIMARY KEY (repo, run, attempt)
);
CREATE INDEX run_artifacts_by_age ON run_artifacts (repo, read_at);

-- Attempts on the default branch whose reports have been counted in `tests`.
CREATE TABLE trunk_test_runs (
  repo INTEGER NOT NULL REFERENCES repos,
  run INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  workflow TEXT NOT NULL,
  whole INTEGER NOT NULL,  -- a test that it does not list is really gone
  finished_at INTEGER NOT NULL,
  PRIMARY KEY (repo, run, attempt)
) WITHOUT ROWID;
CREATE INDEX trunk_test_runs_by_age ON trunk_test_runs (repo, finished_at);

CREATE INDEX workflow_runs_of_branch ON workflow_runs (repo, branch, updated_at);
