# The service's own configuration: mergebot serve --config mergebot.yaml
#
# Each key is also a variable, which wins over this file: `data_dir` is MERGEBOT_DATA_DIR. Relative paths start at this
# file's folder. Each secret can be given in place (`admin_token`) or in a file of its own (`admin_token_file`).
# In a variable, a list is comma-separated, a key's line breaks may be written \n, and an empty value counts as unset.
# Repositories' rules and settings are not here. See docs/service.md.

listen: 127.0.0.1:8080        # "[::]:8080" for IPv6; port 0 takes a free one
data_dir: data                # the database, git mirrors and generated secrets
# Where people and the forge reach the service.
# public_url: https://mergebot.example.org

# Who the bot is: a GitHub App,
# app_id: 123456
# private_key_file: app.pem
# or a bot account.
# github_token_file: github-token
# On Gitea or Forgejo, instead:
# forge: gitea
# forge_url: https://git.example.org
# forge_token_file: forge-token
# On GitHub, the last two stand for github_url and github_token_file.
# The server's former address, for the first start after it has moved.
# forge_moved_from: https://old.example.org

# Unless given, these are generated into the data directory at the first start.
# webhook_secret_file: webhook-secret
# admin_token_file: admin-token

# Accepted too, while you change the webhook secret.
# previous_webhook_secret_file: old-webhook-secret

# Lets people sign in to the pages with the forge.
# client_id: Iv23liExample
# client_secret_file: client-secret

# Signs every commit that the bot makes. The address is that of the account which has the key.
# signing_key_file: signing-key
# committer: Merge Bot <bot@example.org>

# allowed_owners: [acme]      # by default the App's owner; for an account, anybody
# handles: [mergebot]         # what people type after "@"; by default the App's or account's name

reconcile_interval: 60s       # how often to look for what webhooks missed
# Where notices can go, each taking Slack's {"text"}. A repository's `notify` picks channels by name.
# channels: oncall=https://hooks.example.org/abc, security=https://hooks.example.org/def
log_level: info               # debug | info | warn | error

# GitHub Enterprise. The API's URL follows from the first unless it is given, also for NAME.ghe.com.
# Git remotes are built from the first, so never set the second alone.
# github_url: https://github.example.org
# github_api_url: https://github.example.org/api/v3
# ca_file: company-ca.pem     # authorities to trust beside the system's

# The variables for these two are plain HTTPS_PROXY and NO_PROXY. The proxy is reached by plain HTTP, with
# user:password@ if it needs them. no_proxy takes hosts, parent domains, addresses, IPv4 ranges or *.
# https_proxy: http://proxy.example.org:3128
# no_proxy: [.example.org, 10.0.0.0/8]
