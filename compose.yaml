services:
  tipster:
    build: .
    env_file: .env
    environment:  # whatever .env says
      TIPSTER_HOME: /data
      TIPSTER_APP_LISTEN: 0.0.0.0:8080  # which is not published
      FORWARDED_ALLOW_IPS: &caddy 172.29.75.2  # the app believes Caddy alone about a client's address
    volumes:
      - home:/data
    restart: unless-stopped
    stop_grace_period: 20s
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local  # which rotates

  # HTTPS for the Mini App. Set TIPSTER_APP_URL in .env, and run: docker compose --profile https up -d --build
  caddy:
    profiles: [https]
    image: caddy:2-alpine
    environment:
      URL: ${TIPSTER_APP_URL:-}
      APP: tipster:8080
    # Caddy would take a slash at the end of the address for a path.
    command:
      - sh
      - -c
      - ': "$${URL:?set TIPSTER_APP_URL in .env}"; SITE="$${URL%/}" exec caddy run --config /etc/caddy/Caddyfile'
    ports: ["80:80", "443:443"]
    networks:
      default:
        ipv4_address: *caddy
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.75.0/24  # if this machine uses it already, change it here and in Caddy's address above
          ip_range: 172.29.75.128/25  # so that no other container is given Caddy's address
          gateway: 172.29.75.1

volumes:
  home:
  certificates:
