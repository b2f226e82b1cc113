# What this repository's own server can run. docs/commands.md has every key.
verify: [test, lint]

commands:
  test:
    title: Run every test
    run: make test
    timeout: 20m
  test-go:
    title: Run the Go tests
    description: The quick ones by default. ./... is all of them.
    run: go test "$PARAM_PACKAGE"
    timeout: 15m
    params:
      package:
        type: string
        description: The packages to test.
        default: ./internal/engine/...
        pattern: '^\./'
  lint:
    title: Run the linters
    run: make lint
    timeout: 20m
  format:
    title: Format the Go code
    effect: repository_mutation
    run: [go, fmt, ./...]
  generate:
    title: Write the generated files
    effect: repository_mutation
    run: make generate
  log:
    title: Show the latest commits
    run: git log --color --oneline --stat --max-count "$PARAM_COUNT"
    params:
      count: {type: integer, description: How many commits., default: 10}
