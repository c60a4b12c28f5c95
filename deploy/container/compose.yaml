# A team's server with its database. The project's tests do not start it: see docs/http.md.
name: firsthand

services:
  server:
    build:
      context: ../..
      dockerfile: deploy/container/Containerfile
    command:
      - --address=${FIRSTHAND_HOST:?the name by which members reach this machine}:7443
      - --owner=${FIRSTHAND_OWNER:?your name on the team}
      - --database=postgresql://firsthand@database/firsthand
    environment:
      PGPASSWORD: &password ${DATABASE_PASSWORD:?a password for the database}
    init: true
    ports: ["7443:7443", "7444:7444"]
    volumes: [home:/home/firsthand]
    depends_on:
      database: {condition: service_healthy}
    stop_grace_period: 1m
    restart: unless-stopped

  database:
    image: docker.io/pgvector/pgvector:pg17
    environment:
      POSTGRES_USER: firsthand
      POSTGRES_PASSWORD: *password
    # Building a vector index in parallel takes shared memory.
    shm_size: 1gb
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      # By TCP, which the server that first sets the database up does not answer.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=firsthand]
      interval: 5s
      retries: 30
    restart: unless-stopped

volumes:
  home:
  database:
