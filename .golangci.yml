version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - unconvert
  settings:
    # Imports run one way. Each of the lower parts lists all that it may import
    # of this module, and each of the upper ones what it may not.
    depguard:
      rules:
        values:
          files: ["**/internal/values/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: example.com/postrider/, desc: imports run one way }]
          allow:
            - example.com/postrider/internal/values
        share:
          files: ["**/internal/share/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: example.com/postrider/, desc: imports run one way }]
          allow:
            - example.com/postrider/internal/share
            - example.com/postrider/internal/values
        pg:
          files: ["**/internal/pg/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: example.com/postrider/, desc: imports run one way }]
          allow:
            - example.com/postrider/internal/pg
            - example.com/postrider/internal/values
            - example.com/postrider/internal/share
        auth:
          files: ["**/internal/auth/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: example.com/postrider/, desc: imports run one way }]
          allow:
            - example.com/postrider/internal/auth
            - example.com/postrider/internal/values
            - example.com/postrider/internal/share
            - example.com/postrider/internal/pg
        queue:
          files: ["**/internal/queue/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: example.com/postrider/, desc: imports run one way }]
          allow:
            - example.com/postrider/internal/queue
            - example.com/postrider/internal/values
            - example.com/postrider/internal/share
            - example.com/postrider/internal/pg
        endpoints:
          files: ["**/internal/endpoints/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: example.com/postrider/, desc: imports run one way }]
          allow:
            - example.com/postrider/internal/endpoints
            - example.com/postrider/internal/values
            - example.com/postrider/internal/share
            - example.com/postrider/internal/pg
            - example.com/postrider/internal/auth
            - example.com/postrider/internal/queue
            - example.com/postrider/signing
        catalogue:
          files: ["**/internal/catalogue/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: example.com/postrider/, desc: imports run one way }]
          allow:
            - example.com/postrider/internal/catalogue
            - example.com/postrider/internal/values
            - example.com/postrider/internal/share
            - example.com/postrider/internal/pg
            - example.com/postrider/internal/auth
        history:
          files: ["**/internal/history/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: example.com/postrider/, desc: imports run one way }]
          allow:
            - example.com/postrider/internal/history
            - example.com/postrider/internal/values
            - example.com/postrider/internal/share
            - example.com/postrider/internal/pg
            - example.com/postrider/internal/auth
            - example.com/postrider/internal/queue
            - example.com/postrider/internal/endpoints
        records:
          files: ["**/internal/tenants/**", "**/internal/stats/**", "**/internal/mail/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: example.com/postrider/, desc: imports run one way }]
          allow:
            - example.com/postrider/internal/tenants
            - example.com/postrider/internal/mail
            - example.com/postrider/internal/values
            - example.com/postrider/internal/share
            - example.com/postrider/internal/pg
            - example.com/postrider/internal/auth
            - example.com/postrider/internal/queue
            - example.com/postrider/internal/endpoints
            - example.com/postrider/internal/history
        observe:
          files: ["**/internal/observe/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: example.com/postrider/, desc: imports run one way }]
          allow:
            - example.com/postrider/internal/observe
            - example.com/postrider/internal/values
            - example.com/postrider/internal/share
            - example.com/postrider/internal/pg
            - example.com/postrider/internal/auth
            - example.com/postrider/internal/queue
            - example.com/postrider/internal/endpoints
            - example.com/postrider/internal/history
        retention:
          files: ["**/internal/retention/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: example.com/postrider/, desc: imports run one way }]
          allow:
            - example.com/postrider/internal/retention
            - example.com/postrider/delivery
            - example.com/postrider/internal/tenants
            - example.com/postrider/internal/stats
            - example.com/postrider/internal/mail
            - example.com/postrider/internal/values
            - example.com/postrider/internal/share
            - example.com/postrider/internal/pg
            - example.com/postrider/internal/auth
            - example.com/postrider/internal/queue
            - example.com/postrider/internal/endpoints
            - example.com/postrider/internal/history
        migrations:
          files: ["**/migrations/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: example.com/postrider/, desc: imports run one way }]
          allow:
            - example.com/postrider/migrations
            - example.com/postrider/internal/values
            - example.com/postrider/internal/share
            - example.com/postrider/internal/pg
            - example.com/postrider/internal/auth
            - example.com/postrider/internal/queue
            - example.com/postrider/internal/endpoints
        cli:
          files: ["**/internal/cli/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: example.com/postrider/, desc: imports run one way }]
          allow:
            - example.com/postrider/internal/cli
            - example.com/postrider/internal/values
            - example.com/postrider/client
            - example.com/postrider/receiver
            - example.com/postrider/signing
        delivery:
          files: ["**/delivery/**", "!$test"]
          deny:
            - { pkg: example.com/postrider/internal/retention, desc: imports run one way }
            - { pkg: example.com/postrider/api, desc: imports run one way }
            - { pkg: example.com/postrider/web, desc: imports run one way }
            - { pkg: example.com/postrider/internal/node, desc: imports run one way }
            - { pkg: example.com/postrider/internal/cli, desc: imports run one way }
            - { pkg: example.com/postrider/internal/dev, desc: imports run one way }
            - { pkg: example.com/postrider/internal/test, desc: imports run one way }
        api:
          files: ["**/api/**", "!$test"]
          deny:
            - { pkg: example.com/postrider/web, desc: imports run one way }
            - { pkg: example.com/postrider/internal/node, desc: imports run one way }
            - { pkg: example.com/postrider/internal/cli, desc: imports run one way }
            - { pkg: example.com/postrider/internal/dev, desc: imports run one way }
            - { pkg: example.com/postrider/internal/test, desc: imports run one way }
        web:
          files: ["**/web/**", "!$test"]
          deny:
            - { pkg: example.com/postrider/api, desc: imports run one way }
            - { pkg: example.com/postrider/internal/node, desc: imports run one way }
            - { pkg: example.com/postrider/internal/cli, desc: imports run one way }
            - { pkg: example.com/postrider/internal/dev, desc: imports run one way }
            - { pkg: example.com/postrider/internal/test, desc: imports run one way }
        node:
          files: ["**/internal/node/**", "!$test"]
          deny:
            - { pkg: example.com/postrider/internal/cli, desc: imports run one way }
            - { pkg: example.com/postrider/internal/dev, desc: imports run one way }
            - { pkg: example.com/postrider/internal/test, desc: imports run one way }
        public:
          files: ["**/client/**", "**/receiver/**", "**/signing/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: example.com/postrider/, desc: other programs import these packages }]
          allow: [example.com/postrider/receiver, example.com/postrider/signing]
  exclusions:
    presets:
      - std-error-handling

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
