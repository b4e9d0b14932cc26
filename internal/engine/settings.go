package engine

import (
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/sql"
)

// DialectKey is the setting that chooses the dialect.
const DialectKey = "gosql.dialect"

const timeZoneKey = "spark.sql.session.timeZone"

// settings never change once an engine has stored them.
type settings struct {
	values map[string]string // all that were set, variables included

	ansi, substitute bool
	reading          sql.Settings
	timeZone         string
	zone             datetime.Zone
	dialect          *sql.Dialect

	// functions holds the settings that only functions read.
	functions                  function.Env
	precisionLoss, chunkBase64 bool
	mapKeyPolicy               string

	warehouse, overwriteMode, parquetCodec, rowsPerFile string
	mergeSchema                                         bool
}

// setting is one that the engine follows.
type setting struct {
	initial func() string
	apply   func(s *settings, key, value string) error
}

var followed = map[string]setting{
	"spark.sql.ansi.enabled":                                                            flag(true, func(s *settings) *bool { return &s.ansi }),
	"spark.sql.ansi.doubleQuotedIdentifiers":                                            flag(false, func(s *settings) *bool { return &s.reading.DoubleQuotedIdentifiers }),
	"spark.sql.orderByOrdinal":                                                          unlessFlag(func(s *settings) *bool { return &s.reading.NoSortOrdinals }),
	"spark.sql.groupByOrdinal":                                                          unlessFlag(func(s *settings) *bool { return &s.reading.NoGroupOrdinals }),
	"spark.sql.legacy.parser.havingWithoutGroupByAsWhere":                               flag(false, func(s *settings) *bool { return &s.reading.HavingAsWhere }),
	"spark.sql.legacy.setopsPrecedence.enabled":                                         flag(false, func(s *settings) *bool { return &s.reading.EqualSetOperators }),
	"spark.sql.legacy.consecutiveStringLiterals.enabled":                                flag(false, func(s *settings) *bool { return &s.reading.QuotesEndStrings }),
	"spark.sql.optimizer.decorrelateExistsSubqueryLegacyIncorrectCountHandling.enabled": flag(false, func(s *settings) *bool { return &s.reading.NoEmptyGroups }),
	"spark.sql.cteRecursionLevelLimit":                                                  {func() string { return "100" }, (*settings).setRecursionLevels},
	"spark.sql.variable.substitute":                                                     flag(true, func(s *settings) *bool { return &s.substitute }),
	timeZoneKey:                                                                         {systemTimeZone, (*settings).setTimeZone},
	DialectKey:                                                                          {func() string { return sql.DefaultDialect }, (*settings).setDialect},

	"spark.sql.decimalOperations.allowPrecisionLoss": flag(true, func(s *settings) *bool { return &s.precisionLoss }),
	"spark.sql.chunkBase64String.enabled":            flag(true, func(s *settings) *bool { return &s.chunkBase64 }),
	"spark.sql.mapKeyDedupPolicy":                    text("EXCEPTION", func(s *settings) *string { return &s.mapKeyPolicy }, "exception", "last_win"),
	"spark.sql.function.concatBinaryAsString":        flag(false, func(s *settings) *bool { return &s.functions.ConcatAsString }),
	"spark.sql.function.eltOutputAsString":           flag(false, func(s *settings) *bool { return &s.functions.EltAsString }),
	"spark.sql.legacy.negativeIndexInArrayInsert":    flag(false, func(s *settings) *bool { return &s.functions.InsertBeforeIndex }),
	"spark.sql.legacy.javaCharsets":                  flag(false, func(s *settings) *bool { return &s.functions.JavaCharsets }),
	"spark.sql.legacy.codingErrorAction":             flag(false, func(s *settings) *bool { return &s.functions.ReplaceBadCoding }),

	"spark.sql.warehouse.dir":                  text("spark-warehouse", func(s *settings) *string { return &s.warehouse }),
	"spark.sql.files.maxRecordsPerFile":        text("0", func(s *settings) *string { return &s.rowsPerFile }),
	"spark.sql.sources.partitionOverwriteMode": text("STATIC", func(s *settings) *string { return &s.overwriteMode }, "static", "dynamic"),
	"spark.sql.parquet.mergeSchema":            flag(false, func(s *settings) *bool { return &s.mergeSchema }),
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

// unlessFlag is a setting that is true by default, and whose field says that it is not.
func unlessFlag(field func(*settings) *bool) setting {
	plain := flag(true, field)
	return setting{plain.initial, func(s *settings, key, value string) error {
		err := plain.apply(s, key, value)
		*field(s) = !*field(s)
		return err
	}}
}

// syntax returns the settings by which text is read.
func (s *settings) syntax() sql.Settings {
	syntax := s.reading
	syntax.DoubleQuotedIdentifiers = syntax.DoubleQuotedIdentifiers && s.ansi
	return syntax
}

func (s *settings) setRecursionLevels(key, value string) error {
	levels, err := strconv.ParseInt(strings.TrimSpace(value), 10, 32)
	if err != nil || levels == 0 || levels < -1 {
		return sqlerr.New("INVALID_CONF_VALUE.TYPE_MISMATCH", "The setting %s takes a positive number, or -1 for no limit, not '%s'.", key, value)
	}
	if s.reading.RecursionLevels = int(levels); levels < 0 {
		s.reading.RecursionLevels = math.MaxInt32
	}
	return nil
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
		"spark.hadoop.fs.", "spark.hadoop.dfs.", "spark.ui.enabled", "spark.ui.port",
		"spark.yarn.", "spark.kubernetes.", "spark.submit.", "spark.task.", "spark.locality.", "spark.speculation", "spark.excludeOnFailure.", "spark.network.")
}
