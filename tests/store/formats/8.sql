-- The demo's database, with its longest tables cut short.
PRAGMA user_version = 8;
PRAGMA application_id = 1836214114;
BEGIN TRANSACTION;
CREATE TABLE audit (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repo INTEGER NOT NULL REFERENCES repos,
  time INTEGER NOT NULL,
  actor TEXT NOT NULL,
  action TEXT NOT NULL,
  pull INTEGER NOT NULL,
  detail TEXT NOT NULL
);
INSERT INTO "audit" VALUES(1,1,1798026825548,'dana','rules_edited',0,'version 1');
INSERT INTO "audit" VALUES(2,1,1798026825554,'dana','rules_edited',0,'version 2');
INSERT INTO "audit" VALUES(3,1,1798026825556,'dana','settings_edited',0,'version 1');
INSERT INTO "audit" VALUES(4,1,1798119714392,'alice','command',1,'merge');
INSERT INTO "audit" VALUES(5,1,1798119714749,'alice','merge_started',1,'daf2864c0e620a8684a689d2daf1dc5a033d84b6 onto main');
INSERT INTO "audit" VALUES(6,1,1798121283020,'alice','merged',1,'39e3d255df2836993047c2c08062cedb732e3251 on main');
INSERT INTO "audit" VALUES(7,1,1798128927697,'bob','command',2,'merge');
INSERT INTO "audit" VALUES(8,1,1798128927884,'bob','merge_started',2,'57109ab65399bb1efb585e8ac44644d546c6d4db onto main');
CREATE TABLE backup_mark (id INTEGER PRIMARY KEY);
CREATE TABLE base_changes (
  repo INTEGER NOT NULL REFERENCES repos,
  pull INTEGER NOT NULL,
  changed_at INTEGER NOT NULL,
  former_branch TEXT NOT NULL,
  former_tip TEXT NOT NULL,
  inferred INTEGER NOT NULL,  -- noticed without its webhook, so it happened no later than changed_at
  PRIMARY KEY (repo, pull, changed_at, former_branch)
) WITHOUT ROWID;
CREATE TABLE cancels (
  repo INTEGER NOT NULL REFERENCES repos,
  pull INTEGER NOT NULL,
  written_at INTEGER NOT NULL,
  PRIMARY KEY (repo, pull)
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
INSERT INTO "check_runs" VALUES(1,'283e727f4db3e0f57379d6487c630c611ef192a2',5000000146,5000000145,'lint','github-actions','success','http://127.0.0.1:37755/acme/turbine/actions/runs/5000000144/job/5000000146',1798197529000,1798198086000);
INSERT INTO "check_runs" VALUES(1,'283e727f4db3e0f57379d6487c630c611ef192a2',5000000147,5000000145,'docs','github-actions','success','http://127.0.0.1:37755/acme/turbine/actions/runs/5000000144/job/5000000147',1798197529000,1798198086000);
INSERT INTO "check_runs" VALUES(1,'283e727f4db3e0f57379d6487c630c611ef192a2',5000000148,5000000145,'build (linux)','github-actions','success','http://127.0.0.1:37755/acme/turbine/actions/runs/5000000144/job/5000000148',1798197529000,1798198086000);
INSERT INTO "check_runs" VALUES(1,'283e727f4db3e0f57379d6487c630c611ef192a2',5000000149,5000000145,'build (macos)','github-actions','success','http://127.0.0.1:37755/acme/turbine/actions/runs/5000000144/job/5000000149',1798197529000,1798198086000);
INSERT INTO "check_runs" VALUES(1,'283e727f4db3e0f57379d6487c630c611ef192a2',5000000150,5000000145,'build (windows)','github-actions','success','http://127.0.0.1:37755/acme/turbine/actions/runs/5000000144/job/5000000150',1798197529000,1798198086000);
INSERT INTO "check_runs" VALUES(1,'283e727f4db3e0f57379d6487c630c611ef192a2',5000000151,5000000145,'test (linux, 1)','github-actions','success','http://127.0.0.1:37755/acme/turbine/actions/runs/5000000144/job/5000000151',1798197529000,1798198086000);
INSERT INTO "check_runs" VALUES(1,'283e727f4db3e0f57379d6487c630c611ef192a2',5000000152,5000000145,'test (linux, 2)','github-actions','success','http://127.0.0.1:37755/acme/turbine/actions/runs/5000000144/job/5000000152',1798197529000,1798198086000);
INSERT INTO "check_runs" VALUES(1,'283e727f4db3e0f57379d6487c630c611ef192a2',5000000153,5000000145,'test (macos)','github-actions','failure','http://127.0.0.1:37755/acme/turbine/actions/runs/5000000144/job/5000000153',1798197529000,1798198086000);
CREATE TABLE ci_summaries (
  repo INTEGER NOT NULL REFERENCES repos,
  pull INTEGER NOT NULL,
  touched_at INTEGER NOT NULL,
  merge_base TEXT NOT NULL,
  unexplained INTEGER NOT NULL,  -- it has a failure that more evidence could excuse
  comment INTEGER NOT NULL,      -- 0 if there is none, and -1 if there may be one
  written_at INTEGER NOT NULL,
  signal_key TEXT NOT NULL,      -- the commits and runs that `signal` is about
  signal TEXT NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (repo, pull)
);
INSERT INTO "ci_summaries" VALUES(1,2,1798134784644,'',0,0,0,'57109ab65399bb1efb585e8ac44644d546c6d4db39e3d255df2836993047c2c08062cedb732e3251/10 5000000054.1.success/10 5000000038.1.successjunit-*','','');
INSERT INTO "ci_summaries" VALUES(1,4,1798198086580,'98796694a730ecdedb18eaf0fdcba31a5824a67f',1,5000000179,1798198086580,'283e727f4db3e0f57379d6487c630c611ef192a298796694a730ecdedb18eaf0fdcba31a5824a67f/10 5000000144.1.failure/10 5000000127.1.failurejunit-*','','<!-- mergebot:ci-status -->
### Blocked

Commit 283e727, with merge base 9879669: 3 failed, 0 pending, 7 passed.

#### NEW FAILURE (2)

- [`pull / test (macos)`](http://127.0.0.1:37755/acme/turbine/actions/runs/5000000144/job/5000000153)
  - `FAILED tests/test_bus.py::test_reconnect - TimeoutError: no answer in 5 s`
  - This job passed on the merge base.
- [`pull / test (windows)`](http://127.0.0.1:37755/acme/turbine/actions/runs/5000000144/job/5000000154)
  - `FAILED tests/test_brake.py::test_hard_stop - assert 0.0 > 0.25`
  - This job passed on the merge base.

#### BROKEN TRUNK (1)

To test on a green commit, rebase onto `stable`: `@mergebot rebase -s`.

- [`pull / benchmark`](http://127.0.0.1:37755/acme/turbine/actions/runs/5000000144/job/5000000155)
  - `FAILED tests/test_speed.py::test_solver - assert 212 < 180`
  - The merge base, 9879669, has every failure that this job has: see [`pull / benchmark`](http://127.0.0.1:37755/acme/turbine/actions/runs/5000000127/job/5000000138).');
INSERT INTO "ci_summaries" VALUES(1,7,1798198745083,'',0,0,0,'366a94e72ccd9e3e205e43200b78faa04cb68c5f98796694a730ecdedb18eaf0fdcba31a5824a67f/10 5000000204.1.success/10 5000000127.1.failurejunit-*','','');
INSERT INTO "ci_summaries" VALUES(2,1,1798199634460,'',0,0,0,'20cf4383c5776421bbdd9034fb9c3735410a279f30b84e099c64f7e24c21c5f6b582eeba2a77df68/2 5000000238.1.success/0','','');
INSERT INTO "ci_summaries" VALUES(2,2,1798199635081,'f1f15675e07363c2f93a1f25866f9e106de1b22d',1,5000000262,1798199635081,'9bd24d03ae47f37a66a5dcd9d1075541fc5139c0f1f15675e07363c2f93a1f25866f9e106de1b22d/2 5000000255.1.failure/2 5000000250.1.failure','','<!-- mergebot:ci-status -->
### Blocked

Commit 9bd24d0, with merge base f1f1567: 1 failed, 0 pending, 1 passed.

#### NEW FAILURE (1)

- [`pull / test`](http://127.0.0.1:37755/acme/widgets/actions/runs/5000000255/job/5000000258)
  - `tests/test_gears.py::test_teeth`
  - The merge base has some of its failures, but not `tests/test_gears.py::test_teeth`.

[Live status](http://127.0.0.1:34623/repos/acme/widgets/pulls/2)');
INSERT INTO "ci_summaries" VALUES(2,3,1798199635894,'f1f15675e07363c2f93a1f25866f9e106de1b22d',0,5000000272,1798199635893,'8cab16a265cd516dd979ad813c9d24e0a5ece632f1f15675e07363c2f93a1f25866f9e106de1b22d/2 5000000266.1.failure/2 5000000250.1.failure','','<!-- mergebot:ci-status -->
### Ready to merge

Commit 8cab16a, with merge base f1f1567: 1 failed, 0 pending, 1 passed.

#### BROKEN TRUNK (1)

Once `main` is mended, rebase onto it: `@mergebot rebase`.

- [`pull / test`](http://127.0.0.1:37755/acme/widgets/actions/runs/5000000266/job/5000000269)
  - `FAILED tests/test_gears.py::test_ratio - assert 3 == 4`
  - The merge base, f1f1567, has every failure that this job has: see [`pull / test`](http://127.0.0.1:37755/acme/widgets/actions/runs/5000000250/job/5000000253).

[Live status](http://127.0.0.1:34623/repos/acme/widgets/pulls/3)');
INSERT INTO "ci_summaries" VALUES(2,4,1798199638250,'',0,0,0,'ef35fbf6af8a2927a0534f09b7b2a96ba798f8dc956be7dc734ae616b28fcbd6e601488c518262b4/2 5000000295.1.success/0','','');
INSERT INTO "ci_summaries" VALUES(2,5,1798199638680,'',0,0,0,'a7a97777fc4959b0744104e9004e5e7768b1dd43861691a5c239a9e7ee89d48e10598df02e41d2a2/2 5000000305.1.success/0','','');
INSERT INTO "ci_summaries" VALUES(2,6,1798199639489,'',0,0,0,'e87ba97921a5442b80f262b8958bb284d63f87d1861691a5c239a9e7ee89d48e10598df02e41d2a2/2 5000000314.1.success/0','','');
INSERT INTO "ci_summaries" VALUES(2,7,1798199639812,'',0,0,0,'02abc64fabb69355bf2b546dd9e97c7959271e64861691a5c239a9e7ee89d48e10598df02e41d2a2/2 5000000322.1.success/0','','');
INSERT INTO "ci_summaries" VALUES(2,8,1798199640128,'',0,0,0,'e4283533d855a278c338e11b1bb91fb23e605f43861691a5c239a9e7ee89d48e10598df02e41d2a2/2 5000000330.1.success/0','','');
INSERT INTO "ci_summaries" VALUES(2,9,1798199640555,'',0,0,0,'a8786ed42daef210adb06a09931a42324db60bf9861691a5c239a9e7ee89d48e10598df02e41d2a2/2 5000000338.1.success/0','','');
CREATE TABLE ci_tags (
  repo INTEGER NOT NULL,
  number INTEGER NOT NULL,
  name TEXT NOT NULL,
  target TEXT NOT NULL,  -- a commit; '' if the tag is known not to exist; '?' while a push is in doubt
  PRIMARY KEY (repo, number, name),
  FOREIGN KEY (repo, number) REFERENCES label_subjects ON DELETE CASCADE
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
CREATE TABLE deliveries (
  id TEXT PRIMARY KEY,
  received_at INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO "deliveries" VALUES('00000000-0000-4000-8000-000000000001',1798026825572);
INSERT INTO "deliveries" VALUES('00000000-0000-4000-8000-000000000002',1798026825576);
INSERT INTO "deliveries" VALUES('00000000-0000-4000-8000-000000000003',1798026825585);
INSERT INTO "deliveries" VALUES('00000000-0000-4000-8000-000000000004',1798026825592);
INSERT INTO "deliveries" VALUES('00000000-0000-4000-8000-000000000005',1798026825598);
INSERT INTO "deliveries" VALUES('00000000-0000-4000-8000-000000000006',1798026825612);
INSERT INTO "deliveries" VALUES('00000000-0000-4000-8000-000000000007',1798026825620);
INSERT INTO "deliveries" VALUES('00000000-0000-4000-8000-000000000008',1798026825626);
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
INSERT INTO "documents" VALUES(1,'rules',1,'- name: Documentation
  patterns: ["docs/**", "*.md"]
  approved_by: ["role:write"]
  mandatory_checks_name: [lint]

- name: Engine
  patterns: ["*"]
  approved_by: [carol]
  mandatory_checks_name: [lint, build, test]
','admin','dana',1798026825548);
INSERT INTO "documents" VALUES(1,'rules',2,'- name: Documentation
  patterns: ["docs/**", "*.md"]
  approved_by: ["role:write"]
  mandatory_checks_name: [lint]

- name: Engine
  patterns: ["*"]
  approved_by: [bob, carol]
  mandatory_checks_name: [lint, build, test]
','admin','dana',1798026825554);
INSERT INTO "documents" VALUES(1,'settings',1,'merge:
  method: push
ci:
  test_reports: ["junit-*"]
trunk:
  stable_branch: stable
  required: [build, test]
','admin','dana',1798026825556);
INSERT INTO "documents" VALUES(1,'settings',2,'merge:
  method: push
ci:
  test_reports: ["junit-*"]
trunk:
  stable_branch: stable
  required: [build, test]
queue:
  enabled: true
  checks: [test]
','admin','dana',1798198103001);
INSERT INTO "documents" VALUES(2,'rules',1,'- name: Core
  patterns: ["*"]
  approved_by: [bob, carol]
  mandatory_checks_name: [pull]
','admin','api',1798199633326);
INSERT INTO "documents" VALUES(2,'settings',1,'merge: {method: push}
labels:
  required: [["release notes:*"]]
','admin','api',1798199633352);
INSERT INTO "documents" VALUES(2,'settings',2,'merge: {method: push}
labels:
  required: [["release notes:*"]]
queue: {enabled: true, checks: [pull], parallel: 1}
','admin','api',1798199638293);
INSERT INTO "documents" VALUES(2,'settings',3,'merge: {method: push}
labels:
  required: [["release notes:*"]]
','admin','api',1798199643729);
CREATE TABLE head_arrivals (
  repo INTEGER NOT NULL REFERENCES repos,
  pull INTEGER NOT NULL,
  head TEXT NOT NULL,
  arrived_at INTEGER NOT NULL,
  own_rebase INTEGER NOT NULL,
  PRIMARY KEY (repo, pull, head)
) WITHOUT ROWID;
INSERT INTO "head_arrivals" VALUES(1,1,'daf2864c0e620a8684a689d2daf1dc5a033d84b6',1798119706000,0);
INSERT INTO "head_arrivals" VALUES(1,2,'57109ab65399bb1efb585e8ac44644d546c6d4db',1798128919000,0);
INSERT INTO "head_arrivals" VALUES(1,3,'31022ccbee48b22abd04d24966b93e3543906c5e',1798188828000,0);
INSERT INTO "head_arrivals" VALUES(1,4,'283e727f4db3e0f57379d6487c630c611ef192a2',1798197529000,0);
INSERT INTO "head_arrivals" VALUES(1,5,'6847d6c278036ea1d18b153089c5917112b8cf00',1798198086000,0);
INSERT INTO "head_arrivals" VALUES(1,6,'749429a44cde2dba6015f0680fe14d68f7e0b949',1798198103000,0);
INSERT INTO "head_arrivals" VALUES(1,7,'366a94e72ccd9e3e205e43200b78faa04cb68c5f',1798198103000,0);
INSERT INTO "head_arrivals" VALUES(2,1,'20cf4383c5776421bbdd9034fb9c3735410a279f',1798199633000,0);
INSERT INTO "head_arrivals" VALUES(2,2,'9bd24d03ae47f37a66a5dcd9d1075541fc5139c0',1798199634000,0);
INSERT INTO "head_arrivals" VALUES(2,3,'8cab16a265cd516dd979ad813c9d24e0a5ece632',1798199635000,0);
INSERT INTO "head_arrivals" VALUES(2,4,'83e0b107b3a197db8664712d51230c502dfd19bf',1798199636000,1);
INSERT INTO "head_arrivals" VALUES(2,4,'e2c2ba5380727707090fb82c48c47a8063997e59',1798199636000,0);
INSERT INTO "head_arrivals" VALUES(2,4,'ef35fbf6af8a2927a0534f09b7b2a96ba798f8dc',1798199637000,0);
INSERT INTO "head_arrivals" VALUES(2,5,'a7a97777fc4959b0744104e9004e5e7768b1dd43',1798199638000,0);
INSERT INTO "head_arrivals" VALUES(2,6,'e87ba97921a5442b80f262b8958bb284d63f87d1',1798199639000,0);
INSERT INTO "head_arrivals" VALUES(2,7,'02abc64fabb69355bf2b546dd9e97c7959271e64',1798199639000,0);
INSERT INTO "head_arrivals" VALUES(2,8,'e4283533d855a278c338e11b1bb91fb23e605f43',1798199639000,0);
INSERT INTO "head_arrivals" VALUES(2,9,'a8786ed42daef210adb06a09931a42324db60bf9',1798199640000,0);
INSERT INTO "head_arrivals" VALUES(2,10,'995044d7b39ba20f47c8fd4d913b97ecd926d094',1798199643000,0);
CREATE TABLE issue_listings (
  repo INTEGER PRIMARY KEY REFERENCES repos,
  next_at INTEGER NOT NULL
);
INSERT INTO "issue_listings" VALUES(1,1798199645573);
INSERT INTO "issue_listings" VALUES(2,1798199636828);
CREATE TABLE job_readings (
  repo INTEGER NOT NULL REFERENCES repos,
  head TEXT NOT NULL,
  check_run INTEGER NOT NULL,
  finished_at INTEGER NOT NULL,  -- an app can start a check run over under the same id
  asked_at INTEGER NOT NULL,     -- for the first time
  tried_at INTEGER NOT NULL DEFAULT 0,
  settled INTEGER NOT NULL DEFAULT 0,
  line TEXT NOT NULL DEFAULT '',
  signatures TEXT NOT NULL DEFAULT '[]',
  incomplete INTEGER NOT NULL DEFAULT 0,
  runner_lost INTEGER NOT NULL DEFAULT 0,
  log_missing INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (repo, head, check_run, finished_at)
);
INSERT INTO "job_readings" VALUES(1,'7254143de4b3204e72743fee3adfee47fa32120d',5000000082,1798131764000,1798131764262,0,1,'FAILED tests/test_brake.py::test_hard_stop - assert 0.0 > 0.25','["tests/test_brake.py::test_hard_stop"]',0,0,0);
INSERT INTO "job_readings" VALUES(1,'98796694a730ecdedb18eaf0fdcba31a5824a67f',5000000138,1798190953000,1798190953949,0,1,'FAILED tests/test_speed.py::test_solver - assert 212 < 180','["tests/test_speed.py::test_solver"]',0,0,0);
INSERT INTO "job_readings" VALUES(1,'283e727f4db3e0f57379d6487c630c611ef192a2',5000000153,1798198086000,1798198086422,0,1,'FAILED tests/test_bus.py::test_reconnect - TimeoutError: no answer in 5 s','["tests/test_bus.py::test_reconnect"]',0,0,0);
INSERT INTO "job_readings" VALUES(1,'283e727f4db3e0f57379d6487c630c611ef192a2',5000000154,1798198086000,1798198086426,0,1,'FAILED tests/test_brake.py::test_hard_stop - assert 0.0 > 0.25','["tests/test_brake.py::test_hard_stop"]',0,0,0);
INSERT INTO "job_readings" VALUES(1,'283e727f4db3e0f57379d6487c630c611ef192a2',5000000155,1798198086000,1798198086428,0,1,'FAILED tests/test_speed.py::test_solver - assert 212 < 180','["tests/test_speed.py::test_solver"]',0,0,0);
INSERT INTO "job_readings" VALUES(2,'f1f15675e07363c2f93a1f25866f9e106de1b22d',5000000253,1798199634000,1798199634726,0,1,'FAILED tests/test_gears.py::test_ratio - assert 3 == 4','["tests/test_gears.py::test_ratio"]',0,0,0);
INSERT INTO "job_readings" VALUES(2,'9bd24d03ae47f37a66a5dcd9d1075541fc5139c0',5000000258,1798199634000,1798199635047,0,1,'FAILED tests/test_gears.py::test_ratio - assert 3 == 4','["tests/test_gears.py::test_ratio","tests/test_gears.py::test_teeth"]',0,0,0);
INSERT INTO "job_readings" VALUES(2,'8cab16a265cd516dd979ad813c9d24e0a5ece632',5000000269,1798199635000,1798199635774,0,1,'FAILED tests/test_gears.py::test_ratio - assert 3 == 4','["tests/test_gears.py::test_ratio"]',0,0,0);
INSERT INTO "job_readings" VALUES(2,'730698e9579e38db7ce6206b14d4de5925e53472',5000000352,1798199641000,1798199641761,0,1,'FAILED tests/test_gears.py::test_ratio - assert 3 == 4','["tests/test_gears.py::test_ratio"]',0,0,0);
INSERT INTO "job_readings" VALUES(2,'8a06f959462275f973360aa2b69b9d6df0c02a7a',5000000363,1798199642000,1798199642592,0,1,'FAILED tests/test_gears.py::test_ratio - assert 3 == 4','["tests/test_gears.py::test_ratio"]',0,0,0);
CREATE TABLE label_subjects (
  repo INTEGER NOT NULL REFERENCES repos,
  number INTEGER NOT NULL,
  closed_at INTEGER NOT NULL DEFAULT 0,
  cc TEXT NOT NULL DEFAULT '[]',  -- the names that the bot put in the cc line
  settled_as TEXT NOT NULL DEFAULT '',  -- a digest of the PR when nothing was left to do
  reminded INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (repo, number)
) WITHOUT ROWID;
INSERT INTO "label_subjects" VALUES(1,1,1798121283036,'[]','',0);
INSERT INTO "label_subjects" VALUES(1,2,0,'[]','',0);
INSERT INTO "label_subjects" VALUES(1,3,1798190945660,'[]','',0);
INSERT INTO "label_subjects" VALUES(1,4,0,'[]','',0);
INSERT INTO "label_subjects" VALUES(1,5,0,'[]','',0);
INSERT INTO "label_subjects" VALUES(1,6,1798198419984,'[]','',0);
INSERT INTO "label_subjects" VALUES(1,7,0,'[]','',0);
INSERT INTO "label_subjects" VALUES(2,1,1798199634427,'[]','',0);
INSERT INTO "label_subjects" VALUES(2,2,0,'[]','',0);
INSERT INTO "label_subjects" VALUES(2,3,1798199636148,'[]','',0);
INSERT INTO "label_subjects" VALUES(2,4,1798199638174,'[]','',1);
INSERT INTO "label_subjects" VALUES(2,5,1798199641064,'[]','',0);
INSERT INTO "label_subjects" VALUES(2,6,1798199642412,'[]','',0);
INSERT INTO "label_subjects" VALUES(2,7,1798199642400,'[]','',0);
INSERT INTO "label_subjects" VALUES(2,8,0,'[]','',0);
INSERT INTO "label_subjects" VALUES(2,9,1798199643629,'[]','',0);
INSERT INTO "label_subjects" VALUES(2,10,0,'[]','',0);
CREATE TABLE labellings (
  repo INTEGER NOT NULL,
  number INTEGER NOT NULL,
  head TEXT NOT NULL,
  label TEXT NOT NULL COLLATE NOCASE,
  login TEXT NOT NULL COLLATE NOCASE,
  PRIMARY KEY (repo, number, head, label, login),
  FOREIGN KEY (repo, number) REFERENCES label_subjects ON DELETE CASCADE
) WITHOUT ROWID;
INSERT INTO "labellings" VALUES(1,1,'daf2864c0e620a8684a689d2daf1dc5a033d84b6','Merged','mergebot[bot]');
INSERT INTO "labellings" VALUES(1,2,'57109ab65399bb1efb585e8ac44644d546c6d4db','Merged','mergebot[bot]');
INSERT INTO "labellings" VALUES(1,2,'57109ab65399bb1efb585e8ac44644d546c6d4db','Reverted','mergebot[bot]');
INSERT INTO "labellings" VALUES(1,3,'31022ccbee48b22abd04d24966b93e3543906c5e','Merged','mergebot[bot]');
INSERT INTO "labellings" VALUES(1,6,'749429a44cde2dba6015f0680fe14d68f7e0b949','Merged','mergebot[bot]');
INSERT INTO "labellings" VALUES(2,1,'20cf4383c5776421bbdd9034fb9c3735410a279f','Merged','mergebot[bot]');
INSERT INTO "labellings" VALUES(2,1,'20cf4383c5776421bbdd9034fb9c3735410a279f','release notes: feature','mergebot[bot]');
INSERT INTO "labellings" VALUES(2,2,'9bd24d03ae47f37a66a5dcd9d1075541fc5139c0','release notes: fix','bob');
INSERT INTO "labellings" VALUES(2,3,'8cab16a265cd516dd979ad813c9d24e0a5ece632','Merged','mergebot[bot]');
INSERT INTO "labellings" VALUES(2,3,'8cab16a265cd516dd979ad813c9d24e0a5ece632','release notes: fix','bob');
INSERT INTO "labellings" VALUES(2,4,'e2c2ba5380727707090fb82c48c47a8063997e59','Merged','mergebot[bot]');
INSERT INTO "labellings" VALUES(2,4,'e2c2ba5380727707090fb82c48c47a8063997e59','Reverted','mergebot[bot]');
INSERT INTO "labellings" VALUES(2,4,'ef35fbf6af8a2927a0534f09b7b2a96ba798f8dc','Merged','mergebot[bot]');
INSERT INTO "labellings" VALUES(2,4,'ef35fbf6af8a2927a0534f09b7b2a96ba798f8dc','release notes: fix','mergebot[bot]');
INSERT INTO "labellings" VALUES(2,5,'a7a97777fc4959b0744104e9004e5e7768b1dd43','Merged','mergebot[bot]');
INSERT INTO "labellings" VALUES(2,5,'a7a97777fc4959b0744104e9004e5e7768b1dd43','release notes: feature','bob');
INSERT INTO "labellings" VALUES(2,6,'e87ba97921a5442b80f262b8958bb284d63f87d1','Merged','mergebot[bot]');
INSERT INTO "labellings" VALUES(2,6,'e87ba97921a5442b80f262b8958bb284d63f87d1','release notes: feature','bob');
INSERT INTO "labellings" VALUES(2,7,'02abc64fabb69355bf2b546dd9e97c7959271e64','Merged','mergebot[bot]');
INSERT INTO "labellings" VALUES(2,7,'02abc64fabb69355bf2b546dd9e97c7959271e64','release notes: feature','bob');
INSERT INTO "labellings" VALUES(2,8,'e4283533d855a278c338e11b1bb91fb23e605f43','release notes: feature','bob');
INSERT INTO "labellings" VALUES(2,9,'a8786ed42daef210adb06a09931a42324db60bf9','Merged','mergebot[bot]');
INSERT INTO "labellings" VALUES(2,9,'a8786ed42daef210adb06a09931a42324db60bf9','release notes: feature','bob');
CREATE TABLE labels_seen (
  repo INTEGER NOT NULL,
  number INTEGER NOT NULL,
  label TEXT NOT NULL COLLATE NOCASE,
  PRIMARY KEY (repo, number, label),
  FOREIGN KEY (repo, number) REFERENCES label_subjects ON DELETE CASCADE
) WITHOUT ROWID;
INSERT INTO "labels_seen" VALUES(1,1,'Merged');
INSERT INTO "labels_seen" VALUES(1,1,'merging');
INSERT INTO "labels_seen" VALUES(1,2,'Merged');
INSERT INTO "labels_seen" VALUES(1,2,'merging');
INSERT INTO "labels_seen" VALUES(1,2,'Reverted');
INSERT INTO "labels_seen" VALUES(1,3,'Merged');
INSERT INTO "labels_seen" VALUES(1,3,'merging');
INSERT INTO "labels_seen" VALUES(1,6,'Merged');
INSERT INTO "labels_seen" VALUES(1,6,'merging');
INSERT INTO "labels_seen" VALUES(2,1,'Merged');
INSERT INTO "labels_seen" VALUES(2,1,'merging');
INSERT INTO "labels_seen" VALUES(2,1,'release notes: feature');
INSERT INTO "labels_seen" VALUES(2,2,'release notes: fix');
INSERT INTO "labels_seen" VALUES(2,3,'Merged');
INSERT INTO "labels_seen" VALUES(2,3,'merging');
INSERT INTO "labels_seen" VALUES(2,3,'release notes: fix');
INSERT INTO "labels_seen" VALUES(2,4,'Merged');
INSERT INTO "labels_seen" VALUES(2,4,'merging');
INSERT INTO "labels_seen" VALUES(2,4,'release notes: fix');
INSERT INTO "labels_seen" VALUES(2,4,'Reverted');
INSERT INTO "labels_seen" VALUES(2,5,'Merged');
INSERT INTO "labels_seen" VALUES(2,5,'merging');
INSERT INTO "labels_seen" VALUES(2,5,'release notes: feature');
INSERT INTO "labels_seen" VALUES(2,6,'Merged');
INSERT INTO "labels_seen" VALUES(2,6,'merging');
INSERT INTO "labels_seen" VALUES(2,6,'release notes: feature');
INSERT INTO "labels_seen" VALUES(2,7,'Merged');
INSERT INTO "labels_seen" VALUES(2,7,'merging');
INSERT INTO "labels_seen" VALUES(2,7,'release notes: feature');
INSERT INTO "labels_seen" VALUES(2,8,'release notes: feature');
INSERT INTO "labels_seen" VALUES(2,9,'Merged');
INSERT INTO "labels_seen" VALUES(2,9,'merging');
INSERT INTO "labels_seen" VALUES(2,9,'release notes: feature');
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
INSERT INTO "landings" VALUES(1,1,1,'daf2864c0e620a8684a689d2daf1dc5a033d84b6','main','alice',1,0,'main','push','a88201c6891f79e3795428f05db48c6c5336d85b','39e3d255df2836993047c2c08062cedb732e3251',1798121283020,1,'',0);
INSERT INTO "landings" VALUES(2,1,2,'57109ab65399bb1efb585e8ac44644d546c6d4db','main','bob',2,0,'main','push','39e3d255df2836993047c2c08062cedb732e3251','7254143de4b3204e72743fee3adfee47fa32120d',1798131756080,1,'75d8cb35faf673acd2dae20f4a0fd48f40d767bc',1798134780501);
INSERT INTO "landings" VALUES(3,1,3,'31022ccbee48b22abd04d24966b93e3543906c5e','main','erin',3,0,'main','push','75d8cb35faf673acd2dae20f4a0fd48f40d767bc','98796694a730ecdedb18eaf0fdcba31a5824a67f',1798190945653,1,'',0);
INSERT INTO "landings" VALUES(4,1,6,'749429a44cde2dba6015f0680fe14d68f7e0b949','main','grace',6,0,'main','push','98796694a730ecdedb18eaf0fdcba31a5824a67f','49ae541b27e9560db2a71723740f52939b39440d',1798198419966,1,'',0);
INSERT INTO "landings" VALUES(5,2,1,'20cf4383c5776421bbdd9034fb9c3735410a279f','main','alice',1,0,'main','push','30b84e099c64f7e24c21c5f6b582eeba2a77df68','7a3d606ac3b63789c896e50d88b30e22ff42e615',1798199634420,1,'',0);
INSERT INTO "landings" VALUES(6,2,3,'8cab16a265cd516dd979ad813c9d24e0a5ece632','main','alice',3,0,'main','push','f1f15675e07363c2f93a1f25866f9e106de1b22d','8cbbcdad1fccb869782c7e9b06998bb186d77fb5',1798199636143,1,'',0);
INSERT INTO "landings" VALUES(7,2,4,'e2c2ba5380727707090fb82c48c47a8063997e59','main','bob',4,0,'main','push','8cbbcdad1fccb869782c7e9b06998bb186d77fb5','00e6922cc0140725ac8e69b96a0e9d69481ed00d',1798199636762,1,'956be7dc734ae616b28fcbd6e601488c518262b4',1798199637037);
INSERT INTO "landings" VALUES(8,2,4,'ef35fbf6af8a2927a0534f09b7b2a96ba798f8dc','main','bob',4,0,'main','push','956be7dc734ae616b28fcbd6e601488c518262b4','861691a5c239a9e7ee89d48e10598df02e41d2a2',1798199638188,1,'',0);
INSERT INTO "landings" VALUES(9,2,5,'a7a97777fc4959b0744104e9004e5e7768b1dd43','main','alice',5,0,'main','push','861691a5c239a9e7ee89d48e10598df02e41d2a2','d51078cbcf86c05924bbf2ae1a99b6b76cd8451d',1798199641054,1,'',0);
INSERT INTO "landings" VALUES(10,2,6,'e87ba97921a5442b80f262b8958bb284d63f87d1','main','alice',6,0,'main','push','d51078cbcf86c05924bbf2ae1a99b6b76cd8451d','64c41b57606344672d650c7f3bd36541212c09c9',1798199642408,1,'',0);
INSERT INTO "landings" VALUES(11,2,7,'02abc64fabb69355bf2b546dd9e97c7959271e64','main','alice',7,0,'main','push','d51078cbcf86c05924bbf2ae1a99b6b76cd8451d','8ee2e7d39c8add8a8ff654b2c0c2474472e136b0',1798199642408,1,'',0);
INSERT INTO "landings" VALUES(12,2,9,'a8786ed42daef210adb06a09931a42324db60bf9','main','alice',9,0,'main','push','8ee2e7d39c8add8a8ff654b2c0c2474472e136b0','890381058f77ec55fa32511db85fb6f1fa3d9d95',1798199643646,1,'',0);
CREATE TABLE merge_base_looks (
  repo INTEGER NOT NULL REFERENCES repos,
  sha TEXT NOT NULL,
  looked_at INTEGER NOT NULL,
  finished INTEGER NOT NULL,
  PRIMARY KEY (repo, sha)
) WITHOUT ROWID;
INSERT INTO "merge_base_looks" VALUES(1,'98796694a730ecdedb18eaf0fdcba31a5824a67f',1798198086461,1);
INSERT INTO "merge_base_looks" VALUES(2,'30b84e099c64f7e24c21c5f6b582eeba2a77df68',1798199634426,0);
INSERT INTO "merge_base_looks" VALUES(2,'861691a5c239a9e7ee89d48e10598df02e41d2a2',1798199638664,0);
INSERT INTO "merge_base_looks" VALUES(2,'956be7dc734ae616b28fcbd6e601488c518262b4',1798199638185,0);
INSERT INTO "merge_base_looks" VALUES(2,'f1f15675e07363c2f93a1f25866f9e106de1b22d',1798199635053,1);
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
INSERT INTO "merge_members" VALUES(1,1,0,1,'daf2864c0e620a8684a689d2daf1dc5a033d84b6','main');
INSERT INTO "merge_members" VALUES(1,2,0,2,'57109ab65399bb1efb585e8ac44644d546c6d4db','main');
INSERT INTO "merge_members" VALUES(1,3,0,3,'31022ccbee48b22abd04d24966b93e3543906c5e','main');
INSERT INTO "merge_members" VALUES(1,4,0,4,'283e727f4db3e0f57379d6487c630c611ef192a2','main');
INSERT INTO "merge_members" VALUES(1,5,0,5,'6847d6c278036ea1d18b153089c5917112b8cf00','main');
INSERT INTO "merge_members" VALUES(1,6,0,6,'749429a44cde2dba6015f0680fe14d68f7e0b949','main');
INSERT INTO "merge_members" VALUES(1,7,0,7,'366a94e72ccd9e3e205e43200b78faa04cb68c5f','main');
INSERT INTO "merge_members" VALUES(2,1,0,1,'20cf4383c5776421bbdd9034fb9c3735410a279f','main');
INSERT INTO "merge_members" VALUES(2,2,0,2,'9bd24d03ae47f37a66a5dcd9d1075541fc5139c0','main');
INSERT INTO "merge_members" VALUES(2,3,0,3,'8cab16a265cd516dd979ad813c9d24e0a5ece632','main');
INSERT INTO "merge_members" VALUES(2,4,0,4,'ef35fbf6af8a2927a0534f09b7b2a96ba798f8dc','main');
INSERT INTO "merge_members" VALUES(2,5,0,5,'a7a97777fc4959b0744104e9004e5e7768b1dd43','main');
INSERT INTO "merge_members" VALUES(2,6,0,6,'e87ba97921a5442b80f262b8958bb284d63f87d1','main');
INSERT INTO "merge_members" VALUES(2,7,0,7,'02abc64fabb69355bf2b546dd9e97c7959271e64','main');
INSERT INTO "merge_members" VALUES(2,8,0,8,'e4283533d855a278c338e11b1bb91fb23e605f43','main');
INSERT INTO "merge_members" VALUES(2,9,0,9,'a8786ed42daef210adb06a09931a42324db60bf9','main');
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
  rechecked_at INTEGER NOT NULL DEFAULT 0, queued INTEGER NOT NULL DEFAULT 0, queued_at INTEGER NOT NULL DEFAULT 0, time_in_queue INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (repo, pull)
) WITHOUT ROWID;
INSERT INTO "merges" VALUES(1,1,1,'merged',0,'main','alice','plain','[]',1,'',1798119714749,1,'','[]','[]','39e3d255df2836993047c2c08062cedb732e3251',1798119714749,0,0,0);
INSERT INTO "merges" VALUES(1,2,1,'reverted',0,'main','bob','plain','[]',1,'',1798128927884,1,'','[]','[]','7254143de4b3204e72743fee3adfee47fa32120d',1798128927884,0,0,0);
INSERT INTO "merges" VALUES(1,3,1,'merged',0,'main','erin','plain','[]',1,'',1798188837394,1,'','[]','[]','98796694a730ecdedb18eaf0fdcba31a5824a67f',1798188837394,0,0,0);
INSERT INTO "merges" VALUES(1,4,1,'failed',0,'main','farid','plain','[]',1,'',1798197538248,1,'','[]','[]','',1798197538248,0,0,0);
INSERT INTO "merges" VALUES(1,5,1,'waiting',1,'main','carol','plain','[]',1,'',1798198094979,1,'','[]','[]','',1798199633426,0,0,0);
INSERT INTO "merges" VALUES(1,6,1,'merged',0,'main','grace','plain','[]',1,'',1798198411464,1,'','[]','[]','49ae541b27e9560db2a71723740f52939b39440d',1798198411464,1,1798198419530,0);
INSERT INTO "merges" VALUES(1,7,1,'queued',1,'main','alice','plain','[]',1,'',1798198736520,1,'','[]','[]','',1798199633426,1,1798198744624,0);
INSERT INTO "merges" VALUES(2,1,2,'merged',0,'main','alice','plain','[]',0,'',1798199634189,1,'','[]','[]','7a3d606ac3b63789c896e50d88b30e22ff42e615',1798199634189,0,0,0);
INSERT INTO "merges" VALUES(2,2,1,'failed',0,'main','alice','plain','[]',0,'',1798199635166,0,'','[]','[]','',1798199635166,0,0,0);
INSERT INTO "merges" VALUES(2,3,1,'merged',0,'main','alice','plain','[]',0,'',1798199635951,0,'','[]','["pull / test"]','8cbbcdad1fccb869782c7e9b06998bb186d77fb5',1798199635951,0,0,0);
INSERT INTO "merges" VALUES(2,4,2,'merged',0,'main','bob','plain','[]',1,'',1798199637877,1,'','[]','[]','861691a5c239a9e7ee89d48e10598df02e41d2a2',1798199637877,0,0,0);
INSERT INTO "merges" VALUES(2,5,1,'merged',0,'main','alice','plain','[]',0,'',1798199638842,1,'','[]','[]','d51078cbcf86c05924bbf2ae1a99b6b76cd8451d',1798199638842,1,1798199638895,0);
INSERT INTO "merges" VALUES(2,6,1,'merged',0,'main','alice','plain','[]',0,'',1798199639497,1,'','[]','[]','64c41b57606344672d650c7f3bd36541212c09c9',1798199639497,1,1798199639531,0);
INSERT INTO "merges" VALUES(2,7,1,'merged',0,'main','alice','plain','[]',0,'',1798199639821,1,'','[]','[]','8ee2e7d39c8add8a8ff654b2c0c2474472e136b0',1798199639821,1,1798199639842,0);
INSERT INTO "merges" VALUES(2,8,1,'failed',0,'main','alice','plain','[]',0,'',1798199640205,1,'','[]','[]','',1798199640205,1,1798199640242,0);
INSERT INTO "merges" VALUES(2,9,1,'merged',0,'main','alice','plain','[]',0,'',1798199640658,1,'','[]','[]','890381058f77ec55fa32511db85fb6f1fa3d9d95',1798199640658,1,1798199640690,0);
CREATE TABLE outsider_replies (
  login TEXT NOT NULL COLLATE NOCASE,
  time INTEGER NOT NULL
);
INSERT INTO "outsider_replies" VALUES('alice',1798199634123);
INSERT INTO "outsider_replies" VALUES('alice',1798199634189);
INSERT INTO "outsider_replies" VALUES('alice',1798199635166);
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
CREATE TABLE published_checks (
  repo INTEGER NOT NULL REFERENCES repos,
  pull INTEGER NOT NULL,
  time INTEGER NOT NULL,
  head TEXT NOT NULL,
  outcome TEXT NOT NULL,
  accepted INTEGER NOT NULL,
  summary TEXT NOT NULL,
  PRIMARY KEY (repo, pull)
);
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
  revision INTEGER NOT NULL DEFAULT 0, title TEXT NOT NULL DEFAULT '',  -- rises when something changes that bears on its verdict, checks aside
  PRIMARY KEY (repo, number)
) WITHOUT ROWID;
INSERT INTO "pulls" VALUES(1,1,'alice',0,'daf2864c0e620a8684a689d2daf1dc5a033d84b6',1798119706000,'main','a88201c6891f79e3795428f05db48c6c5336d85b',1798121283000,6,'Simplify the pitch controller');
INSERT INTO "pulls" VALUES(1,2,'bob',1,'57109ab65399bb1efb585e8ac44644d546c6d4db',1798128919000,'main','39e3d255df2836993047c2c08062cedb732e3251',1798134780000,10,'Speed up the yaw drive');
INSERT INTO "pulls" VALUES(1,3,'erin',0,'31022ccbee48b22abd04d24966b93e3543906c5e',1798188828000,'main','75d8cb35faf673acd2dae20f4a0fd48f40d767bc',1798190945000,6,'Fix an overflow in the wind model');
INSERT INTO "pulls" VALUES(1,4,'farid',1,'283e727f4db3e0f57379d6487c630c611ef192a2',1798197529000,'main','98796694a730ecdedb18eaf0fdcba31a5824a67f',1798198086000,3,'Add metrics to the brake logic');
INSERT INTO "pulls" VALUES(1,5,'carol',1,'6847d6c278036ea1d18b153089c5917112b8cf00',1798198086000,'main','98796694a730ecdedb18eaf0fdcba31a5824a67f',1798198094000,3,'Validate input to the sensor bus');
INSERT INTO "pulls" VALUES(1,6,'grace',0,'749429a44cde2dba6015f0680fe14d68f7e0b949',1798198103000,'main','98796694a730ecdedb18eaf0fdcba31a5824a67f',1798198420000,6,'Simplify the log writer');
INSERT INTO "pulls" VALUES(1,7,'alice',1,'366a94e72ccd9e3e205e43200b78faa04cb68c5f',1798198103000,'main','98796694a730ecdedb18eaf0fdcba31a5824a67f',1798198736000,3,'Speed up the power curve');
INSERT INTO "pulls" VALUES(2,1,'alice',0,'20cf4383c5776421bbdd9034fb9c3735410a279f',1798199633000,'main','30b84e099c64f7e24c21c5f6b582eeba2a77df68',1798199634000,7,'Add a gear ratio calculator');
INSERT INTO "pulls" VALUES(2,2,'alice',1,'9bd24d03ae47f37a66a5dcd9d1075541fc5139c0',1798199634000,'main','f1f15675e07363c2f93a1f25866f9e106de1b22d',1798199635000,4,'Count teeth from zero');
INSERT INTO "pulls" VALUES(2,3,'alice',0,'8cab16a265cd516dd979ad813c9d24e0a5ece632',1798199635000,'main','f1f15675e07363c2f93a1f25866f9e106de1b22d',1798199636000,7,'Spell sprocket correctly');
INSERT INTO "pulls" VALUES(2,4,'bob',0,'ef35fbf6af8a2927a0534f09b7b2a96ba798f8dc',1798199637000,'main','956be7dc734ae616b28fcbd6e601488c518262b4',1798199638000,20,'Stop the nightly build from filling its disk');
INSERT INTO "pulls" VALUES(2,5,'alice',0,'a7a97777fc4959b0744104e9004e5e7768b1dd43',1798199638000,'main','861691a5c239a9e7ee89d48e10598df02e41d2a2',1798199641000,7,'Add springs');
INSERT INTO "pulls" VALUES(2,6,'alice',0,'e87ba97921a5442b80f262b8958bb284d63f87d1',1798199639000,'main','861691a5c239a9e7ee89d48e10598df02e41d2a2',1798199642000,7,'Add levers');
INSERT INTO "pulls" VALUES(2,7,'alice',0,'02abc64fabb69355bf2b546dd9e97c7959271e64',1798199639000,'main','861691a5c239a9e7ee89d48e10598df02e41d2a2',1798199642000,7,'Add pulleys');
INSERT INTO "pulls" VALUES(2,8,'alice',1,'e4283533d855a278c338e11b1bb91fb23e605f43',1798199639000,'main','861691a5c239a9e7ee89d48e10598df02e41d2a2',1798199642000,4,'Round gear ratios');
INSERT INTO "pulls" VALUES(2,9,'alice',0,'a8786ed42daef210adb06a09931a42324db60bf9',1798199640000,'main','861691a5c239a9e7ee89d48e10598df02e41d2a2',1798199643000,7,'Add wedges');
INSERT INTO "pulls" VALUES(2,10,'alice',1,'995044d7b39ba20f47c8fd4d913b97ecd926d094',1798199643000,'main','890381058f77ec55fa32511db85fb6f1fa3d9d95',1798199643000,1,'Paint the widgets blue');
CREATE TABLE queue_candidates (
  repo INTEGER NOT NULL REFERENCES repos,
  commit_id TEXT NOT NULL,
  branch TEXT NOT NULL,
  ci_branch TEXT NOT NULL,
  tested TEXT NOT NULL,
  pushed INTEGER NOT NULL,
  started_at INTEGER NOT NULL,
  result TEXT NOT NULL,
  failure TEXT NOT NULL,
  rerun_checks TEXT NOT NULL,
  dropped INTEGER NOT NULL DEFAULT 0,
  dropped_at INTEGER NOT NULL DEFAULT 0,
  sweeps_owed INTEGER NOT NULL DEFAULT 0,  -- reasons to cancel its CI and delete its branch that are not yet acted on
  PRIMARY KEY (repo, commit_id)
) WITHOUT ROWID;
INSERT INTO "queue_candidates" VALUES(1,'49ae541b27e9560db2a71723740f52939b39440d','main','','749429a44cde2dba6015f0680fe14d68f7e0b949',1,1798198419772,'passed','','[]',1,1798198419971,0);
INSERT INTO "queue_candidates" VALUES(1,'5e192bba3b4641e75239cbe65356d8332f043035','main','mergebot/queue/main/pr-7-5e192bba3b46','5e192bba3b4641e75239cbe65356d8332f043035',1,1798198744962,'running','','[]',0,0,0);
INSERT INTO "queue_candidates" VALUES(2,'730698e9579e38db7ce6206b14d4de5925e53472','main','mergebot/queue/main/pr-9-730698e9579e','730698e9579e38db7ce6206b14d4de5925e53472',1,1798199641708,'failed','These checks failed:

- [`pull / test`](http://127.0.0.1:37755/acme/widgets/actions/runs/5000000350/job/5000000352): `FAILED tests/test_gears.py::test_ratio - assert 3 == 4`','[]',1,1798199642645,0);
INSERT INTO "queue_candidates" VALUES(2,'890381058f77ec55fa32511db85fb6f1fa3d9d95','main','mergebot/queue/main/pr-9-890381058f77','890381058f77ec55fa32511db85fb6f1fa3d9d95',1,1798199643037,'passed','','[]',1,1798199643657,0);
INSERT INTO "queue_candidates" VALUES(2,'8a06f959462275f973360aa2b69b9d6df0c02a7a','main','mergebot/queue/main/pr-8-8a06f9594622','8a06f959462275f973360aa2b69b9d6df0c02a7a',1,1798199642544,'failed','These checks failed:

- [`pull / test`](http://127.0.0.1:37755/acme/widgets/actions/runs/5000000361/job/5000000363): `FAILED tests/test_gears.py::test_ratio - assert 3 == 4`','[]',1,1798199642645,0);
INSERT INTO "queue_candidates" VALUES(2,'8ee2e7d39c8add8a8ff654b2c0c2474472e136b0','main','mergebot/queue/main/pr-7-8ee2e7d39c8a','8ee2e7d39c8add8a8ff654b2c0c2474472e136b0',1,1798199641976,'passed','','[]',1,1798199642410,0);
INSERT INTO "queue_candidates" VALUES(2,'d51078cbcf86c05924bbf2ae1a99b6b76cd8451d','main','mergebot/queue/main/pr-5-d51078cbcf86','d51078cbcf86c05924bbf2ae1a99b6b76cd8451d',1,1798199639193,'passed','','[]',1,1798199641058,0);
CREATE TABLE queue_entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repo INTEGER NOT NULL REFERENCES repos,
  branch TEXT NOT NULL,
  pull INTEGER NOT NULL,
  serial INTEGER NOT NULL,
  joined_at INTEGER NOT NULL,
  pulls TEXT NOT NULL,
  parent TEXT NOT NULL DEFAULT '',
  commits TEXT NOT NULL DEFAULT '[]',
  tested_head TEXT NOT NULL DEFAULT '',
  held_at TEXT NOT NULL DEFAULT '',
  held TEXT NOT NULL DEFAULT '',
  position INTEGER NOT NULL DEFAULT 0,
  size INTEGER NOT NULL DEFAULT 0,
  expected_at INTEGER NOT NULL DEFAULT 0,  -- 0 if there is no estimate
  told INTEGER NOT NULL DEFAULT 0,
  told_expected_at INTEGER NOT NULL DEFAULT 0,
  UNIQUE (repo, pull)
);
INSERT INTO "queue_entries" VALUES(2,1,'main',7,1,1798198744624,'["7"]','49ae541b27e9560db2a71723740f52939b39440d','["5e192bba3b4641e75239cbe65356d8332f043035"]','','','',1,1,1798199640000,1,1798198860000);
CREATE TABLE queues (
  repo INTEGER NOT NULL REFERENCES repos,
  branch TEXT NOT NULL,
  tip TEXT NOT NULL,
  failures_per_million INTEGER NOT NULL,
  run_time INTEGER NOT NULL,
  PRIMARY KEY (repo, branch)
) WITHOUT ROWID;
INSERT INTO "queues" VALUES(1,'main','49ae541b27e9560db2a71723740f52939b39440d',49800,60000);
INSERT INTO "queues" VALUES(2,'main','890381058f77ec55fa32511db85fb6f1fa3d9d95',52992,25547);
CREATE TABLE rebase_moves (
  task INTEGER NOT NULL REFERENCES rebases ON DELETE CASCADE,
  position INTEGER NOT NULL,
  pull INTEGER NOT NULL,  -- whose head the branch is; 0 for ghstack's other branches
  branch TEXT NOT NULL,
  former_tip TEXT NOT NULL,
  tip TEXT NOT NULL,
  PRIMARY KEY (task, position)
) WITHOUT ROWID;
INSERT INTO "rebase_moves" VALUES(605,0,4,'change-4','e2c2ba5380727707090fb82c48c47a8063997e59','83e0b107b3a197db8664712d51230c502dfd19bf');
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
INSERT INTO "rebases" VALUES(605,2,'main','956be7dc734ae616b28fcbd6e601488c518262b4','',1,0,0,'[]',1798199637267,1798199637415);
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
INSERT INTO "remarks" VALUES(1,1,1,5000000019,1,'bob','','http://127.0.0.1:37755/acme/turbine/pull/1#pullrequestreview-5000000019','daf2864c0e620a8684a689d2daf1dc5a033d84b6',1798119706000,0);
INSERT INTO "remarks" VALUES(2,1,0,5000000034,1,'alice','@mergebot merge','http://127.0.0.1:37755/acme/turbine/pull/1#issuecomment-5000000034','',1798119714000,0);
INSERT INTO "remarks" VALUES(3,1,0,5000000035,1,'mergebot[bot]','### Merge started

Commit daf2864 will land on `main` when this is settled:

- Waiting for 1 check: `pull / benchmark`.

A push to this PR ends the merge, and so does `@mergebot cancel`.

<!-- mergebot:key=1798119714749-35 -->','http://127.0.0.1:37755/acme/turbine/pull/1#issuecomment-5000000035','',1798119714000,0);
INSERT INTO "remarks" VALUES(4,1,0,5000000037,1,'mergebot[bot]','','http://127.0.0.1:37755/acme/turbine/pull/1#issuecomment-5000000037','',1798121283000,0);
INSERT INTO "remarks" VALUES(5,1,1,5000000053,2,'carol','','http://127.0.0.1:37755/acme/turbine/pull/2#pullrequestreview-5000000053','57109ab65399bb1efb585e8ac44644d546c6d4db',1798128919000,0);
INSERT INTO "remarks" VALUES(6,1,0,5000000067,2,'bob','@mergebot merge','http://127.0.0.1:37755/acme/turbine/pull/2#issuecomment-5000000067','',1798128927000,0);
INSERT INTO "remarks" VALUES(7,1,0,5000000069,2,'mergebot[bot]','### Merge started

Commit 57109ab will land on `main` when this is settled:

- Waiting for 1 check: `pull / benchmark`.

A push to this PR ends the merge, and so does `@mergebot cancel`.

<!-- mergebot:key=1798128927884-95 -->','http://127.0.0.1:37755/acme/turbine/pull/2#issuecomment-5000000069','',1798128927000,0);
INSERT INTO "remarks" VALUES(8,1,0,5000000071,2,'mergebot[bot]','','http://127.0.0.1:37755/acme/turbine/pull/2#issuecomment-5000000071','',1798131756000,0);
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
INSERT INTO "repos" VALUES(1,5000000001,'acme/turbine',3988347,'main',0,1798026825000,1798198745000,0,5);
INSERT INTO "repos" VALUES(2,5000000233,'acme/widgets',3988347,'main',0,1798199633000,1798199633000,0,5);
CREATE TABLE reruns (
  repo INTEGER NOT NULL REFERENCES repos,
  head TEXT NOT NULL,
  run INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  lost_jobs TEXT NOT NULL,  -- empty if a person asked
  state INTEGER NOT NULL,   -- 0 wanted, 1 started, 2 refused
  time INTEGER NOT NULL,
  PRIMARY KEY (repo, head, run, attempt)
) WITHOUT ROWID;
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
INSERT INTO "reverts" VALUES(1,1,2,141,2,'bob','it breaks the brake test on Windows','nosignal','http://127.0.0.1:37755/acme/turbine/pull/2#issuecomment-5000000088','main','7254143de4b3204e72743fee3adfee47fa32120d','75d8cb35faf673acd2dae20f4a0fd48f40d767bc',0,1798134780348,1);
INSERT INTO "reverts" VALUES(2,2,7,588,4,'carol','it also deletes the build cache','ignoredsignal','http://127.0.0.1:37755/acme/widgets/pull/4#issuecomment-5000000288','main','00e6922cc0140725ac8e69b96a0e9d69481ed00d','956be7dc734ae616b28fcbd6e601488c518262b4',0,1798199636889,1);
CREATE TABLE review_bases (
  repo INTEGER NOT NULL REFERENCES repos,
  review INTEGER NOT NULL,
  base_sha TEXT NOT NULL,
  PRIMARY KEY (repo, review)
) WITHOUT ROWID;
INSERT INTO "review_bases" VALUES(1,5000000019,'a88201c6891f79e3795428f05db48c6c5336d85b');
INSERT INTO "review_bases" VALUES(1,5000000053,'39e3d255df2836993047c2c08062cedb732e3251');
INSERT INTO "review_bases" VALUES(1,5000000108,'75d8cb35faf673acd2dae20f4a0fd48f40d767bc');
INSERT INTO "review_bases" VALUES(1,5000000143,'98796694a730ecdedb18eaf0fdcba31a5824a67f');
INSERT INTO "review_bases" VALUES(1,5000000161,'98796694a730ecdedb18eaf0fdcba31a5824a67f');
INSERT INTO "review_bases" VALUES(1,5000000184,'98796694a730ecdedb18eaf0fdcba31a5824a67f');
INSERT INTO "review_bases" VALUES(1,5000000186,'98796694a730ecdedb18eaf0fdcba31a5824a67f');
INSERT INTO "review_bases" VALUES(2,5000000242,'30b84e099c64f7e24c21c5f6b582eeba2a77df68');
INSERT INTO "review_bases" VALUES(2,5000000259,'f1f15675e07363c2f93a1f25866f9e106de1b22d');
INSERT INTO "review_bases" VALUES(2,5000000270,'f1f15675e07363c2f93a1f25866f9e106de1b22d');
INSERT INTO "review_bases" VALUES(2,5000000281,'8cbbcdad1fccb869782c7e9b06998bb186d77fb5');
INSERT INTO "review_bases" VALUES(2,5000000299,'956be7dc734ae616b28fcbd6e601488c518262b4');
INSERT INTO "review_bases" VALUES(2,5000000309,'861691a5c239a9e7ee89d48e10598df02e41d2a2');
INSERT INTO "review_bases" VALUES(2,5000000318,'861691a5c239a9e7ee89d48e10598df02e41d2a2');
INSERT INTO "review_bases" VALUES(2,5000000326,'861691a5c239a9e7ee89d48e10598df02e41d2a2');
INSERT INTO "review_bases" VALUES(2,5000000334,'861691a5c239a9e7ee89d48e10598df02e41d2a2');
INSERT INTO "review_bases" VALUES(2,5000000342,'861691a5c239a9e7ee89d48e10598df02e41d2a2');
CREATE TABLE run_artifacts (
  repo INTEGER NOT NULL REFERENCES repos,
  run INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  artifacts TEXT NOT NULL,
  read_at INTEGER NOT NULL,
  PRIMARY KEY (repo, run, attempt)
);
INSERT INTO "run_artifacts" VALUES(1,5000000003,1,'["5000000015","junit-linux","222",""]',1798026825797);
INSERT INTO "run_artifacts" VALUES(1,5000000038,1,'["5000000050","junit-linux","222",""]',1798121291191);
INSERT INTO "run_artifacts" VALUES(1,5000000072,1,'["5000000084","junit-linux","222",""]',1798131764224);
INSERT INTO "run_artifacts" VALUES(1,5000000054,1,'["5000000066","junit-linux","222",""]',1798134784632);
INSERT INTO "run_artifacts" VALUES(1,5000000093,1,'["5000000105","junit-linux","222",""]',1798134788721);
INSERT INTO "run_artifacts" VALUES(1,5000000127,1,'["5000000139","junit-linux","222",""]',1798190953784);
INSERT INTO "run_artifacts" VALUES(1,5000000144,1,'["5000000156","junit-linux","222",""]',1798198086567);
INSERT INTO "run_artifacts" VALUES(1,5000000204,1,'["5000000216","junit-linux","222",""]',1798198745074);
CREATE TABLE sessions (
  digest TEXT PRIMARY KEY,  -- of the cookie, which cannot be made from it
  login TEXT NOT NULL,      -- empty for the admin token
  expires_at INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE stable_branches (
  repo INTEGER PRIMARY KEY REFERENCES repos,
  name TEXT NOT NULL,
  sha TEXT NOT NULL,
  refusal TEXT NOT NULL
);
INSERT INTO "stable_branches" VALUES(1,'stable','98796694a730ecdedb18eaf0fdcba31a5824a67f','');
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
INSERT INTO "tasks" VALUES(27,1,'upkeep:0','prune_inbox',0,'{}',0,1798119706333,1798206106333,1,0,0,'','');
INSERT INTO "tasks" VALUES(343,1,'pull:5','advance',5,'{}',0,1798198403125,1798201694979,3,0,0,'','');
INSERT INTO "tasks" VALUES(418,2,'catch_up:0','catch_up',0,'{}',0,1798199633418,1798199693418,0,0,0,'','');
INSERT INTO "tasks" VALUES(433,1,'trunk_upkeep:0','trunk_upkeep',0,'{}',0,1798199633426,1798203233426,0,0,0,'','');
INSERT INTO "tasks" VALUES(434,1,'catch_up:0','catch_up',0,'{}',0,1798199633426,1798199693426,0,0,0,'','');
INSERT INTO "tasks" VALUES(435,1,'branch:main','queue',0,'{"branch":"main"}',0,1798199633450,1798213144962,0,0,0,'','');
INSERT INTO "tasks" VALUES(872,2,'ci_report:2','report_ci',2,'{}',0,1798199644129,1798199695081,0,0,0,'','');
CREATE TABLE test_artifacts (
  repo INTEGER NOT NULL REFERENCES repos,
  id INTEGER NOT NULL,
  problem TEXT NOT NULL,  -- why it could not be read; empty if it was
  results TEXT NOT NULL,  -- see pack_results()
  read_at INTEGER NOT NULL,
  PRIMARY KEY (repo, id)
);
INSERT INTO "test_artifacts" VALUES(1,5000000015,'','1sps',1798026825804);
INSERT INTO "test_artifacts" VALUES(1,5000000050,'','1sps',1798121291197);
INSERT INTO "test_artifacts" VALUES(1,5000000084,'','1sps',1798131764228);
INSERT INTO "test_artifacts" VALUES(1,5000000066,'','1sps',1798134784639);
INSERT INTO "test_artifacts" VALUES(1,5000000105,'','1sps',1798134788726);
INSERT INTO "test_artifacts" VALUES(1,5000000139,'','1sps',1798190953792);
INSERT INTO "test_artifacts" VALUES(1,5000000156,'','1sps',1798198086570);
INSERT INTO "test_artifacts" VALUES(1,5000000216,'','1sps',1798198745079);
CREATE TABLE tests (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repo INTEGER NOT NULL REFERENCES repos,
  name TEXT NOT NULL,
  used_at INTEGER NOT NULL,  -- by any report, to within a day
  trunk_workflow TEXT NOT NULL DEFAULT '',  -- the file of the one that last listed it on the default branch
  trunk_listed_at INTEGER NOT NULL DEFAULT 0,
  trunk_ran_at INTEGER NOT NULL DEFAULT 0,
  UNIQUE (repo, name)
);
INSERT INTO "tests" VALUES(1,1,'grid.test_leap_second',1798121291194,'.github/workflows/pull.yml',1798190953000,0);
INSERT INTO "tests" VALUES(2,1,'rotor.test_balance',1798121291194,'.github/workflows/pull.yml',1798190953000,1798190953000);
INSERT INTO "tests" VALUES(3,1,'rotor.test_ice_build_up',1798121291194,'.github/workflows/pull.yml',1798190953000,0);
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
INSERT INTO "trunk_commits" VALUES(1,1,'a88201c6891f79e3795428f05db48c6c5336d85b','Start the project',1798026825884,0,0,0,'success',0,1798026825887,0);
INSERT INTO "trunk_commits" VALUES(1,2,'39e3d255df2836993047c2c08062cedb732e3251','Simplify the pitch controller (#1)',1798121283132,1,0,0,'success',0,1798121291188,0);
INSERT INTO "trunk_commits" VALUES(1,3,'7254143de4b3204e72743fee3adfee47fa32120d','Speed up the yaw drive (#2)',1798131756174,2,0,0,'failure',0,1798131764219,1798199633426);
INSERT INTO "trunk_commits" VALUES(1,4,'75d8cb35faf673acd2dae20f4a0fd48f40d767bc','Revert "Speed up the yaw drive (#2)"',1798134780569,0,1,1,'success',0,1798134788716,0);
INSERT INTO "trunk_commits" VALUES(1,5,'98796694a730ecdedb18eaf0fdcba31a5824a67f','Fix an overflow in the wind model (#3)',1798190945744,3,0,0,'success',0,1798190953780,1798199633426);
INSERT INTO "trunk_commits" VALUES(1,6,'49ae541b27e9560db2a71723740f52939b39440d','Simplify the log writer (#6)',1798198420086,6,0,0,'pending',1,1798198420086,1798199633426);
INSERT INTO "trunk_commits" VALUES(2,1,'30b84e099c64f7e24c21c5f6b582eeba2a77df68','Start the project',1798199633853,0,0,0,'pending',1,1798199633853,0);
INSERT INTO "trunk_commits" VALUES(2,2,'7a3d606ac3b63789c896e50d88b30e22ff42e615','Add a gear ratio calculator (#1)',1798199634471,1,0,0,'pending',1,1798199634471,0);
INSERT INTO "trunk_commits" VALUES(2,3,'f1f15675e07363c2f93a1f25866f9e106de1b22d','Round gear ratios down',1798199634695,0,1,0,'pending',0,1798199634698,0);
INSERT INTO "trunk_commits" VALUES(2,4,'8cbbcdad1fccb869782c7e9b06998bb186d77fb5','Spell sprocket correctly (#3)',1798199636204,3,0,0,'pending',1,1798199636204,0);
INSERT INTO "trunk_commits" VALUES(2,5,'00e6922cc0140725ac8e69b96a0e9d69481ed00d','Stop the nightly build from filling its disk (#4)',1798199636838,4,0,0,'pending',1,1798199636838,0);
INSERT INTO "trunk_commits" VALUES(2,6,'956be7dc734ae616b28fcbd6e601488c518262b4','Revert "Stop the nightly build from filling its disk (#4)"',1798199637141,0,0,1,'pending',1,1798199637141,0);
INSERT INTO "trunk_commits" VALUES(2,7,'861691a5c239a9e7ee89d48e10598df02e41d2a2','Stop the nightly build from filling its disk (#4)',1798199638291,4,0,0,'pending',1,1798199638291,0);
INSERT INTO "trunk_commits" VALUES(2,8,'d51078cbcf86c05924bbf2ae1a99b6b76cd8451d','Add springs (#5)',1798199641771,5,0,0,'pending',1,1798199641771,0);
INSERT INTO "trunk_commits" VALUES(2,9,'64c41b57606344672d650c7f3bd36541212c09c9','Add levers (#6)',1798199642626,6,0,0,'pending',1,1798199642626,0);
INSERT INTO "trunk_commits" VALUES(2,10,'8ee2e7d39c8add8a8ff654b2c0c2474472e136b0','Add pulleys (#7)',1798199642626,7,0,0,'pending',1,1798199642626,0);
INSERT INTO "trunk_commits" VALUES(2,11,'890381058f77ec55fa32511db85fb6f1fa3d9d95','Add wedges (#9)',1798199643826,9,0,0,'pending',1,1798199643826,0);
CREATE TABLE trunk_green_workflows (
  repo INTEGER NOT NULL,
  position INTEGER NOT NULL,
  path TEXT NOT NULL,
  PRIMARY KEY (repo, position, path),
  FOREIGN KEY (repo, position) REFERENCES trunk_commits ON DELETE CASCADE
) WITHOUT ROWID;
INSERT INTO "trunk_green_workflows" VALUES(1,1,'.github/workflows/pull.yml');
INSERT INTO "trunk_green_workflows" VALUES(1,2,'.github/workflows/pull.yml');
INSERT INTO "trunk_green_workflows" VALUES(1,4,'.github/workflows/pull.yml');
CREATE TABLE trunk_issues (
  repo INTEGER PRIMARY KEY REFERENCES repos,
  marker TEXT NOT NULL,  -- written before the issue is opened
  number INTEGER NOT NULL,
  body TEXT NOT NULL,
  jobs TEXT NOT NULL,
  refusal TEXT NOT NULL
);
CREATE TABLE trunk_jobs (
  id INTEGER PRIMARY KEY,
  repo INTEGER NOT NULL REFERENCES repos,
  name TEXT NOT NULL,
  UNIQUE (repo, name)
);
INSERT INTO "trunk_jobs" VALUES(1,1,'pull / benchmark');
INSERT INTO "trunk_jobs" VALUES(2,1,'pull / build (linux)');
INSERT INTO "trunk_jobs" VALUES(3,1,'pull / build (macos)');
INSERT INTO "trunk_jobs" VALUES(4,1,'pull / build (windows)');
INSERT INTO "trunk_jobs" VALUES(5,1,'pull / docs');
INSERT INTO "trunk_jobs" VALUES(6,1,'pull / lint');
INSERT INTO "trunk_jobs" VALUES(7,1,'pull / test (linux, 1)');
INSERT INTO "trunk_jobs" VALUES(8,1,'pull / test (linux, 2)');
INSERT INTO "trunk_jobs" VALUES(9,1,'pull / test (macos)');
INSERT INTO "trunk_jobs" VALUES(10,1,'pull / test (windows)');
INSERT INTO "trunk_jobs" VALUES(11,2,'pull / build');
INSERT INTO "trunk_jobs" VALUES(12,2,'pull / test');
CREATE TABLE trunk_measures (
  repo INTEGER NOT NULL REFERENCES repos,
  sha TEXT NOT NULL,
  measure TEXT NOT NULL,
  taken_at INTEGER NOT NULL,
  PRIMARY KEY (repo, sha, measure)
) WITHOUT ROWID;
INSERT INTO "trunk_measures" VALUES(1,'7254143de4b3204e72743fee3adfee47fa32120d','suggestion',1798131764269);
CREATE TABLE trunk_reruns (
  repo INTEGER NOT NULL REFERENCES repos,
  run INTEGER NOT NULL,
  attempt INTEGER NOT NULL,     -- the one that failed
  last_check INTEGER NOT NULL,  -- the highest id among its jobs
  granted INTEGER NOT NULL,
  wanted_at INTEGER NOT NULL,
  PRIMARY KEY (repo, run)
) WITHOUT ROWID;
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
INSERT INTO "trunk_results" VALUES(1,1,1,5000000014,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000003,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000003/job/5000000014',1798026825000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,1,2,5000000007,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000003,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000003/job/5000000007',1798026825000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,1,3,5000000008,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000003,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000003/job/5000000008',1798026825000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,1,4,5000000009,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000003,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000003/job/5000000009',1798026825000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,1,5,5000000006,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000003,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000003/job/5000000006',1798026825000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,1,6,5000000005,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000003,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000003/job/5000000005',1798026825000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,1,7,5000000010,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000003,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000003/job/5000000010',1798026825000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,1,8,5000000011,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000003,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000003/job/5000000011',1798026825000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,1,9,5000000012,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000003,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000003/job/5000000012',1798026825000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,1,10,5000000013,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000003,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000003/job/5000000013',1798026825000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,2,1,5000000049,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000038,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000038/job/5000000049',1798121291000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,2,2,5000000042,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000038,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000038/job/5000000042',1798121291000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,2,3,5000000043,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000038,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000038/job/5000000043',1798121291000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,2,4,5000000044,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000038,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000038/job/5000000044',1798121291000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,2,5,5000000041,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000038,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000038/job/5000000041',1798121291000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,2,6,5000000040,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000038,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000038/job/5000000040',1798121291000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,2,7,5000000045,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000038,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000038/job/5000000045',1798121291000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,2,8,5000000046,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000038,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000038/job/5000000046',1798121291000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,2,9,5000000047,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000038,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000038/job/5000000047',1798121291000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,2,10,5000000048,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000038,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000038/job/5000000048',1798121291000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,3,1,5000000083,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000072,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000072/job/5000000083',1798131764000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,3,2,5000000076,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000072,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000072/job/5000000076',1798131764000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,3,3,5000000077,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000072,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000072/job/5000000077',1798131764000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,3,4,5000000078,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000072,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000072/job/5000000078',1798131764000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,3,5,5000000075,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000072,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000072/job/5000000075',1798131764000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,3,6,5000000074,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000072,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000072/job/5000000074',1798131764000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,3,7,5000000079,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000072,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000072/job/5000000079',1798131764000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,3,8,5000000080,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000072,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000072/job/5000000080',1798131764000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,3,9,5000000081,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000072,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000072/job/5000000081',1798131764000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,3,10,5000000082,1,1,0,'failure','github-actions','.github/workflows/pull.yml',5000000072,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000072/job/5000000082',1798131764000,1,'FAILED tests/test_brake.py::test_hard_stop - assert 0.0 > 0.25','["tests/test_brake.py::test_hard_stop"]',0,0);
INSERT INTO "trunk_results" VALUES(1,4,1,5000000104,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000093,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000093/job/5000000104',1798134788000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,4,2,5000000097,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000093,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000093/job/5000000097',1798134788000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,4,3,5000000098,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000093,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000093/job/5000000098',1798134788000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,4,4,5000000099,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000093,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000093/job/5000000099',1798134788000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,4,5,5000000096,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000093,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000093/job/5000000096',1798134788000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,4,6,5000000095,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000093,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000093/job/5000000095',1798134788000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,4,7,5000000100,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000093,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000093/job/5000000100',1798134788000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,4,8,5000000101,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000093,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000093/job/5000000101',1798134788000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,4,9,5000000102,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000093,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000093/job/5000000102',1798134788000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,4,10,5000000103,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000093,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000093/job/5000000103',1798134788000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,5,1,5000000138,1,1,0,'failure','github-actions','.github/workflows/pull.yml',5000000127,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000127/job/5000000138',1798190953000,1,'FAILED tests/test_speed.py::test_solver - assert 212 < 180','["tests/test_speed.py::test_solver"]',0,0);
INSERT INTO "trunk_results" VALUES(1,5,2,5000000131,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000127,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000127/job/5000000131',1798190953000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,5,3,5000000132,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000127,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000127/job/5000000132',1798190953000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,5,4,5000000133,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000127,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000127/job/5000000133',1798190953000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,5,5,5000000130,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000127,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000127/job/5000000130',1798190953000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,5,6,5000000129,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000127,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000127/job/5000000129',1798190953000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,5,7,5000000134,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000127,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000127/job/5000000134',1798190953000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,5,8,5000000135,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000127,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000127/job/5000000135',1798190953000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,5,9,5000000136,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000127,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000127/job/5000000136',1798190953000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(1,5,10,5000000137,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000127,'http://127.0.0.1:37755/acme/turbine/actions/runs/5000000127/job/5000000137',1798190953000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(2,3,11,5000000252,1,1,0,'success','github-actions','.github/workflows/pull.yml',5000000250,'http://127.0.0.1:37755/acme/widgets/actions/runs/5000000250/job/5000000252',1798199634000,0,'','[]',0,0);
INSERT INTO "trunk_results" VALUES(2,3,12,5000000253,1,1,0,'failure','github-actions','.github/workflows/pull.yml',5000000250,'http://127.0.0.1:37755/acme/widgets/actions/runs/5000000250/job/5000000253',1798199634000,1,'FAILED tests/test_gears.py::test_ratio - assert 3 == 4','["tests/test_gears.py::test_ratio"]',0,0);
CREATE TABLE trunk_test_runs (
  repo INTEGER NOT NULL REFERENCES repos,
  run INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  workflow TEXT NOT NULL,
  whole INTEGER NOT NULL,  -- a test that it does not list is really gone
  finished_at INTEGER NOT NULL,
  PRIMARY KEY (repo, run, attempt)
) WITHOUT ROWID;
INSERT INTO "trunk_test_runs" VALUES(1,5000000003,1,'.github/workflows/pull.yml',1,1798026825000);
INSERT INTO "trunk_test_runs" VALUES(1,5000000038,1,'.github/workflows/pull.yml',1,1798121291000);
INSERT INTO "trunk_test_runs" VALUES(1,5000000072,1,'.github/workflows/pull.yml',0,1798131764000);
INSERT INTO "trunk_test_runs" VALUES(1,5000000093,1,'.github/workflows/pull.yml',1,1798134788000);
INSERT INTO "trunk_test_runs" VALUES(1,5000000127,1,'.github/workflows/pull.yml',0,1798190953000);
CREATE TABLE trunk_tips (
  repo INTEGER PRIMARY KEY REFERENCES repos,
  sha TEXT NOT NULL
);
INSERT INTO "trunk_tips" VALUES(1,'49ae541b27e9560db2a71723740f52939b39440d');
INSERT INTO "trunk_tips" VALUES(2,'890381058f77ec55fa32511db85fb6f1fa3d9d95');
CREATE TABLE unstable_issues (
  repo INTEGER NOT NULL REFERENCES repos,
  number INTEGER NOT NULL,
  job TEXT NOT NULL,
  PRIMARY KEY (repo, number)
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
INSERT INTO "workflow_runs" VALUES(1,'283e727f4db3e0f57379d6487c630c611ef192a2',5000000144,5000000145,'pull','.github/workflows/pull.yml','pull_request','change-4',1,'failure','http://127.0.0.1:37755/acme/turbine/actions/runs/5000000144',1798197529000,1798198086000);
INSERT INTO "workflow_runs" VALUES(1,'31022ccbee48b22abd04d24966b93e3543906c5e',5000000109,5000000110,'pull','.github/workflows/pull.yml','pull_request','change-3',1,'success','http://127.0.0.1:37755/acme/turbine/actions/runs/5000000109',1798188828000,1798190945000);
INSERT INTO "workflow_runs" VALUES(1,'366a94e72ccd9e3e205e43200b78faa04cb68c5f',5000000204,5000000205,'pull','.github/workflows/pull.yml','pull_request','change-7',1,'success','http://127.0.0.1:37755/acme/turbine/actions/runs/5000000204',1798198728000,1798198744000);
INSERT INTO "workflow_runs" VALUES(1,'39e3d255df2836993047c2c08062cedb732e3251',5000000038,5000000039,'pull','.github/workflows/pull.yml','push','main',1,'success','http://127.0.0.1:37755/acme/turbine/actions/runs/5000000038',1798121291000,1798121291000);
INSERT INTO "workflow_runs" VALUES(1,'57109ab65399bb1efb585e8ac44644d546c6d4db',5000000054,5000000055,'pull','.github/workflows/pull.yml','pull_request','change-2',1,'success','http://127.0.0.1:37755/acme/turbine/actions/runs/5000000054',1798128919000,1798131755000);
INSERT INTO "workflow_runs" VALUES(1,'5e192bba3b4641e75239cbe65356d8332f043035',5000000221,5000000222,'pull','.github/workflows/pull.yml','push','mergebot/queue/main/pr-7-5e192bba3b46',1,'pending','http://127.0.0.1:37755/acme/turbine/actions/runs/5000000221',1798198753000,1798198753000);
INSERT INTO "workflow_runs" VALUES(1,'6847d6c278036ea1d18b153089c5917112b8cf00',5000000162,5000000163,'pull','.github/workflows/pull.yml','pull_request','change-5',1,'pending','http://127.0.0.1:37755/acme/turbine/actions/runs/5000000162',1798198086000,1798198086000);
INSERT INTO "workflow_runs" VALUES(1,'7254143de4b3204e72743fee3adfee47fa32120d',5000000072,5000000073,'pull','.github/workflows/pull.yml','push','main',1,'failure','http://127.0.0.1:37755/acme/turbine/actions/runs/5000000072',1798131764000,1798131764000);
CREATE INDEX audit_by_repo ON audit (repo, id);
CREATE INDEX audit_by_pull ON audit (repo, pull, id);
CREATE INDEX tasks_by_due ON tasks (due_at, id);
CREATE INDEX tasks_in_order ON tasks (repo, lane, id) WHERE ordered;
CREATE UNIQUE INDEX tasks_coalesced ON tasks (repo, lane, kind, number, fields) WHERE NOT ordered;
CREATE INDEX outsider_replies_by_login ON outsider_replies (login, time);
CREATE INDEX pulls_by_head ON pulls (repo, head);
CREATE INDEX merges_active ON merges (repo, target) WHERE active;
CREATE INDEX merges_to_recheck ON merges (rechecked_at) WHERE active;
CREATE INDEX merge_members_by_head ON merge_members (repo, head);
CREATE INDEX merge_members_by_member ON merge_members (repo, member);
CREATE INDEX landings_by_pull ON landings (repo, pull);
CREATE INDEX landings_by_commit ON landings (repo, landed_commit);
CREATE INDEX landings_by_author ON landings (repo, author);
CREATE INDEX landings_in_doubt ON landings (repo, branch) WHERE NOT confirmed;
CREATE INDEX proposals_by_commit ON proposals (repo, landed_commit);
CREATE INDEX proposals_by_number ON proposals (repo, number);
CREATE INDEX reverts_by_landing ON reverts (landing);
CREATE INDEX reverts_unconfirmed ON reverts (repo, proposal) WHERE NOT confirmed;
CREATE INDEX landings_by_lower_pull ON landings (repo, stacked_on);
CREATE INDEX rebases_by_age ON rebases (planned_at);
CREATE INDEX rebase_moves_by_tip ON rebase_moves (tip);
CREATE INDEX label_subjects_closed ON label_subjects (closed_at) WHERE closed_at > 0;
CREATE INDEX job_readings_by_age ON job_readings (repo, asked_at);
CREATE INDEX ci_summaries_unexplained ON ci_summaries (repo, merge_base) WHERE unexplained;
CREATE INDEX ci_summaries_by_age ON ci_summaries (repo, touched_at);
CREATE INDEX published_checks_by_age ON published_checks (repo, time);
CREATE INDEX landings_by_head ON landings (repo, head);
CREATE INDEX landings_reverted ON landings (repo, reverted_at) WHERE revert_commit != '';
CREATE UNIQUE INDEX trunk_commits_by_sha ON trunk_commits (repo, sha);
CREATE INDEX trunk_results_by_job ON trunk_results (job, position);
CREATE INDEX trunk_results_with_signatures ON trunk_results (job, finished_at) WHERE signatures != '[]';
CREATE INDEX trunk_results_green ON trunk_results (job, position) WHERE decisive AND outcome = 'success';
CREATE INDEX trunk_results_red ON trunk_results (job, position) WHERE decisive AND outcome != 'success';
CREATE INDEX trunk_green_workflows_by_path ON trunk_green_workflows (repo, path, position);
CREATE INDEX tests_by_use ON tests (repo, used_at);
CREATE INDEX test_artifacts_by_age ON test_artifacts (repo, read_at);
CREATE INDEX run_artifacts_by_age ON run_artifacts (repo, read_at);
CREATE INDEX trunk_test_runs_by_age ON trunk_test_runs (repo, finished_at);
CREATE INDEX workflow_runs_of_branch ON workflow_runs (repo, branch, updated_at);
CREATE INDEX queue_candidates_live ON queue_candidates (repo, tested) WHERE NOT dropped;
CREATE INDEX pulls_open ON pulls (repo, updated_at) WHERE open;
CREATE INDEX audit_by_action ON audit (repo, action, time);
CREATE INDEX landings_by_time ON landings (repo, time);
CREATE INDEX reverts_by_time ON reverts (repo, time);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('audit',75);
INSERT INTO "sqlite_sequence" VALUES('tasks',872);
INSERT INTO "sqlite_sequence" VALUES('tests',3);
INSERT INTO "sqlite_sequence" VALUES('remarks',78);
INSERT INTO "sqlite_sequence" VALUES('landings',12);
INSERT INTO "sqlite_sequence" VALUES('reverts',2);
INSERT INTO "sqlite_sequence" VALUES('queue_entries',7);
COMMIT;
