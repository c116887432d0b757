# yaml-language-server: $schema=../settings.schema.json
# What one large repository lays over the company's settings. Commit it there as .github/mergebot.yaml.

merge:
  branches: ["release/*"]

queue:
  enabled: true
  checks: [ci]
  priority_labels: {hotfix: high}
  lanes:                        # PRs in different lanes do not wait for one another
    web: {paths: [web], checks: [web-ci]}
    payments: {paths: [payments]}
