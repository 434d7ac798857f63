# Postrider and its Postgres. Make the three secrets once, in a .env file beside this one:
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" >> .env
#   echo "POSTRIDER_ADMIN_KEY=prk_$(openssl rand -hex 24)" >> .env
#   echo "POSTRIDER_ENCRYPTION_KEY=$(openssl rand -base64 32)" >> .env
#   docker compose up --build
#   docker compose run --rm postrider users add admin --role admin    # the dashboard's first account
#
# Back that file up: stored endpoint secrets cannot be read without the encryption key.

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: postrider
      POSTGRES_DB: postrider
      POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:?set it in .env to the output of `openssl rand -hex 24`}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's set-up server answers on the socket before the real one is up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postrider]
      interval: 2s
      timeout: 3s
      retries: 30

  postrider:
    build: .
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      # The password stays out of the URL, where some characters would need escaping.
      POSTRIDER_DATABASE_URL: postgres://postrider@postgres:5432/postrider?sslmode=disable
      PGPASSWORD: *password
      POSTRIDER_ADMIN_KEY: ${POSTRIDER_ADMIN_KEY:?set it in .env to the output of `openssl rand -hex 24`}
      POSTRIDER_ENCRYPTION_KEY: ${POSTRIDER_ENCRYPTION_KEY:?set it in .env to the output of `openssl rand -base64 32`}
      # The base of links to the dashboard. Inside the container the node cannot know it.
      POSTRIDER_PUBLIC_URL: ${POSTRIDER_PUBLIC_URL:-http://127.0.0.1:8080}
      # Passed on only when they are set.
      POSTRIDER_ALLOW_HTTP:
      POSTRIDER_ALLOW_NETWORKS:
      POSTRIDER_BRAND_COLOR:
      POSTRIDER_BRAND_NAME:
      POSTRIDER_BRAND_URL:
      POSTRIDER_DEAD_RETENTION:
      POSTRIDER_EGRESS_PROXY:
      POSTRIDER_ENDPOINT_DEFAULTS:
      POSTRIDER_LOG_LEVEL:
      POSTRIDER_MAIL_FROM:
      POSTRIDER_MAX_BACKLOG:
      POSTRIDER_MAX_INTAKE:
      POSTRIDER_MAX_LANES:
      POSTRIDER_MAX_OPEN_REQUESTS:
      POSTRIDER_MAX_PAYLOAD:
      POSTRIDER_MAX_PAYLOAD_MEMORY:
      POSTRIDER_MAX_TENANT_BACKLOG:
      POSTRIDER_MAX_TENANT_ENDPOINTS:
      POSTRIDER_NAMESPACE:
      POSTRIDER_OIDC_CLIENT_ID:
      POSTRIDER_OIDC_CLIENT_SECRET:
      POSTRIDER_OIDC_GROUPS_CLAIM:
      POSTRIDER_OIDC_ISSUER:
      POSTRIDER_OIDC_REDIRECT_URL:
      POSTRIDER_OIDC_ROLES:
      POSTRIDER_OIDC_SCOPES:
      POSTRIDER_PASSWORD_SIGN_IN:
      POSTRIDER_PAYLOAD_RETENTION:
      POSTRIDER_PORTAL_ORIGINS:
      POSTRIDER_PUBLIC_CATALOGUE:
      POSTRIDER_RETENTION:
      POSTRIDER_SMTP_URL:
      POSTRIDER_STRICT_TYPES:
      POSTRIDER_TRUSTED_PROXIES:
      OTEL_EXPORTER_OTLP_ENDPOINT:
      OTEL_EXPORTER_OTLP_HEADERS:
      OTEL_EXPORTER_OTLP_PROTOCOL:
      OTEL_RESOURCE_ATTRIBUTES:
      OTEL_SERVICE_NAME:
      OTEL_TRACES_SAMPLER:
      OTEL_TRACES_SAMPLER_ARG:
      # For these, also mount the file at that path.
      POSTRIDER_BRAND_LOGO_FILE:
      POSTRIDER_EXTRA_CA_FILE:
    ports:
      - 127.0.0.1:8080:8080
    # Longer than the longest endpoint timeout, so open requests can finish.
    stop_grace_period: 75s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  postgres:
