package engine

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/sql"
)

// DialectKey is the setting that chooses the dialect.
const DialectKey = "gosql.dialect"

const timeZoneKey = "spark.sql.session.timeZone"

// settings never change once an engine has stored them.
type settings struct {
	values map[string]string // all that were set, variables included

	ansi, doubleQuotedIdentifiers, substitute bool
	timeZone                                  string
	zone                                      datetime.Zone
	dialect                                   *sql.Dialect

	warehouse, overwriteMode, parquetCodec, rowsPerFile string
}

// setting is one that the engine follows.
type setting struct {
	initial func() string
	apply   func(s *settings, key, value string) error
}

var followed = map[string]setting{
	"spark.sql.ansi.enabled":                 flag(true, func(s *settings) *bool { return &s.ansi }),
	"spark.sql.ansi.doubleQuotedIdentifiers": flag(false, func(s *settings) *bool { return &s.doubleQuotedIdentifiers }),
	"spark.sql.variable.substitute":          flag(true, func(s *settings) *bool { return &s.substitute }),
	timeZoneKey:                              {systemTimeZone, (*settings).setTimeZone},
	DialectKey:                               {func() string { return sql.DefaultDialect }, (*settings).setDialect},

	"spark.sql.warehouse.dir":                  text("spark-warehouse", func(s *settings) *string { return &s.warehouse }),
	"spark.sql.files.maxRecordsPerFile":        text("0", func(s *settings) *string { return &s.rowsPerFile }),
	"spark.sql.sources.partitionOverwriteMode": text("STATIC", func(s *settings) *string { return &s.overwriteMode }, "static", "dynamic"),
	"spark.sql.parquet.compression.codec":      text("snappy", func(s *settings) *string { return &s.parquetCodec }, "snappy", "zstd", "gzip", "none", "uncompressed"),
}

// text is a setting that takes one of some choices, in any case, or any value if there are none.
func text(initial string, field func(*settings) *string, choices ...string) setting {
	return setting{func() string { return initial }, func(s *settings, key, value string) error {
		if choices != nil && !slices.Contains(choices, strings.ToLower(value)) {
			return sqlerr.New("INVALID_CONF_VALUE.OUT_OF_RANGE_OF_OPTIONS", "The setting %s takes one of %s, not '%s'.", key, strings.Join(choices, ", "), value)
		}
		*field(s) = value
		return nil
	}}
}

func flag(initial bool, field func(*settings) *bool) setting {
	return setting{func() string { return strconv.FormatBool(initial) }, func(s *settings, key, value string) error {
		word := strings.ToLower(strings.TrimSpace(value))
		if word != "true" && word != "false" {
			return sqlerr.New("INVALID_CONF_VALUE.TYPE_MISMATCH", "The setting %s takes true or false, not '%s'.", key, value)
		}
		*field(s) = word == "true"
		return nil
	}}
}

func (s *settings) setTimeZone(key, value string) (err error) {
	if s.zone, err = datetime.LoadZone(value); err != nil || value == "" {
		return sqlerr.New("INVALID_CONF_VALUE.TIME_ZONE",
			"The setting %s takes a region such as America/Los_Angeles or an offset such as +01:00, without quotes, not: %s", key, value)
	}
	s.timeZone = value
	return nil
}

func (s *settings) setDialect(_, value string) (err error) {
	s.dialect, err = sql.Lookup(value)
	return err
}

func defaultSettings() *settings {
	s := &settings{values: map[string]string{}}
	for key, setting := range followed {
		_ = setting.apply(s, key, setting.initial()) // The defaults are valid.
	}
	return s
}

func (s *settings) clone() *settings {
	clone := *s
	clone.values = maps.Clone(s.values)
	return &clone
}

func (s *settings) set(key, value string) error {
	s.values[key] = value
	if setting, ok := followed[key]; ok {
		return setting.apply(s, key, value)
	}
	return checkUnfollowed(key, value)
}

func (s *settings) get(key string) (string, bool) {
	if value, ok := s.values[key]; ok {
		return value, true
	}
	if setting, ok := followed[key]; ok {
		return setting.initial(), true
	}
	value, ok := fixed[key]
	return value, ok
}

// variable looks up the name in ${name}.
func (s *settings) variable(name string) (string, bool) {
	if name, ok := strings.CutPrefix(name, "env:"); ok {
		return os.LookupEnv(name)
	}
	return s.get(name)
}

// Get returns the value of a setting or a variable.
func (e *Engine) Get(key string) (value string, ok bool) { return e.settings.Load().get(key) }

// Set changes a setting or a variable, for the statements that follow.
func (e *Engine) Set(key, value string) error {
	return e.change(key, func(s *settings, key string) error { return s.set(key, value) })
}

// Reset gives a setting or a variable the value that it had when the engine was made.
func (e *Engine) Reset(key string) error {
	return e.change(key, func(s *settings, key string) error {
		if value, ok := e.initial.values[key]; ok {
			return s.set(key, value)
		}
		delete(s.values, key)
		if setting, ok := followed[key]; ok {
			return setting.apply(s, key, setting.initial())
		}
		return nil
	})
}

func (e *Engine) resetAll() {
	e.changing.Lock()
	defer e.changing.Unlock()
	e.settings.Store(e.initial)
}

func (e *Engine) change(key string, change func(s *settings, key string) error) error {
	key = withoutHivePrefix(key)
	if IsStatic(key) {
		return sqlerr.New("CANNOT_MODIFY_CONFIG", "The setting %s cannot change while a session runs. Give it when the session starts.", key)
	}
	e.changing.Lock()
	defer e.changing.Unlock()
	s := e.settings.Load().clone()
	if err := change(s, key); err != nil {
		return err
	}
	e.settings.Store(s)
	return nil
}

// withoutHivePrefix removes what scripts written for Hive put before a variable's name.
func withoutHivePrefix(key string) string {
	return strings.TrimPrefix(strings.TrimPrefix(key, "hivevar:"), "hiveconf:")
}

// IsStatic reports whether a setting is read only when a session starts.
func IsStatic(key string) bool {
	return hasAnyPrefix(key, "spark.master", "spark.app.", "spark.driver.", "spark.executor.", "spark.local.dir", "spark.default.parallelism", "spark.sql.warehouse.dir",
		"spark.hadoop.fs.", "spark.hadoop.dfs.")
}
