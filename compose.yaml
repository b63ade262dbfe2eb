services:
  saywhen:
    build: .
    # Collects the processes that tools leave behind.
    init: true
    restart: unless-stopped
    ports:
      - 127.0.0.1:3000:3000
    # Docker Desktop has this name for the machine itself, where Ollama may run. On Linux it must be asked for.
    extra_hosts:
      - host.docker.internal:host-gateway
    env_file: .env
    environment:
      HOST: 0.0.0.0
      PORT: 3000
      SAYWHEN_DATA_DIR: /data
      DATABASE_URL: postgres://saywhen:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/saywhen
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: saywhen
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the temporary server that initialises the folder answers on the socket.
      test: pg_isready --host 127.0.0.1 --username saywhen
      interval: 2s
      retries: 30

volumes:
  data:
  postgres:
