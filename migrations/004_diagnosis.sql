-- docs/diagnosis.md states how long these rows are kept.

-- What each failed check's log or output said. A row that is not settled stands for a log that was not there yet.
CREATE TABLE job_readings (
  repo INTEGER NOT NULL REFERENCES repos,
  head TEXT NOT NULL,
  check_run INTEGER NOT NULL,
  finished_at INTEGER NOT NULL,  -- an app can start a check run over under the same id
  asked_at INTEGER NOT NULL,     -- for the first time
  tried_at INTEGER NOT NULL DEFAULT 0,
  settled INTEGER NOT NULL DEFAULT 0,
  line TEXT NOT NULL DEFAULT '',
  signatures TEXT NOT NULL DEFAULT '[]',
  incomplete INTEGER NOT NULL DEFAULT 0,
  runner_lost INTEGER NOT NULL DEFAULT 0,
  log_missing INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (repo, head, check_run, finished_at)
);
CREATE INDEX job_readings_by_age ON job_readings (repo, asked_at);

-- The merge bases whose CI was asked for.
CREATE TABLE merge_base_looks (
  repo INTEGER NOT NULL REFERENCES repos,
  sha TEXT NOT NULL,
  looked_at INTEGER NOT NULL,
  finished INTEGER NOT NULL,
  PRIMARY KEY (repo, sha)
) WITHOUT ROWID;

-- Open issues titled "UNSTABLE job" by people with write access.
CREATE TABLE unstable_issues (
  repo INTEGER NOT NULL REFERENCES repos,
  number INTEGER NOT NULL,
  job TEXT NOT NULL,
  PRIMARY KEY (repo, number)
) WITHOUT ROWID;

CREATE TABLE issue_listings (
  repo INTEGER PRIMARY KEY REFERENCES repos,
  next_at INTEGER NOT NULL
);

-- Written before the forge is asked to run the failed jobs of this attempt again.
CREATE TABLE reruns (
  repo INTEGER NOT NULL REFERENCES repos,
  head TEXT NOT NULL,
  run INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  lost_jobs TEXT NOT NULL,  -- empty if a person asked
  state INTEGER NOT NULL,   -- 0 wanted, 1 started, 2 refused
  time INTEGER NOT NULL,
  PRIMARY KEY (repo, head, run, attempt)
) WITHOUT ROWID;

-- What the bot last said of a PR's CI.
CREATE TABLE ci_summaries (
  repo INTEGER NOT NULL REFERENCES repos,
  pull INTEGER NOT NULL,
  touched_at INTEGER NOT NULL,
  merge_base TEXT NOT NULL,
  unexplained INTEGER NOT NULL,  -- it has a failure that more evidence could excuse
  comment INTEGER NOT NULL,      -- 0 if there is none, and -1 if there may be one
  written_at INTEGER NOT NULL,
  signal_key TEXT NOT NULL,      -- the commits and runs that `signal` is about
  signal TEXT NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (repo, pull)
);
CREATE INDEX ci_summaries_unexplained ON ci_summaries (repo, merge_base) WHERE unexplained;
CREATE INDEX ci_summaries_by_age ON ci_summaries (repo, touched_at);

CREATE TABLE published_checks (
  repo INTEGER NOT NULL REFERENCES repos,
  pull INTEGER NOT NULL,
  time INTEGER NOT NULL,
  head TEXT NOT NULL,
  outcome TEXT NOT NULL,
  accepted INTEGER NOT NULL,
  summary TEXT NOT NULL,
  PRIMARY KEY (repo, pull)
);
CREATE INDEX published_checks_by_age ON published_checks (repo, time);

CREATE INDEX landings_by_head ON landings (repo, head);

CREATE INDEX landings_reverted ON landings (repo, reverted_at) WHERE revert_commit != '';
