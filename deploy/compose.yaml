# mergebot behind Caddy, which gets and renews the certificate. See docs/service.md.
#   DOMAIN=mergebot.example.org docker compose -f deploy/compose.yaml up -d --build
name: mergebot

services:
  mergebot:
    build: ..
    image: mergebot
    pull_policy: never
    restart: unless-stopped
    environment:
      MERGEBOT_PUBLIC_URL: https://${DOMAIN:?set DOMAIN to the public host name}
    env_file:
      - {path: .env, required: false}
    volumes:
      - data:/data
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 20s

  caddy:
    image: caddy:2
    restart: unless-stopped
    command: [caddy, reverse-proxy, --from, "${DOMAIN}", --to, "mergebot:8080"]
    depends_on: [mergebot]
    ports: ["80:80", "443:443"]
    volumes:
      - certificates:/data
    read_only: true
    tmpfs: [/config, /tmp]
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
  certificates:
