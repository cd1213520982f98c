version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - misspell
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
  exclusions:
    presets:
      - std-error-handling
    paths:
      - node_modules
    rules:
      # Only the wasip1 build reads it.
      - {path: abi/guest/guest.go, linters: [unused], text: registered}
  settings:
    misspell:
      ignore-rules: [averageifs]
    depguard:
      # cmd → craftpkg-tool → host → components-dir → catalog → abi. Tests may import upwards.
      rules:
        abi:
          list-mode: strict
          files: ["${config-path}/abi/**", "!${config-path}/abi/craftpkg/**", "!$test"]
          allow:
            - $gostd
            - github.com/crafthost/crafthost/abi
        abi-craftpkg:
          list-mode: strict
          files: ["${config-path}/abi/craftpkg/**", "!$test"]
          allow:
            - $gostd
            - github.com/crafthost/crafthost/abi
            - github.com/klauspost/compress/zstd
            - github.com/minio/sha256-simd
        catalog:
          list-mode: lax
          files: ["${config-path}/catalog/**", "!$test"]
          allow:
            - github.com/crafthost/crafthost/abi
            - github.com/crafthost/crafthost/catalog
          deny:
            - pkg: github.com/crafthost/crafthost
              desc: imports run one way, from cmd down to abi
        components-dir:
          list-mode: lax
          files: ["${config-path}/components-dir/**", "!$test"]
          allow:
            - github.com/crafthost/crafthost/abi
            - github.com/crafthost/crafthost/catalog
            - github.com/crafthost/crafthost/components-dir
            - github.com/crafthost/crafthost/internal
          deny:
            - pkg: github.com/crafthost/crafthost
              desc: imports run one way, from cmd down to abi
        host:
          list-mode: lax
          files: ["${config-path}/host/**", "!${config-path}/host/server/hosttest/**", "!$test"]
          allow:
            - github.com/crafthost/crafthost/abi
            - github.com/crafthost/crafthost/catalog
            - github.com/crafthost/crafthost/components-dir
            - github.com/crafthost/crafthost/internal
            - github.com/crafthost/crafthost/host
          deny:
            - pkg: github.com/crafthost/crafthost
              desc: imports run one way, from cmd down to abi
        craftpkg-tool:
          list-mode: lax
          files: ["${config-path}/craftpkg-tool/**", "!$test"]
          allow:
            - github.com/crafthost/crafthost/abi
            - github.com/crafthost/crafthost/catalog
            - github.com/crafthost/crafthost/components-dir
            - github.com/crafthost/crafthost/internal
            - github.com/crafthost/crafthost/host
            - github.com/crafthost/crafthost/craftpkg-tool
          deny:
            - pkg: github.com/crafthost/crafthost
              desc: imports run one way, from cmd down to abi
        applications:
          list-mode: lax
          files: ["${config-path}/packages/**", "!$test"]
          allow:
            - github.com/crafthost/crafthost/abi
            - github.com/crafthost/crafthost/packages
          deny:
            - pkg: github.com/crafthost/crafthost
              desc: an application gets nothing that an outside author lacks
        word:
          list-mode: lax
          files: ["${config-path}/packages/word/**"]
          allow:
            - github.com/crafthost/crafthost/packages/word
            - github.com/crafthost/crafthost/packages/internal
          deny:
            - pkg: github.com/crafthost/crafthost/packages
              desc: applications do not import each other
        sheet:
          list-mode: lax
          files: ["${config-path}/packages/sheet/**"]
          allow:
            - github.com/crafthost/crafthost/packages/sheet
            - github.com/crafthost/crafthost/packages/internal
          deny:
            - pkg: github.com/crafthost/crafthost/packages
              desc: applications do not import each other
        panels:
          list-mode: lax
          files: ["${config-path}/packages/panels/**"]
          allow:
            - github.com/crafthost/crafthost/packages/panels
          deny:
            - pkg: github.com/crafthost/crafthost/packages
              desc: applications do not import each other
        outside-applications:
          list-mode: lax
          files: ["$all", "!${config-path}/packages/**", "!${config-path}/cmd/craftbench/**"]
          deny:
            - pkg: github.com/crafthost/crafthost/packages
              desc: the host knows no document format

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
