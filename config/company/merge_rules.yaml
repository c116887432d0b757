# yaml-language-server: $schema=../rules.schema.json
# A company's rules, for each repository that has none of its own. Commit this as .github/merge_rules.yaml in the
# repository acme/.github.

- name: Code
  patterns: ["*", "-.github/**"]
  approved_by: ["role:write"]
  mandatory_checks_name: [ci]

- name: Workflows and policy
  patterns: [.github]
  approved_by: [acme/platform]
  mandatory_checks_name: [ci]

- name: Dependency updates      # unreviewed, as long as nobody else has pushed to the PR
  patterns: [package.json, package-lock.json]
  authors: ["renovate[bot]"]
  min_approvals: 0
  mandatory_checks_name: [ci]
