-- Written before the push, by the task that runs the command. Kept for 30 days.
CREATE TABLE rebases (
  task INTEGER PRIMARY KEY,
  repo INTEGER NOT NULL REFERENCES repos,
  onto TEXT NOT NULL,
  onto_tip TEXT NOT NULL,
  fork TEXT NOT NULL,
  within_base INTEGER NOT NULL,
  dropped INTEGER NOT NULL,
  carried INTEGER NOT NULL,
  ignored TEXT NOT NULL,
  planned_at INTEGER NOT NULL,
  pushed_at INTEGER NOT NULL  -- 0 until the push is known to have happened
);
CREATE INDEX rebases_by_age ON rebases (planned_at);

CREATE TABLE rebase_moves (
  task INTEGER NOT NULL REFERENCES rebases ON DELETE CASCADE,
  position INTEGER NOT NULL,
  pull INTEGER NOT NULL,  -- whose head the branch is; 0 for ghstack's other branches
  branch TEXT NOT NULL,
  former_tip TEXT NOT NULL,
  tip TEXT NOT NULL,
  PRIMARY KEY (task, position)
) WITHOUT ROWID;
CREATE INDEX rebase_moves_by_tip ON rebase_moves (tip);

-- What label automation remembers of a PR or issue. Kept, with the rows that refer to it, until 90 days after it closed.
CREATE TABLE label_subjects (
  repo INTEGER NOT NULL REFERENCES repos,
  number INTEGER NOT NULL,
  closed_at INTEGER NOT NULL DEFAULT 0,
  cc TEXT NOT NULL DEFAULT '[]',  -- the names that the bot put in the cc line
  settled_as TEXT NOT NULL DEFAULT '',  -- a digest of the PR when nothing was left to do
  reminded INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (repo, number)
) WITHOUT ROWID;
CREATE INDEX label_subjects_closed ON label_subjects (closed_at) WHERE closed_at > 0;

-- Labels that have been there at some time, and so are not added automatically.
CREATE TABLE labels_seen (
  repo INTEGER NOT NULL,
  number INTEGER NOT NULL,
  label TEXT NOT NULL COLLATE NOCASE,
  PRIMARY KEY (repo, number, label),
  FOREIGN KEY (repo, number) REFERENCES label_subjects ON DELETE CASCADE
) WITHOUT ROWID;

-- Who put a label on a PR, and what its head was then.
CREATE TABLE labellings (
  repo INTEGER NOT NULL,
  number INTEGER NOT NULL,
  head TEXT NOT NULL,
  label TEXT NOT NULL COLLATE NOCASE,
  login TEXT NOT NULL COLLATE NOCASE,
  PRIMARY KEY (repo, number, head, label, login),
  FOREIGN KEY (repo, number) REFERENCES label_subjects ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE ci_tags (
  repo INTEGER NOT NULL,
  number INTEGER NOT NULL,
  name TEXT NOT NULL,
  target TEXT NOT NULL,  -- a commit; '' if the tag is known not to exist; '?' while a push is in doubt
  PRIMARY KEY (repo, number, name),
  FOREIGN KEY (repo, number) REFERENCES label_subjects ON DELETE CASCADE
) WITHOUT ROWID;
