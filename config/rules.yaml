# Example merge rules. Commit them as .github/merge_rules.yaml, or store them with `mergebot rules set`.
# A PR lands when it passes one rule in full: files, approval and checks. See docs/rules.md.

- name: Documentation
  patterns:
    - docs/**            # ** crosses directories; * and ? do not
    - "*.md"             # quote what starts with *
  approved_by: [acme/writers, "role:write"]
  mandatory_checks_name: [Lint]   # selects every check whose name contains "Lint"

- name: Code
  patterns:
    - "*"                # every file...
    - -.github/**        # ...but these: a leading - excludes
  approved_by: ["role:write"]
  mandatory_checks_name: &all-checks [Lint, Test]

- name: Workflows and rules
  patterns: ["*"]
  approved_by: ["role:maintain"]
  min_approvals: 2
  mandatory_checks_name: *all-checks
  ignore_flaky_failures: false    # tolerate no failure, however unrelated
