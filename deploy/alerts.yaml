# Prometheus rules for what needs a person. Name this file under `rule_files`.
groups:
  - name: mergebot
    rules:
      - alert: MergebotTrunkRed
        expr: mergebot_trunk_red_jobs > 0
        for: 30m
        annotations:
          summary: The default branch of repository {{ $labels.repository_id }} is red. Its Trunk page names the suspects.
      - alert: MergebotQueueHeld
        expr: mergebot_queue_held_pulls > 0
        for: 2h
        annotations:
          summary: The queue of repository {{ $labels.repository_id }} holds merges back. Its Queue page says why.
      - alert: MergebotTaskGaveUp
        # A counter first appears with the value 1, which increase() does not see.
        expr: >-
          increase(mergebot_tasks_total{result="failed"}[15m]) > 0
          or (mergebot_tasks_total{result="failed"} unless mergebot_tasks_total{result="failed"} offset 15m)
        annotations:
          summary: A task of the kind {{ $labels.kind }} gave up. The log has its error.
      - alert: MergebotBacklog
        expr: mergebot_oldest_due_task_seconds > 300
        for: 5m
        annotations:
          summary: Work has waited for over five minutes.
      - alert: MergebotAllowanceSpent
        expr: mergebot_github_allowance_remaining / mergebot_github_allowance_limit <= 0.2
        for: 5m
        annotations:
          summary: Installation {{ $labels.installation }} has API calls left only for landings.
      - alert: MergebotDeliveriesRefused
        expr: >-
          increase(mergebot_webhooks_total{status=~"401|503"}[15m]) > 0
          or (mergebot_webhooks_total{status=~"401|503"} unless mergebot_webhooks_total offset 15m)
        annotations:
          summary: Webhooks get {{ $labels.status }}. With 503 the disk may be full; with 401 the secret may differ.
