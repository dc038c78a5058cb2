name: costa

services:
  costa:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        COSTA_UID: ${COSTA_UID:-1000}
    environment:
      TZ: ${TZ:-UTC}
    volumes:
      - type: bind
        source: ${COSTA_ROOT:-~/costa}
        target: /notes
        bind:
          # Docker would make it root's, and COSTA could not write there.
          create_host_path: false
      - state:/state
    init: true
    restart: unless-stopped
    stop_grace_period: 60s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local

volumes:
  state:
