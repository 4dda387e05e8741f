version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, misspell, nilerr, revive, unconvert, unparam, usestdlibvars, usetesting, wastedassign]
  settings:
    depguard:
      rules:
        runtime:
          files: ["**/runtimeapi/**"]
          deny:
            - {pkg: github.com/openapi2mcp/openapi2mcp/parse, desc: the runtime is copied into each server and must stand alone}
            - {pkg: github.com/openapi2mcp/openapi2mcp/gen, desc: the runtime is copied into each server and must stand alone}
        kin:
          files: ["!**/parse/**", "!**/bench/**", "!$test"]
          deny:
            - {pkg: github.com/getkin/kin-openapi, desc: only parse knows OpenAPI}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports, golines]
  settings:
    golines: {max-len: 140, shorten-comments: false, chain-split-dots: false}
    goimports:
      local-prefixes: [github.com/openapi2mcp]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
