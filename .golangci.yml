version: "2"
linters:
  enable: [errorlint, gocritic, lll, misspell, revive, unconvert, unparam]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (*os.File).Close]
    gocritic:
      disabled-checks: [ifElseChain]
    lll:
      line-length: 120
      tab-width: 4
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: var-naming
        - name: error-strings
    staticcheck:
      checks: [all, -QF1*]
  exclusions:
    rules:
      - {path: _test\.go, linters: [lll]} # a line of a capture is one line
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
