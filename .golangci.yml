version: "2"

run:
  timeout: 20m

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - exhaustive
    - gocheckcompilerdirectives
    - gocritic
    - godox
    - intrange
    - makezero
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      # Data flows one way, and only the second program knows the cluster.
      rules:
        sim:
          files: ["**/sim/**", "!$test"]
          deny:
            - {pkg: github.com/oddsmith/oddsmith/analysis, desc: sim knows no statistics}
            - {pkg: github.com/oddsmith/oddsmith/report, desc: sim prints nothing}
            - {pkg: github.com/oddsmith/oddsmith/configs, desc: the engine knows no game}
        analysis:
          files: ["**/analysis/**", "!$test"]
          deny:
            - {pkg: github.com/oddsmith/oddsmith/report, desc: analysis prints nothing}
        local:
          files: ["**/sim/**", "**/analysis/**", "**/report/**", "**/cmd/internal/cli/**", "**/cmd/oddsmith/**"]
          deny:
            - {pkg: go.temporal.io, desc: oddsmith itself needs no cluster}
    errorlint:
      errorf: false # %v is how an error is quoted without becoming part of the API
    exhaustive:
      # A default does not excuse a missing kind, or it would swallow each new one.
      default-signifies-exhaustive: false
      ignore-types: '^(reflect|github\.com/xuri|go\.temporal\.io|go\.yaml\.in|google\.golang\.org)\b'
    gocritic:
      disabled-checks: [ifElseChain, singleCaseSwitch]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,*testing.B,testing.TB"}]
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
    staticcheck:
      checks: [all, -ST1000, -ST1003, -ST1020, -ST1021, -ST1022, -QF1001, -QF1008]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Doc comments are required of what is promised: the packages outside internal/.
      - {path: internal/, linters: [revive], text: "^exported:"}
      # float64(x*y) + z stops a processor from fusing the two, which would change results.
      - {linters: [unconvert], source: 'float64\('}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
