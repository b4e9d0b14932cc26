package mysqlserver

import (
	"errors"
	"strings"

	"vitess.io/vitess/go/mysql/sqlerror"

	"github.com/gosql/gosql/internal/sqlerr"
)

// code is MySQL's number and SQLSTATE for a kind of error.
type code struct {
	number sqlerror.ErrorCode
	state  string
}

var (
	accessDenied        = code{1045, "28000"}
	unknownThread       = code{1094, "HY000"}
	unknownError        = code{1105, "HY000"}
	packetTooLarge      = code{1153, "08S01"}
	unknownVariable     = code{1193, "HY000"}
	incompleteRollback  = code{1196, "HY000"}
	wrongValue          = code{1231, "42000"}
	tooManyMarkers      = code{1390, "HY000"}
	tooManyPrepared     = code{1461, "42000"}
	outOfRange          = code{1690, "22003"}
	readOnlyTransaction = code{1792, "25006"}
	needsTLS            = code{3159, "HY000"}

	errShutdown    = newError(code{1053, "08S01"}, "The server is shutting down.")
	errInterrupted = newError(code{1317, "70100"}, "Query execution was interrupted")
	errTimeout     = newError(code{3024, "HY000"}, "Query execution was interrupted: it took longer than max_execution_time")
)

// codes has MySQL's nearest code for Spark's conditions, each without its subclass.
var codes = map[string]code{
	"AMBIGUOUS_REFERENCE":               {1052, "23000"},
	"ARITHMETIC_OVERFLOW":               outOfRange,
	"BINARY_ARITHMETIC_OVERFLOW":        outOfRange,
	"CAST_INVALID_INPUT":                {1292, "22007"},
	"CAST_OVERFLOW":                     outOfRange,
	"CAST_OVERFLOW_IN_TABLE_INSERT":     {1264, "22003"},
	"COLUMN_ALREADY_EXISTS":             {1060, "42S21"},
	"CONCURRENT_WRITE":                  {1213, "40001"},
	"DIVIDE_BY_ZERO":                    {1365, "22012"},
	"EXCEED_LIMIT_LENGTH":               {1406, "22001"},
	"INSERT_COLUMN_ARITY_MISMATCH":      {1136, "21S01"},
	"INVALID_CONF_VALUE":                wrongValue,
	"MISSING_AGGREGATION":               {1055, "42000"},
	"MISSING_GROUP_BY":                  {1140, "42000"},
	"NUMERIC_VALUE_OUT_OF_RANGE":        outOfRange,
	"NUM_COLUMNS_MISMATCH":              {1222, "21000"},
	"PARSE_EMPTY_STATEMENT":             {1065, "42000"},
	"PARSE_SYNTAX_ERROR":                {1064, "42000"},
	"PATH_NOT_FOUND":                    {1017, "HY000"},
	"REMAINDER_BY_ZERO":                 {1365, "22012"},
	"SCALAR_SUBQUERY_TOO_MANY_ROWS":     {1242, "21000"},
	"SCHEMA_ALREADY_EXISTS":             {1007, "HY000"},
	"SCHEMA_NOT_FOUND":                  {1049, "42000"},
	"TABLE_OR_VIEW_ALREADY_EXISTS":      {1050, "42S01"},
	"TABLE_OR_VIEW_NOT_FOUND":           {1146, "42S02"},
	"TEMP_TABLE_OR_VIEW_ALREADY_EXISTS": {1050, "42S01"},
	"UNRESOLVED_COLUMN":                 {1054, "42S22"},
	"UNRESOLVED_ROUTINE":                {1305, "42000"},
	"UNSUPPORTED_FEATURE":               {1235, "42000"},
	"WRONG_NUM_ARGS":                    {1582, "42000"},
}

func newError(c code, format string, args ...any) *sqlerror.SQLError {
	return sqlerror.NewSQLErrorf(c.number, c.state, format, args...)
}

// conditionOf returns the condition of an error without its subclass, or "".
func conditionOf(err error) string {
	named, ok := errors.AsType[*sqlerr.Error](err)
	if !ok {
		return ""
	}
	class, _, _ := strings.Cut(named.Condition, ".")
	return class
}

// clientError returns an error in the one form whose code Vitess passes on.
func clientError(err error) error {
	if ready, ok := errors.AsType[*sqlerror.SQLError](err); ok {
		return ready
	} else if err == nil {
		return nil
	}
	c, ok := codes[conditionOf(err)]
	if !ok {
		c = unknownError
	}
	return newError(c, "%v", err)
}
