-- Lanes are lists of names, in which the empty one stands for all of them.
ALTER TABLE queues ADD COLUMN unproven TEXT NOT NULL DEFAULT '[""]';
ALTER TABLE queues ADD COLUMN last_blamed TEXT NOT NULL DEFAULT '';
ALTER TABLE queues ADD COLUMN sorted_by TEXT NOT NULL DEFAULT '';
ALTER TABLE queues ADD COLUMN stopped TEXT NOT NULL DEFAULT '';
ALTER TABLE queues ADD COLUMN followed_tip TEXT NOT NULL DEFAULT '';
ALTER TABLE queues ADD COLUMN told_red TEXT NOT NULL DEFAULT '';

-- With lanes a PR has other commits in other candidates, so the commits now belong to the candidate.
CREATE TABLE queue_steps (
  repo INTEGER NOT NULL,
  candidate TEXT NOT NULL,
  position INTEGER NOT NULL,
  entry INTEGER NOT NULL,  -- the PR on which the merge or the try was asked for
  serial INTEGER NOT NULL,
  pull INTEGER NOT NULL,
  parent TEXT NOT NULL,
  commit_id TEXT NOT NULL,
  PRIMARY KEY (repo, candidate, position),
  FOREIGN KEY (repo, candidate) REFERENCES queue_candidates ON DELETE CASCADE
) WITHOUT ROWID;

WITH RECURSIVE
  built AS (
    SELECT repo, pull AS entry, serial, CAST(pulls ->> c.key AS INTEGER) AS member,
           iif(c.key = 0, e.parent, commits ->> (c.key - 1)) AS made_on, c.value AS made
    FROM queue_entries e, json_each(commits) c),
  chain AS (
    SELECT commit_id AS candidate, 0 AS position, built.*
    FROM queue_candidates c JOIN built ON built.repo = c.repo AND made = commit_id WHERE NOT dropped
    UNION ALL
    SELECT candidate, position - 1, built.* FROM chain JOIN built ON built.repo = chain.repo AND built.made = chain.made_on)
INSERT INTO queue_steps SELECT repo, candidate, position, entry, serial, member, made_on, made FROM chain;

ALTER TABLE queue_entries DROP COLUMN parent;
ALTER TABLE queue_entries DROP COLUMN commits;
ALTER TABLE queue_entries DROP COLUMN tested_head;
ALTER TABLE queue_entries DROP COLUMN held_at;
ALTER TABLE queue_entries ADD COLUMN priority TEXT NOT NULL DEFAULT 'normal';
ALTER TABLE queue_entries ADD COLUMN lanes TEXT NOT NULL DEFAULT '[""]';
ALTER TABLE queue_entries ADD COLUMN fixes TEXT NOT NULL DEFAULT '[]';
ALTER TABLE queue_entries ADD COLUMN changes INTEGER NOT NULL DEFAULT 1;  -- since it was last sorted into the line
ALTER TABLE queue_entries ADD COLUMN hold TEXT NOT NULL DEFAULT '';
ALTER TABLE queue_entries ADD COLUMN hold_behind TEXT NOT NULL DEFAULT '[]';
ALTER TABLE queue_entries ADD COLUMN red_commit TEXT NOT NULL DEFAULT '';
ALTER TABLE queue_entries ADD COLUMN red_checks TEXT NOT NULL DEFAULT '[]';
ALTER TABLE queue_entries ADD COLUMN held_since INTEGER NOT NULL DEFAULT 0;
CREATE INDEX queue_entries_held ON queue_entries (repo, red_commit) WHERE red_commit != '';

ALTER TABLE queue_candidates ADD COLUMN purpose TEXT NOT NULL DEFAULT 'candidate';  -- or 'control' or 'try'
ALTER TABLE queue_candidates ADD COLUMN checked_on TEXT NOT NULL DEFAULT '';
ALTER TABLE queue_candidates ADD COLUMN failed_checks TEXT NOT NULL DEFAULT '[]';
ALTER TABLE queue_candidates ADD COLUMN failed_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE queue_candidates ADD COLUMN excused INTEGER NOT NULL DEFAULT 0;
ALTER TABLE queue_candidates ADD COLUMN compared_with TEXT NOT NULL DEFAULT '';
ALTER TABLE queue_candidates ADD COLUMN refused_since INTEGER NOT NULL DEFAULT 0;
