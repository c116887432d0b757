-- A task that is stuck steps aside for those of other threads, and one that keeps failing has a deadline.
ALTER TABLE tasks ADD COLUMN thread TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN stuck INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN waits INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN failing_since INTEGER NOT NULL DEFAULT 0;
UPDATE tasks SET failures = 0 WHERE failures > 0;

UPDATE tasks SET thread = CASE
  WHEN kind = 'command' THEN fields ->> 'remark'
  WHEN kind IN ('post_comment', 'queue_comment') THEN 'comments'
  WHEN kind IN ('add_labels', 'remove_label') THEN 'labels'
  WHEN kind IN ('close_pull', 'reopen_reverted') THEN 'state'
  ELSE '' END;

-- A command's row holds it as parsed. Comments are read, and `cancel` runs, in lanes of their own.
UPDATE tasks SET fields = json_set(fields, '$.command', parsed_command(fields ->> 'line')) WHERE kind = 'command';
UPDATE tasks SET kind = 'cancel', lane = 'cancel:' || number
WHERE kind = 'command' AND fields ->> 'command' ->> 'name' = 'cancel';
UPDATE tasks SET lane = 'inbox:' || number, thread = 'remarks' WHERE kind = 'remark';

-- A revert that has said that it is held is marked as started.
UPDATE OR IGNORE tasks SET started = 1, fields = json_remove(fields, '$.held')
WHERE kind = 'revert' AND fields ->> 'held' NOT NULL;

-- Orders a `cancel` and a `merge` that were written within one second.
ALTER TABLE cancels ADD COLUMN task INTEGER NOT NULL DEFAULT 0;

-- How a merge was asked for, and who had approved when it landed.
ALTER TABLE merges ADD COLUMN priority TEXT NOT NULL DEFAULT '';
ALTER TABLE merges ADD COLUMN owes_ci_labels INTEGER NOT NULL DEFAULT 0;
ALTER TABLE merges ADD COLUMN when_ready INTEGER NOT NULL DEFAULT 0;
ALTER TABLE merges ADD COLUMN auto_trigger TEXT NOT NULL DEFAULT '[]';  -- the label and its giver, under merge.auto
ALTER TABLE merge_members ADD COLUMN approvers TEXT NOT NULL DEFAULT '[]';

-- For whom the bot added a label, since the forge names only the bot.
CREATE TABLE label_givers (
  repo INTEGER NOT NULL REFERENCES repos,
  number INTEGER NOT NULL,
  label TEXT NOT NULL COLLATE NOCASE,
  login TEXT NOT NULL,
  time INTEGER NOT NULL,
  written_at INTEGER NOT NULL,  -- these two are the command's
  reviewed_commit TEXT NOT NULL,
  PRIMARY KEY (repo, number, label)
) WITHOUT ROWID;

-- The backport labels that have been acted on.
CREATE TABLE backports (
  repo INTEGER NOT NULL REFERENCES repos,
  landed_commit TEXT NOT NULL,
  branch TEXT NOT NULL,
  labelled_at INTEGER NOT NULL,
  PRIMARY KEY (repo, landed_commit, branch, labelled_at)
) WITHOUT ROWID;
