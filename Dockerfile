FROM golang:1.26-trixie AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
RUN make release VERSION="$VERSION" BINARY=/out/majordomus

# Older releases of Debian have a git that refuses a reftable repository.
FROM debian:trixie-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl git openssh-client tini \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home majordomus \
    && install -d -o majordomus -g majordomus /data /repo
COPY --from=build /out/majordomus /usr/local/bin/
USER 10001
WORKDIR /repo
VOLUME /data
EXPOSE 7717
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s CMD ["curl", "-fsS", "http://127.0.0.1:7717/healthz"]
# tini reaps the processes that commands leave behind.
ENTRYPOINT ["tini", "--", "majordomus"]
CMD ["serve", "--listen", "0.0.0.0:7717", "--data", "/data"]
