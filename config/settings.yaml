# Every setting, at its default. Keep only the keys that you change, since each hides the owner's value. Commit the
# file as .github/mergebot.yaml, or store it with `mergebot settings set`. See docs/settings.md.
# In lists of branches, labels, tests and artifacts, * is any text.

mode: active                    # observe writes nothing to the forge; paused holds every landing

merge:
  method: squash                # or merge, rebase: all by the forge's API; push: the bot squashes and pushes
  wait_for: all                 # the checks that a plain merge waits for; or mandatory
  branches: []                  # bases besides the default branch, e.g. ["release/*"]
  timeout: 400m                 # how long a merge may wait
  start_timeout: 60m            # for a mandatory or expected check to appear
  never_skip: [EasyCLA, DCO]    # mandatory checks that survive -f and -i
  keep_approvals: same_change   # when an approval outlives a push; or writers, all
  allow_self_approval: false    # lets an approval cover the approver's own changes
  coverage: one_rule            # one rule covers the whole PR; or per_path
  code_owners: false            # each owned path also needs one of its CODEOWNERS
  auto: []                      # merge without a command, e.g. [{label: automerge}, {author: "renovate[bot]"}]
  ready_timeout: 7d             # for merge -w and auto
  title_pattern: null           # RE2, e.g. '^(feat|fix): '
  message: null                 # a Mustache template for the commit's body
  freezes: []                   # e.g. [{from: "Fri 16:00", to: "Mon 08:00", zone: Europe/Berlin}]
  allow_no_checks: false        # lets a head with no checks land
  max_check_age: null           # older results must be run again, e.g. 3d
  command_max_age: 6h           # a command that is found later must be repeated
  revert_max_age: 30d           # an older landing is reverted through a PR; 0s means always
  max_unrelated_failures: 10    # with more, none is tolerated; 0 to 10000
  start_ci: {}                  # label to add, and the check it starts, e.g. {run-slow-tests: slow}

# Entries: anyone, author, returning_author, triage, write, maintain, admin, "@login", org/team. [] is nobody.
permissions:
  merge: [author, write]        # every form of merge
  ignore_current: [write]       # merge -i
  ignore_mandatory: [maintain]  # merge -i past a mandatory check
  priority: [maintain]          # merge -p high
  try: [write]                  # runs with the repository's secrets
  force: [maintain]             # merge -f
  revert: [write]
  rebase: [returning_author, write] # also merge -r
  label: [author, triage]
  cherry_pick: [write]
  cancel: [author, write]
  retry: [write]
  status: [anyone]              # covers drci and help

labels:
  required: []                  # a label from each inner list, e.g. [[bug, feature], ["area:*"]]
  blocking: [do not merge]      # these stop every merge, forced ones too
  expected: []                  # as `required`, but only brings a reminder
  self_service: ["release notes:*", "topic:*"] # what `label` adds without triage access
  auto: []                      # e.g. [{label: docs, paths: ["docs/**"]}]
  backport: {}                  # label to branch, e.g. {"backport/*": "release/*"}
  cc: {}                        # label to its subscribers, e.g. {"area: storage": [acme/storage]}
  ci_tags: []                   # labels that keep a tag at the PR's head

ci:
  comment: on_failure           # when a PR gets the CI comment; or always, never
  publish_check: false          # publishes the verdict as the check `mergebot`
  sources: {}                   # who reports a name, e.g. {Test: .github/workflows/ci.yml, DCO: "app:dco", x: "@login"}
  comment_interval: 60s         # the least time between edits of the CI comment; may be 0s
  links: {}                     # for the CI comment, e.g. {Coverage: "https://coverage.example.org/pr/{pr}"}
  unstable: []                  # jobs that a plain merge neither waits for nor stops at
  quarantined_tests: []         # tests whose failures stop no merge
  flaky_window: 7d              # how far back the default branch is searched for the same failure
  failure_patterns: []          # RE2 for a log's failure line, e.g. ['^PANIC: .*']
  test_reports: []              # artifacts with JUnit XML, e.g. ["junit-*"]

trunk:
  stable_branch: null           # follows the newest green commit; needs `required`
  required: []                  # the checks that make a commit green
  report_issue: false           # keeps an issue open while the default branch is red
  auto_revert: false            # reverts the culprit of a breakage that a re-run confirms

queue:
  enabled: false                # needs `checks`
  checks: []                    # what a candidate must pass, named as mandatory checks are
  batch_size: 8                 # PRs that one candidate adds; 1 to 100
  parallel: 4                   # candidates under test at once; 1 to 100
  timeout: 240m                 # how long a candidate's job may run
  priority_labels: {}           # e.g. {hotfix: high}
  lanes: {}                     # e.g. {web: {paths: [web], checks: [web-ci]}}

notify: {}                      # channel to events, e.g. {oncall: [trunk_red, bypass]}
# locked: []                    # in an owner's settings only, e.g. [permissions.force, rules]
