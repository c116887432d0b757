-- Which of the signatures name a failure. See JobFailures.
ALTER TABLE job_readings ADD COLUMN tests TEXT NOT NULL DEFAULT '[]';
ALTER TABLE job_readings ADD COLUMN errors TEXT NOT NULL DEFAULT '[]';
ALTER TABLE job_readings ADD COLUMN only_tests INTEGER NOT NULL DEFAULT 0;
ALTER TABLE trunk_results ADD COLUMN tests TEXT NOT NULL DEFAULT '[]';
ALTER TABLE trunk_results ADD COLUMN errors TEXT NOT NULL DEFAULT '[]';
ALTER TABLE trunk_results ADD COLUMN only_tests INTEGER NOT NULL DEFAULT 0;

-- Earlier readings do not say how often a failure occurred, nor whether a tool counted more. Those of PRs are read
-- again. Those of the default branch still show what failed, but no longer that nothing else did.
UPDATE job_readings SET settled = 0 WHERE signatures != '[]';
UPDATE trunk_results SET incomplete = 1 WHERE signatures != '[]';

-- Open issues titled "DISABLED test" by people with write access, and, as issue 0, when each name was first seen in
-- ci.quarantined_tests.
CREATE TABLE quarantines (
  repo INTEGER NOT NULL REFERENCES repos,
  issue INTEGER NOT NULL,
  test TEXT NOT NULL,
  since INTEGER NOT NULL,
  said_to_pass INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (repo, issue, test)
) WITHOUT ROWID;
UPDATE issue_listings SET next_at = 0;

-- What the logs and JUnit files said that a CI sent for its checks.
CREATE TABLE sent_reports (
  repo INTEGER NOT NULL REFERENCES repos,
  head TEXT NOT NULL,
  check_name TEXT NOT NULL,
  part TEXT NOT NULL,
  received_at INTEGER NOT NULL,
  newest_attempt INTEGER NOT NULL,  -- see SentReport
  line TEXT NOT NULL,
  signatures TEXT NOT NULL,
  incomplete INTEGER NOT NULL,
  tests TEXT NOT NULL,
  errors TEXT NOT NULL,
  only_tests INTEGER NOT NULL,
  sent_with TEXT NOT NULL,
  PRIMARY KEY (repo, head, check_name, part)
);
CREATE INDEX sent_reports_by_check ON sent_reports (repo, check_name);
CREATE INDEX sent_reports_by_age ON sent_reports (repo, received_at);

-- Has a row while the default branch has been said to be red.
CREATE TABLE red_trunks (
  repo INTEGER PRIMARY KEY REFERENCES repos
);

-- The jobs of the default branch that report tests. See report_source().
CREATE TABLE test_sources (
  id INTEGER PRIMARY KEY,
  repo INTEGER NOT NULL REFERENCES repos,
  workflow TEXT NOT NULL,
  name TEXT NOT NULL,                   -- empty for the workflow as a whole
  whole_at INTEGER NOT NULL DEFAULT 0,  -- when it last reported in full
  artifacts INTEGER NOT NULL DEFAULT 0, -- how many it had then
  unread_at INTEGER NOT NULL DEFAULT 0, -- when a report of its workflow last could not be read
  UNIQUE (repo, workflow, name)
);

CREATE TABLE trunk_tests (
  test INTEGER NOT NULL REFERENCES tests ON DELETE CASCADE,
  source INTEGER NOT NULL REFERENCES test_sources,
  listed_at INTEGER NOT NULL,
  ran_at INTEGER NOT NULL,
  PRIMARY KEY (test, source)
) WITHOUT ROWID;
CREATE INDEX trunk_tests_by_source ON trunk_tests (source);

INSERT INTO test_sources (repo, workflow, name, whole_at)
  SELECT repo, trunk_workflow, '', (SELECT ifnull(max(finished_at), 0) FROM trunk_test_runs r
                                    WHERE r.repo = t.repo AND r.workflow = t.trunk_workflow AND r.whole)
  FROM tests t WHERE trunk_listed_at > 0 GROUP BY repo, trunk_workflow;
INSERT INTO trunk_tests
  SELECT t.id, s.id, trunk_listed_at, trunk_ran_at
  FROM tests t JOIN test_sources s ON s.repo = t.repo AND s.workflow = t.trunk_workflow WHERE trunk_listed_at > 0;
ALTER TABLE tests DROP COLUMN trunk_workflow;
ALTER TABLE tests DROP COLUMN trunk_listed_at;
ALTER TABLE tests DROP COLUMN trunk_ran_at;
