-- News of jobs that came in a burst, in the order of arrival, until it is moved to check_runs.
CREATE TABLE job_news (
  repo INTEGER NOT NULL,  -- with a foreign key, the table would be emptied row by row
  head TEXT NOT NULL,
  id INTEGER NOT NULL,
  suite INTEGER NOT NULL,
  name TEXT NOT NULL,
  app TEXT NOT NULL,
  outcome TEXT NOT NULL,
  url TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  completed_at INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  queued INTEGER NOT NULL
);
