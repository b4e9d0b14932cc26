version: "2"
linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, intrange, misspell, modernize, nilerr, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    revive:
      rules:
        - name: context-as-argument
        - name: error-naming
        - name: exported
          arguments: [disableChecksOnMethods, disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: var-naming
    staticcheck:
      # Error messages are Spark's sentences, capitals and all.
      checks: [all, -ST1005, -QF1008]
    depguard:
      rules:
        vitess:
          files: ["!**/sql/mysql/**"]
          deny: [{pkg: vitess.io, desc: it registers flags in every program that links it}]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
