-- The PRs that the bot opens for reverts and cherry-picks. A row is written before its branch is pushed.
-- Like landings, of which there are far more, they are kept for good.
CREATE TABLE proposals (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repo INTEGER NOT NULL REFERENCES repos,
  purpose TEXT NOT NULL,
  landed_commit TEXT NOT NULL,
  base TEXT NOT NULL,
  head_branch TEXT NOT NULL,
  head TEXT NOT NULL,
  title TEXT NOT NULL,
  body TEXT NOT NULL,
  note TEXT NOT NULL,
  number INTEGER NOT NULL  -- 0 until the PR is known to be open
);
CREATE INDEX proposals_by_commit ON proposals (repo, landed_commit);
CREATE INDEX proposals_by_number ON proposals (repo, number);

-- A try at undoing one landing, written before anything is pushed. The one that succeeds is kept with its landing, and
-- the others are then deleted.
CREATE TABLE reverts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repo INTEGER NOT NULL REFERENCES repos,
  landing INTEGER NOT NULL REFERENCES landings ON DELETE CASCADE,
  request INTEGER NOT NULL,
  asked_on INTEGER NOT NULL,
  requester TEXT NOT NULL,
  reason TEXT NOT NULL,
  class TEXT NOT NULL,
  link TEXT NOT NULL,
  branch TEXT NOT NULL,
  former_tip TEXT NOT NULL,
  revert_commit TEXT NOT NULL,
  proposal INTEGER NOT NULL,  -- 0 for a push straight to the branch
  time INTEGER NOT NULL,
  confirmed INTEGER NOT NULL
);
CREATE INDEX reverts_by_landing ON reverts (landing);
CREATE INDEX reverts_unconfirmed ON reverts (repo, proposal) WHERE NOT confirmed;

CREATE INDEX landings_by_lower_pull ON landings (repo, stacked_on);
