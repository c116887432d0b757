-- What each failed check's log or output said. A row that is not settled stands for a log that was not there yet.
CREATE TABLE job_readings (
  repo INTEGER NOT NULL REFERENCES repos,
  head TEXT NOT NULL,
  check_run INTEGER NOT NULL,
  finished_at INTEGER NOT NULL,  -- an app can start a check run over under the same id
  asked_at INTEGER NOT NULL,     -- for the first time
  settled INTEGER NOT NULL DEFAULT 0,
  line TEXT NOT NULL DEFAULT '',
  signatures TEXT NOT NULL DEFAULT '[]',
  incomplete INTEGER NOT NULL DEFAULT 0,
  runner_lost INTEGER NOT NULL DEFAULT 0,
  log_missing INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (repo, head, check_run, finished_at)
);
CREATE INDEX job_readings_by_age ON job_readings (repo, asked_at);
