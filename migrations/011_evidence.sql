-- What tells the attempts of a run apart, and the PR that it ran for.
ALTER TABLE workflow_runs ADD COLUMN started_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE workflow_runs ADD COLUMN pull INTEGER NOT NULL DEFAULT 0;
ALTER TABLE workflow_runs ADD COLUMN title TEXT NOT NULL DEFAULT '';
ALTER TABLE check_runs ADD COLUMN attempt INTEGER NOT NULL DEFAULT 0;
ALTER TABLE check_runs ADD COLUMN queued INTEGER NOT NULL DEFAULT 0;

-- Only the checks of a workflow run have a suite.
UPDATE check_runs SET suite = 0 WHERE app != 'github-actions';
UPDATE workflow_runs SET event = 'agent' WHERE path LIKE 'dynamic/agents/%' OR path LIKE 'dynamic/copilot%';

-- A merge that is already waiting was accepted when no such right was needed.
ALTER TABLE merges ADD COLUMN may_ignore_mandatory INTEGER NOT NULL DEFAULT 1;

-- In the order in which they were replaced.
CREATE TABLE former_heads (
  repo INTEGER NOT NULL REFERENCES repos,
  pull INTEGER NOT NULL,
  head TEXT NOT NULL,
  UNIQUE (repo, pull, head)
);
INSERT INTO former_heads (repo, pull, head)
SELECT a.repo, a.pull, a.head FROM head_arrivals a JOIN pulls p ON p.repo = a.repo AND p.number = a.pull
WHERE p.open AND a.head != p.head ORDER BY a.arrived_at;

-- A commit has one check, whichever PRs have it as their head.
CREATE INDEX published_checks_by_head ON published_checks (repo, head);
ALTER TABLE published_checks ADD COLUMN rechecked_at INTEGER NOT NULL DEFAULT 0;
