services:
  tipster:
    build: .
    env_file: .env
    environment:
      TIPSTER_HOME: /data  # whatever .env says
    volumes:
      - home:/data
    restart: unless-stopped
    stop_grace_period: 20s
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local  # which rotates

volumes:
  home:
