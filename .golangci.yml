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
            - "**/internal/{fault,execution,event,notice,plainjson,secret,version,when}/*.go"
            - "!$test"
          allow:
            - $gostd
            - github.com/majordomus/majordomus/internal/execution
            - github.com/majordomus/majordomus/internal/fault
            - github.com/majordomus/majordomus/internal/plainjson
            - github.com/majordomus/majordomus/internal/version
            - github.com/majordomus/majordomus/internal/when
        below-the-engine:
          list-mode: lax
          files:
            - "**/internal/{auth,capability,config,git,journal,process,store}/*.go"
            - "!$test"
          deny:
            - pkg: github.com/majordomus/majordomus/internal/engine
              desc: the engine is above this package
        below-the-features:
          list-mode: lax
          files:
            - "**/internal/{auth,capability,config,engine,git,journal,process,store}/*.go"
            - "!$test"
          deny:
            - { pkg: github.com/majordomus/majordomus/internal/builtin, desc: features are above this package }
            - { pkg: github.com/majordomus/majordomus/internal/command, desc: features are above this package }
            - { pkg: github.com/majordomus/majordomus/internal/ledger, desc: features are above this package }
        below-the-surfaces:
          list-mode: lax
          files:
            - "**/internal/{app,auth,builtin,capability,command,config,engine,git,journal,ledger,process,store}/*.go"
            - "!$test"
          deny:
            - { pkg: github.com/majordomus/majordomus/cli, desc: surfaces are above this package }
            - { pkg: github.com/majordomus/majordomus/server, desc: surfaces are above this package }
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
