version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, revive, unconvert, unparam]
  settings:
    gocritic:
      disable-all: true
      enabled-checks: [assignOp, initClause, ruleguard]
      settings:
        ruleguard:
          failOn: all
          rules: ${base-path}/internal/dev/lint/rules.go
  exclusions:
    generated: disable
    presets: [std-error-handling]
    # Exceptions go here, and not in nolint comments. The linter's cache is shared by all checkouts,
    # and it looks for such a comment in the checkout that filled it, which may be gone.
    rules:
      - path: internal/ui/web/upload\.go
        linters: [errorlint]
        text: comparing with ==
      - path: internal/dev/bench/percall\.go # net/rpc requires the result
        linters: [unparam]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
