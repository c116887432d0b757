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
  news_at INTEGER NOT NULL,                  -- when its results last changed
  looked_at INTEGER NOT NULL DEFAULT 0,      -- when the catch-up last asked for them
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
  decisive INTEGER NOT NULL,  -- the last attempt that passed or was red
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
  runner_lost INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (repo, position, job, id),
  FOREIGN KEY (repo, position) REFERENCES trunk_commits ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX trunk_results_by_job ON trunk_results (job, position);
CREATE INDEX trunk_results_with_signatures ON trunk_results (job, finished_at) WHERE signatures != '[]';
-- With these, a job's first bad commit takes a few seeks, however long the history is.
CREATE INDEX trunk_results_green ON trunk_results (job, position) WHERE decisive AND outcome = 'success';
CREATE INDEX trunk_results_red ON trunk_results (job, position) WHERE decisive AND outcome != 'success';

-- Where a workflow passed as a whole. A red job that such a run no longer has is gone.
CREATE TABLE trunk_green_workflows (
  repo INTEGER NOT NULL,
  position INTEGER NOT NULL,
  path TEXT NOT NULL,
  PRIMARY KEY (repo, position, path),
  FOREIGN KEY (repo, position) REFERENCES trunk_commits ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX trunk_green_workflows_by_path ON trunk_green_workflows (repo, path, position);

CREATE TABLE trunk_tips (
  repo INTEGER PRIMARY KEY REFERENCES repos,
  sha TEXT NOT NULL
);

CREATE TABLE stable_branches (
  repo INTEGER PRIMARY KEY REFERENCES repos,
  name TEXT NOT NULL,
  sha TEXT NOT NULL,
  refusal TEXT NOT NULL
);

CREATE TABLE trunk_issues (
  repo INTEGER PRIMARY KEY REFERENCES repos,
  marker TEXT NOT NULL,  -- written before the issue is opened
  number INTEGER NOT NULL,
  body TEXT NOT NULL,
  jobs TEXT NOT NULL,
  refusal TEXT NOT NULL
);

-- What has been done about a first bad commit. It outlasts a force push, so that nothing is done twice.
CREATE TABLE trunk_measures (
  repo INTEGER NOT NULL REFERENCES repos,
  sha TEXT NOT NULL,
  measure TEXT NOT NULL,
  taken_at INTEGER NOT NULL,
  PRIMARY KEY (repo, sha, measure)
) WITHOUT ROWID;

CREATE TABLE trunk_reruns (
  repo INTEGER NOT NULL REFERENCES repos,
  run INTEGER NOT NULL,
  attempt INTEGER NOT NULL,     -- the one that failed
  last_check INTEGER NOT NULL,  -- the highest id among its jobs
  granted INTEGER NOT NULL,
  wanted_at INTEGER NOT NULL,
  PRIMARY KEY (repo, run)
) WITHOUT ROWID;
