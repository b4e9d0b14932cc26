version: "2"
run:
  build-tags: [integration]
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
    # Imports point down the layers of docs/architecture.md, here from the top: each
    # layer is denied what the one above is denied, and that layer too. Tests may reach up.
    depguard:
      rules:
        vitess:
          files: ["!**/sql/mysql/**", "!**/internal/mysqlserver/**"]
          deny: [{pkg: vitess.io, desc: it registers flags in every program that links it}]
        mysql-dialect:
          files: ["**/*.go", "!$test", "!**/cmd/**", "!**/internal/mysqlserver/**"]
          deny: [{pkg: github.com/gosql/gosql/sql/mysql, desc: only a program may choose to link Vitess},
            {pkg: github.com/gosql/gosql/internal/mysqlserver, desc: only a program may choose to link Vitess}]
        connect:
          files: ["**/internal/{connect,serve}/*.go", "!$test"]
          deny: [{pkg: github.com/gosql/gosql/dataframe, desc: what both need belongs in internal/frame},
            {pkg: github.com/gosql/gosql/session}, {pkg: github.com/gosql/gosql/internal/shell}]
        session:
          files: ["**/session/*.go", "!$test"]
          deny: [
            &connect {pkg: github.com/gosql/gosql/internal/connect},
            &shell {pkg: github.com/gosql/gosql/internal/shell},
            &output {pkg: github.com/gosql/gosql/internal/output}]
        dataframe:
          files: ["**/dataframe/**", "**/internal/jobpage/*.go", "!$test"]
          deny: [*connect, *shell, *output,
            &session {pkg: github.com/gosql/gosql/session}]
        frame:
          files: ["**/internal/frame/*.go", "!$test"]
          deny: [*connect, *shell, *output, *session, {pkg: github.com/gosql/gosql/dataframe}]
        engine:
          files: ["**/internal/engine/*.go", "!$test"]
          deny: [*connect, *shell, *output, *session,
            {pkg: github.com/gosql/gosql/internal/jobpage},
            &frame {pkg: github.com/gosql/gosql/internal/frame},
            &dataframe {pkg: github.com/gosql/gosql/dataframe}]
        planner:
          files: ["**/planner/**", "!$test"]
          deny: [*connect, *shell, *output, *session, *frame, *dataframe,
            &engine {pkg: github.com/gosql/gosql/internal/engine}]
        sql-and-catalog:
          files: ["**/sql/*.go", "**/sql/{spark,mysql,internal}/**", "**/internal/catalog/*.go", "!$test"]
          list-mode: lax
          allow: &plans [github.com/gosql/gosql/planner/plan, github.com/gosql/gosql/planner/spec]
          deny: [*connect, *shell, *output, *session, *frame, *dataframe, *engine,
            &planner {pkg: github.com/gosql/gosql/planner}]
        plans:
          files: ["**/planner/{plan,spec}/*.go", "!$test"]
          list-mode: lax
          allow: *plans
          deny: [*connect, *shell, *output, *session, *frame, *dataframe, *engine, *planner,
            &sql {pkg: github.com/gosql/gosql/sql},
            &catalog {pkg: github.com/gosql/gosql/internal/catalog}]
        operators:
          files: ["**/internal/{function,expr,exec}/**", "!$test"]
          deny: [*connect, *shell, *output, *session, *frame, *dataframe, *engine, *planner, *sql, *catalog]
        rdd:
          files: ["**/rdd/*.go", "!$test"]
          deny: [*connect, *shell, *output, *session, *frame, *dataframe, *engine, *planner, *sql, *catalog,
            &function {pkg: github.com/gosql/gosql/internal/function},
            &expr {pkg: github.com/gosql/gosql/internal/expr},
            &exec {pkg: github.com/gosql/gosql/internal/exec},
            {pkg: github.com/gosql/gosql/storage/format}, {pkg: github.com/gosql/gosql/storage/parquet}]
        storage-and-scheduler:
          files: ["**/storage/**", "**/internal/{scheduler,remote}/*.go", "**/internal/cluster/**", "!$test", "!**/storagetest/*.go"]
          deny: [*connect, *shell, *output, *session, *frame, *dataframe, *engine, *planner, *sql, *catalog, *function, *expr, *exec,
            &rdd {pkg: github.com/gosql/gosql/rdd}]
        values:
          files: ["**/internal/{types,sqlerr,memory,decimal,datetime,vector,simd,hashtable,codec,blocks,javatext,keyed,arrowconv,wire,settings,inspect,hadooprpc}/*.go", "!$test"]
          deny: [*connect, *shell, *output, *session, *frame, *dataframe, *engine, *planner, *sql, *catalog, *function, *expr, *exec, *rdd,
            &storage {pkg: github.com/gosql/gosql/storage},
            &scheduler {pkg: github.com/gosql/gosql/internal/scheduler},
            &remote {pkg: github.com/gosql/gosql/internal/remote}]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
