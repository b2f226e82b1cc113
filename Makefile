# Each target installs what it needs, into .tools/ or a node_modules/.

PKGS ?= ./...
BINARY := $(CURDIR)/bin/majordomus
RACE_BINARY := $(BINARY)-race
GOLANGCI_LINT := .tools/golangci-lint-2.12.2/bin/golangci-lint
# A cache that checkouts share repeats one's findings in another, under paths whose nolint comments it cannot read.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/golangci-lint
GOTESTSUM := .tools/gotestsum-1.13.0/gotestsum
OASDIFF := .tools/oasdiff-1.39.0/oasdiff
RELEASED := internal/e2e/testdata/released
RELEASED_BINARY := .tools/released/majordomus
CLIENTS := internal/e2e/clients
OCTOKIT := internal/e2e/octokit
NODE_MODULES := node_modules/.package-lock.json
GENERATED := docs/generated web/dist web/src/api/schema.d.ts
# The race detector makes tests up to three times slower, so `make test` has it only where goroutines share most.
RACE_PKGS := $(addprefix ./internal/,engine store notice process client feature/outbox)
WITH_PROGRAMS := scripts/with-temporal scripts/with-git-lfs scripts/with-conda gitea act actionlint cosign --
# gotestsum ends with a list of the tests that were skipped or failed. `make lint` runs vet.
# Go's cache of results does not see that the binary under test has changed, hence -count=1.
GO_TEST := $(WITH_PROGRAMS) $(GOTESTSUM) --format pkgname --format-hide-empty-pkg -- -vet=off -count=1

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
ARCHIVE = majordomus-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)

.PHONY: build build-race release dist test test-go test-race test-newest-git test-programs test-clients test-octokit test-released test-web lint lint-go lint-web format generate check-generated check-api bench bench-web soak fuzz clean

## build: write bin/majordomus
build:
	go build -o $(BINARY) .

## build-race: write bin/majordomus-race, with the race detector
build-race:
	go build -race -o $(RACE_BINARY) .

## release: the same, stripped, with its VERSION, and on Linux needing no library
release:
	CGO_ENABLED=1 go build -trimpath -tags netgo,osusergo,sqlite_omit_load_extension,nomsgpack,grpcnotrace -o $(BINARY) -ldflags \
	"-s -w -X $$(go list -m)/internal/version.version=$(VERSION) $(if $(filter linux,$(shell go env GOOS)),-extldflags -static)" .

## dist: write a release archive for this system, and its checksum, to dist/
dist:
	$(MAKE) release BINARY=dist/$(ARCHIVE)/majordomus
	cp -R README.md LICENSE docs dist/$(ARCHIVE)/ && rm dist/$(ARCHIVE)/docs/*.go
	cd dist && tar -czf $(ARCHIVE).tar.gz $(ARCHIVE) && rm -r $(ARCHIVE) && \
	$$(command -v sha256sum || echo shasum -a 256) $(ARCHIVE).tar.gz > $(ARCHIVE).tar.gz.sha256

## test: run every test: Go, the Cockpit's logic, and the Cockpit in a browser
test: test-go test-web

test-go: build test-clients test-octokit test-released $(GOTESTSUM)
	MAJORDOMUS_TEST_BINARY=$(BINARY) $(GO_TEST) -parallel 4 -timeout 20m $(PKGS)
	CGO_CFLAGS=-O0 $(GO_TEST) -race $(RACE_PKGS) # unoptimised, SQLite compiles in seconds
	$(MAKE) test-newest-git

## test-race: run every Go test, and the binary under test, with the race detector
test-race: build-race test-clients test-octokit test-released $(GOTESTSUM)
	MAJORDOMUS_TEST_BINARY=$(RACE_BINARY) $(GO_TEST) -race -timeout 1h $(PKGS)

## test-newest-git: run the git tests again on conda-forge's newest git, which has reftable
test-newest-git: build
	scripts/with-newest-git scripts/with-git-lfs go test -vet=off -count=1 ./internal/git
	MAJORDOMUS_TEST_BINARY=$(BINARY) scripts/with-newest-git go test -vet=off -count=1 ./internal/e2e -run '^TestSync|UnmergedRecords'

## test-programs: install ahead of time what the tests would download
test-programs: test-clients test-octokit $(GOLANGCI_LINT)
	$(WITH_PROGRAMS) scripts/with-newest-git scripts/with-nginx true

## test-clients: install the real claude, codex and gemini, which tests run against a mock model
test-clients: $(CLIENTS)/node_modules/.package-lock.json

## test-octokit: install GitHub's published description and example payloads (400 MB)
test-octokit: $(OCTOKIT)/node_modules/.package-lock.json

## test-released: build the last release, which tests pair with today's CLI and server
test-released: $(RELEASED_BINARY)

test-web: build $(NODE_MODULES)
	npm run --silent test
	MAJORDOMUS_TEST_BINARY=$(BINARY) scripts/with-temporal scripts/with-nginx scripts/with-conda gitea -- scripts/with-chromium npm run --silent e2e

## lint: run the linters and type checkers
lint: lint-go lint-web

lint-go: $(GOLANGCI_LINT)
	go vet $(PKGS)
	$(GOLANGCI_LINT) run --allow-serial-runners $(PKGS)

lint-web: $(NODE_MODULES)
	npm run --silent typecheck
	npm run --silent lint

## format: format the Go code
format: $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) fmt

## generate: write the API's description, the reference pages and the Cockpit's build
generate: $(NODE_MODULES)
	go run ./internal/gen
	npm run --silent generate
	npm run --silent build

## check-generated: fail if `make generate` changes what is committed
check-generated: generate
	@stale="$$(git status --porcelain -- $(GENERATED))"; \
	if [ -n "$$stale" ]; then echo "$$stale"; echo "These files were stale. Commit them as they are now."; exit 1; fi

## check-api: fail on a change that would break a program written against the released API
check-api: $(OASDIFF)
	for released in $$(find $(RELEASED) -name openapi.json); do \
	$(OASDIFF) breaking --fail-on ERR $$released docs/generated/openapi.json || exit; done

## bench: measure the figures in docs/performance.md; ONLY=Name selects some
bench: build .tools/turbo
	MAJORDOMUS_TEST_BINARY=$(BINARY) scripts/with-temporal go test ./internal/bench -run '^$$' -bench '$(or $(ONLY),.)' -benchtime 1x -timeout 2h

## bench-web: measure the Cockpit's scrolling and first load
bench-web: build $(NODE_MODULES)
	MAJORDOMUS_TEST_BINARY=$(BINARY) scripts/with-chromium npm run --silent bench

## soak: the tests of faults, leaks and limits at their full size
soak: build
	SOAK=1 MAJORDOMUS_TEST_BINARY=$(BINARY) go test ./internal/e2e -run Soak -count=1 -v -timeout 2h

## fuzz: fuzz each parser for five minutes; ONLY=Name selects some
fuzz:
	scripts/fuzz 5m $(ONLY)

clean:
	rm -rf bin dist .cache node_modules $(CLIENTS)/node_modules $(OCTOKIT)/node_modules .tools

$(NODE_MODULES): package.json package-lock.json
	npm ci --no-audit --no-fund

$(CLIENTS)/node_modules/.package-lock.json: $(CLIENTS)/package.json $(CLIENTS)/package-lock.json
	@cd $(CLIENTS) && npm ci --ignore-scripts --no-audit --no-fund || { \
	rm -rf "$(CURDIR)/$(CLIENTS)/node_modules"; \
	echo "SKIPPED: the tests of the real claude, codex and gemini, which npm could not install." >&2; [ -z "$$CI" ]; }

$(OCTOKIT)/node_modules/.package-lock.json: $(OCTOKIT)/package.json $(OCTOKIT)/package-lock.json
	@cd $(OCTOKIT) && npm ci --ignore-scripts --no-audit --no-fund || { \
	rm -rf "$(CURDIR)/$(OCTOKIT)/node_modules"; \
	echo "SKIPPED: the tests against GitHub's description, which npm could not install." >&2; [ -z "$$CI" ]; }

$(RELEASED_BINARY): scripts/build-released
	scripts/build-released $@

.tools/turbo:
	npm install --prefix $@ --ignore-scripts --no-audit --no-fund turbo@2.11.13

$(GOTESTSUM):
	GOBIN="$(CURDIR)/$(@D)" go install gotest.tools/gotestsum@v1.13.0

$(OASDIFF):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/oasdiff/oasdiff@v1.39.0

$(GOLANGCI_LINT):
	scripts/install-golangci-lint 2.12.2 .tools/golangci-lint-2.12.2
