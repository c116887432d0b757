# yaml-language-server: $schema=../settings.schema.json
# A company's settings, for all of its repositories. Commit this as .github/mergebot.yaml in the repository
# acme/.github, or store it with `mergebot settings set acme`. merge_rules.yaml goes beside it.

merge:
  coverage: per_path            # a PR that touches two teams' folders needs both teams
  code_owners: true
  title_pattern: '^(feat|fix|docs|chore)(\(.+\))?: '
  auto:                         # no `merge` command needed
    - label: automerge          # counts only if whoever added it may merge
    - author: "renovate[bot]"
  freezes:
    - {from: "Fri 16:00", to: "Mon 08:00", zone: Europe/Berlin}

permissions:
  force: [acme/oncall]

labels:
  blocking: [do not merge, legal hold]
  backport: {"backport/*": "release/*"}

notify:                         # the operator names each channel in MERGEBOT_CHANNELS
  security: [bypass]
  oncall: [trunk_red, trunk_green, revert, queue_held]

# What no repository can change. Add `rules` to keep them from having rules of their own.
locked: [permissions.force, labels.blocking, merge.keep_approvals, merge.allow_self_approval, notify]
