-- Times are milliseconds since 1970, in UTC. Lists are JSON arrays.

-- A repository can get rules before GitHub has told us its id.
CREATE TABLE repos (
  id INTEGER PRIMARY KEY,
  forge_id INTEGER UNIQUE,
  name TEXT UNIQUE COLLATE NOCASE,  -- NULL once another repository has taken the name
  installation INTEGER NOT NULL DEFAULT 0,
  default_branch TEXT NOT NULL DEFAULT '',
  private INTEGER NOT NULL DEFAULT 1,
  first_seen_at INTEGER NOT NULL DEFAULT 0,
  caught_up_to INTEGER NOT NULL DEFAULT 0,
  restored_at INTEGER NOT NULL DEFAULT 0,
  revision INTEGER NOT NULL DEFAULT 0  -- rises when something changes that bears on every verdict
);

CREATE TABLE documents (
  repo INTEGER NOT NULL REFERENCES repos,
  kind TEXT NOT NULL,
  version INTEGER NOT NULL,
  text TEXT NOT NULL,
  source TEXT NOT NULL,
  author TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (repo, kind, version)
);

CREATE TABLE audit (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repo INTEGER NOT NULL REFERENCES repos,
  time INTEGER NOT NULL,
  actor TEXT NOT NULL,
  action TEXT NOT NULL,
  pull INTEGER NOT NULL,
  detail TEXT NOT NULL
);
CREATE INDEX audit_by_repo ON audit (repo, id);
CREATE INDEX audit_by_pull ON audit (repo, pull, id);

-- Has a row only in a backup that has not been served yet.
CREATE TABLE backup_mark (id INTEGER PRIMARY KEY);

CREATE TABLE deliveries (
  id TEXT PRIMARY KEY,
  received_at INTEGER NOT NULL
) WITHOUT ROWID;

-- The inbox and the outbox.
CREATE TABLE tasks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repo INTEGER NOT NULL REFERENCES repos,
  lane TEXT NOT NULL,
  kind TEXT NOT NULL,
  number INTEGER NOT NULL,
  fields TEXT NOT NULL,
  ordered INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  due_at INTEGER NOT NULL,
  generation INTEGER NOT NULL DEFAULT 0,
  started INTEGER NOT NULL DEFAULT 0,
  failures INTEGER NOT NULL DEFAULT 0,
  last_error TEXT NOT NULL DEFAULT '',
  delivery TEXT NOT NULL DEFAULT ''  -- the webhook that led to it, for the log
);
CREATE INDEX tasks_by_due ON tasks (due_at, id);
CREATE INDEX tasks_in_order ON tasks (repo, lane, id) WHERE ordered;
CREATE UNIQUE INDEX tasks_coalesced ON tasks (repo, lane, kind, number, fields) WHERE NOT ordered;

-- Every comment and review seen, so that none runs twice. The text is kept only if it might hold a command.
CREATE TABLE remarks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repo INTEGER NOT NULL REFERENCES repos,
  is_review INTEGER NOT NULL,
  forge_id INTEGER NOT NULL,
  number INTEGER NOT NULL,
  author TEXT NOT NULL,
  body TEXT NOT NULL,
  url TEXT NOT NULL,
  reviewed_commit TEXT NOT NULL,
  written_at INTEGER NOT NULL,
  edited INTEGER NOT NULL,
  UNIQUE (repo, is_review, forge_id)
);

-- When each PR's newest `cancel` was written, since the `merge` that it was meant for may be found after it.
CREATE TABLE cancels (
  repo INTEGER NOT NULL REFERENCES repos,
  pull INTEGER NOT NULL,
  written_at INTEGER NOT NULL,
  PRIMARY KEY (repo, pull)
) WITHOUT ROWID;

CREATE TABLE outsider_replies (
  login TEXT NOT NULL COLLATE NOCASE,
  time INTEGER NOT NULL
);
CREATE INDEX outsider_replies_by_login ON outsider_replies (login, time);

CREATE TABLE pulls (
  repo INTEGER NOT NULL REFERENCES repos,
  number INTEGER NOT NULL,
  author TEXT NOT NULL COLLATE NOCASE,
  open INTEGER NOT NULL,
  head TEXT NOT NULL,
  head_seen_at INTEGER NOT NULL,  -- the head arrived no later than this
  base TEXT NOT NULL,
  base_sha TEXT NOT NULL,
  updated_at INTEGER NOT NULL,
  revision INTEGER NOT NULL DEFAULT 0,  -- rises when something changes that bears on its verdict, checks aside
  PRIMARY KEY (repo, number)
) WITHOUT ROWID;
CREATE INDEX pulls_by_head ON pulls (repo, head);

CREATE TABLE head_arrivals (
  repo INTEGER NOT NULL REFERENCES repos,
  pull INTEGER NOT NULL,
  head TEXT NOT NULL,
  arrived_at INTEGER NOT NULL,
  own_rebase INTEGER NOT NULL,
  PRIMARY KEY (repo, pull, head)
) WITHOUT ROWID;

CREATE TABLE base_changes (
  repo INTEGER NOT NULL REFERENCES repos,
  pull INTEGER NOT NULL,
  changed_at INTEGER NOT NULL,
  former_branch TEXT NOT NULL,
  former_tip TEXT NOT NULL,
  inferred INTEGER NOT NULL,  -- noticed without its webhook, so it happened no later than changed_at
  PRIMARY KEY (repo, pull, changed_at, former_branch)
) WITHOUT ROWID;

CREATE TABLE review_bases (
  repo INTEGER NOT NULL REFERENCES repos,
  review INTEGER NOT NULL,
  base_sha TEXT NOT NULL,
  PRIMARY KEY (repo, review)
) WITHOUT ROWID;

CREATE TABLE workflow_runs (
  repo INTEGER NOT NULL REFERENCES repos,
  head TEXT NOT NULL,
  id INTEGER NOT NULL,
  suite INTEGER NOT NULL,
  name TEXT NOT NULL,
  path TEXT NOT NULL,
  event TEXT NOT NULL,
  branch TEXT NOT NULL,
  attempt INTEGER NOT NULL,
  outcome TEXT NOT NULL,
  url TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (repo, head, id)
) WITHOUT ROWID;

CREATE TABLE check_runs (
  repo INTEGER NOT NULL REFERENCES repos,
  head TEXT NOT NULL,
  id INTEGER NOT NULL,
  suite INTEGER NOT NULL,
  name TEXT NOT NULL,
  app TEXT NOT NULL,
  outcome TEXT NOT NULL,
  url TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  completed_at INTEGER NOT NULL,
  PRIMARY KEY (repo, head, id)
) WITHOUT ROWID;

CREATE TABLE commit_statuses (
  repo INTEGER NOT NULL REFERENCES repos,
  head TEXT NOT NULL,
  id INTEGER NOT NULL,
  context TEXT NOT NULL,
  outcome TEXT NOT NULL,
  url TEXT NOT NULL,
  description TEXT NOT NULL,
  creator TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (repo, head, id)
) WITHOUT ROWID;

CREATE TABLE merges (
  repo INTEGER NOT NULL REFERENCES repos,
  pull INTEGER NOT NULL,
  serial INTEGER NOT NULL,
  phase TEXT NOT NULL,
  active INTEGER NOT NULL,
  target TEXT NOT NULL,
  requester TEXT NOT NULL,
  mode TEXT NOT NULL,
  ignored TEXT NOT NULL,
  requester_can_write INTEGER NOT NULL,
  reason TEXT NOT NULL,
  requested_at INTEGER NOT NULL,
  announced INTEGER NOT NULL,
  cancelled_by TEXT NOT NULL,
  skipped TEXT NOT NULL,
  tolerated TEXT NOT NULL,
  landed_commit TEXT NOT NULL,
  rechecked_at INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (repo, pull)
) WITHOUT ROWID;
CREATE INDEX merges_active ON merges (repo, target) WHERE active;
CREATE INDEX merges_to_recheck ON merges (rechecked_at) WHERE active;

CREATE TABLE merge_members (
  repo INTEGER NOT NULL,
  pull INTEGER NOT NULL,
  position INTEGER NOT NULL,
  member INTEGER NOT NULL,
  head TEXT NOT NULL,
  base TEXT NOT NULL,
  PRIMARY KEY (repo, pull, position),
  FOREIGN KEY (repo, pull) REFERENCES merges
) WITHOUT ROWID;
CREATE INDEX merge_members_by_head ON merge_members (repo, head);
CREATE INDEX merge_members_by_member ON merge_members (repo, member);

-- Written before the branch is, and confirmed once the branch is known to hold the commit.
CREATE TABLE landings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repo INTEGER NOT NULL REFERENCES repos,
  pull INTEGER NOT NULL,
  head TEXT NOT NULL,
  base TEXT NOT NULL,
  author TEXT NOT NULL COLLATE NOCASE,
  asked_on INTEGER NOT NULL,
  stacked_on INTEGER NOT NULL,
  branch TEXT NOT NULL,
  method TEXT NOT NULL,
  former_tip TEXT NOT NULL,
  landed_commit TEXT NOT NULL,
  time INTEGER NOT NULL,
  confirmed INTEGER NOT NULL,
  revert_commit TEXT NOT NULL,
  reverted_at INTEGER NOT NULL
);
CREATE INDEX landings_by_pull ON landings (repo, pull);
CREATE INDEX landings_by_commit ON landings (repo, landed_commit);
CREATE INDEX landings_by_author ON landings (repo, author);
CREATE INDEX landings_in_doubt ON landings (repo, branch) WHERE NOT confirmed;
