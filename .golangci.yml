version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - usetesting
  settings:
    misspell:
      ignore-rules: [cancelled, cancelling]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Imports point one way: surfaces, features, engine, outside things, models.
      rules:
        models:
          list-mode: strict
          files:
            - "**/internal/{fault,execution,event,notice,plainjson,secret,shell,version,when}/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/majordomus/majordomus/internal/execution
            - github.com/majordomus/majordomus/internal/fault
            - github.com/majordomus/majordomus/internal/plainjson
            - github.com/majordomus/majordomus/internal/version
            - github.com/majordomus/majordomus/internal/when
        engine-and-foundations:
          list-mode: lax
          files:
            - "**/internal/{auth,capability,config,engine,git,journal,process,store}/*.go"
            - "!$test"
          deny:
            - { pkg: github.com/majordomus/majordomus, desc: only the foundations and the models are below this package }
          allow:
            - github.com/majordomus/majordomus/internal/auth
            - github.com/majordomus/majordomus/internal/capability
            - github.com/majordomus/majordomus/internal/config
            - github.com/majordomus/majordomus/internal/event
            - github.com/majordomus/majordomus/internal/execution
            - github.com/majordomus/majordomus/internal/fault
            - github.com/majordomus/majordomus/internal/git
            - github.com/majordomus/majordomus/internal/journal
            - github.com/majordomus/majordomus/internal/notice
            - github.com/majordomus/majordomus/internal/plainjson
            - github.com/majordomus/majordomus/internal/process
            - github.com/majordomus/majordomus/internal/secret
            - github.com/majordomus/majordomus/internal/store
            - github.com/majordomus/majordomus/internal/version
            - github.com/majordomus/majordomus/internal/when
            - github.com/majordomus/majordomus/migrations
        below-the-surfaces:
          list-mode: lax
          files:
            - "**/internal/**/*.go"
            - "!**/internal/{bench,client,desk,e2e/harness,gen,mcp,report,worker}/*.go"
            - "!$test"
          deny:
            - { pkg: github.com/majordomus/majordomus/cli, desc: surfaces are above this package }
            - { pkg: github.com/majordomus/majordomus/server, desc: surfaces are above this package }
            - { pkg: github.com/majordomus/majordomus/internal/app, desc: the wiring is above this package }
            - { pkg: github.com/majordomus/majordomus/internal/client, desc: surfaces are above this package }
            - { pkg: github.com/gin-gonic/gin, desc: HTTP belongs in server }
            - { pkg: github.com/spf13/cobra, desc: the command line belongs in cli }
        sql:
          list-mode: lax
          files:
            - "!**/internal/store/*.go"
            - "!$test"
          deny:
            - { pkg: database/sql, desc: SQL belongs in store }
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/majordomus/majordomus]
