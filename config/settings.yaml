# Every setting, at its default. Keep only the keys that you change, since each hides the owner's value. Commit the
# file as .github/mergebot.yaml, or store it with `mergebot settings set`. See docs/settings.md.

mode: active                    # observe writes nothing to GitHub; paused holds every landing

merge:
  method: squash                # or merge, rebase, push
  wait_for: all                 # or mandatory
  branches: []                  # bases besides the default branch, e.g. ["release/*"]
  timeout: 400m
  start_timeout: 60m            # for a mandatory check to appear
  never_skip: [EasyCLA, DCO]    # mandatory checks that survive -f and -i
  keep_approvals: same_change   # after a push; or writers, all
  allow_self_approval: false
  coverage: one_rule            # or per_path
  code_owners: false
  auto: []                      # e.g. [{label: automerge}, {author: "renovate[bot]"}]
  ready_timeout: 7d             # for merge -w and auto
  title_pattern: null           # RE2, e.g. '^(feat|fix): '
  message: null                 # a Mustache template for the commit's body
  freezes: []                   # e.g. [{from: "Fri 16:00", to: "Mon 08:00", zone: Europe/Berlin}]
  allow_no_checks: false
  max_check_age: null           # e.g. 3d
  command_max_age: 6h
  revert_max_age: 30d           # an older landing is reverted through a PR
  max_unrelated_failures: 10
  start_ci: {}                  # label to add, and the check it starts, e.g. {run-slow-tests: slow}

# Entries: anyone, author, returning_author, triage, write, maintain, admin, "@login", org/team. [] is nobody.
permissions:
  merge: [author, write]
  ignore_current: [write]
  ignore_mandatory: [maintain]
  priority: [maintain]
  try: [write]
  force: [maintain]
  revert: [write]
  rebase: [returning_author, write]
  label: [author, triage]
  cherry_pick: [write]
  cancel: [author, write]
  retry: [write]
  status: [anyone]              # covers drci and help

labels:
  required: []                  # a label from each inner list, e.g. [[bug, feature], ["area:*"]]
  blocking: [do not merge]
  expected: []                  # the same form, but only brings a reminder
  self_service: ["release notes:*", "topic:*"]
  auto: []                      # e.g. [{label: docs, paths: ["docs/**"]}]
  backport: {}                  # label to branch, e.g. {"backport/*": "release/*"}
  cc: {}                        # e.g. {"area: storage": [acme/storage]}
  ci_tags: []                   # labels that keep a tag at the PR's head

ci:
  comment: on_failure           # or always, never
  publish_check: false
  sources: {}                   # e.g. {Test: .github/workflows/test.yml, DCO: "app:dco"}
  comment_interval: 60s
  links: {}                     # e.g. {Coverage: "https://coverage.example.org/pr/{pr}"}
  unstable: []
  quarantined_tests: []
  flaky_window: 7d
  failure_patterns: []          # RE2, e.g. ['^PANIC: .*']
  test_reports: []              # e.g. ["junit-*"]

trunk:
  stable_branch: null           # needs `required`
  required: []
  report_issue: false
  auto_revert: false

queue:
  enabled: false                # needs `checks`
  checks: []
  batch_size: 8
  parallel: 4
  timeout: 240m
  priority_labels: {}           # e.g. {hotfix: high}
  lanes: {}                     # e.g. {web: {paths: [web], checks: [web-ci]}}

notify: {}                      # channel to events, e.g. {oncall: [trunk_red, bypass]}
# locked: []                    # in an owner's settings only, e.g. [permissions.force, rules]
