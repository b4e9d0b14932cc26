package connect

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/gosql/gosql/internal/sqlerr"
)

// contained keeps a fault in one client's request from ending the others'.
func contained(work func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("internal error", "fault", fault, "stack", string(debug.Stack()))
			err = sqlerr.New("INTERNAL_ERROR", "%v", fault)
		}
	}()
	return work()
}

// syntaxError is an error of a parser.
type syntaxError struct{ error }

func (e syntaxError) Unwrap() error { return e.error }

// placedIn adds to an error the line and the position that it has in some text.
func placedIn(text string, err error) error {
	cause, ok := errors.AsType[*sqlerr.Error](err)
	if !ok || cause.At == (sqlerr.Span{}) || cause.At.Start < 0 || cause.At.Start > len(text) {
		return err
	}
	before := text[:cause.At.Start]
	position := len([]rune(before[strings.LastIndexByte(before, '\n')+1:]))
	return sqlerr.New(cause.Condition, "%s (line %d, pos %d)", cause.Message, strings.Count(before, "\n")+1, position)
}

func errSyntax(text string, err error) error {
	if err == nil {
		return nil
	}
	return syntaxError{placedIn(text, err)}
}

func errInvalidPlan(format string, args ...any) error {
	return sqlerr.New("CONNECT_INVALID_PLAN", format, args...)
}

// refusal is the error for a message whose choice is none that gosql carries out.
func refusal(m proto.Message) error {
	kind, field := m.ProtoReflect().Descriptor().Name(), chosen(m.ProtoReflect())
	if field == nil {
		return errInvalidPlan("A message of the kind %s is missing, empty, or from a later protocol than Spark 4.1's.", kind)
	}
	name := string(field.Name())
	for _, family := range refusedFamilies {
		for word := range strings.FieldsSeq(family.words) {
			if strings.Contains(name, word) {
				return sqlerr.Unsupported("%s (%s)", family.name, name)
			}
		}
	}
	return sqlerr.Unsupported("the %s %s", strings.ToLower(string(kind)), name)
}

// refusedFamilies has the words by which the protocol's names tell of the features that users know.
var refusedFamilies = []struct{ name, words string }{
	{"streaming", "stream watermark with_state"},
	{"Python UDFs or other user code", "user_defined register_ map_partitions group_map typed_aggregate"},
	{"machine learning", "ml_"},
}

// The Java classes by which clients choose their exceptions.
const (
	analysisClass     = "org.apache.spark.sql.AnalysisException"
	runtimeClass      = "org.apache.spark.SparkRuntimeException"
	generalClass      = "org.apache.spark.SparkException"
	dateTimeClass     = "java.time.DateTimeException"
	numberFormatClass = "java.lang.NumberFormatException"
)

func classOf(err error, e *sqlerr.Error) string {
	if _, ok := errors.AsType[syntaxError](err); ok && e.Condition != "UNSUPPORTED_FEATURE" {
		return "org.apache.spark.sql.catalyst.parser.ParseException"
	}
	switch main, detail, _ := strings.Cut(e.Condition, "."); main {
	case "UNSUPPORTED_FEATURE":
		if detail == "" {
			return "java.lang.UnsupportedOperationException"
		}
	case "CAST_INVALID_INPUT":
		return castClass(e.Message)
	case "DIVIDE_BY_ZERO", "REMAINDER_BY_ZERO", "INTERVAL_DIVIDED_BY_ZERO", "ARITHMETIC_OVERFLOW", "BINARY_ARITHMETIC_OVERFLOW", "INTERVAL_ARITHMETIC_OVERFLOW",
		"CAST_OVERFLOW", "CAST_OVERFLOW_IN_TABLE_INSERT", "DATETIME_OVERFLOW", "NUMERIC_VALUE_OUT_OF_RANGE", "NUMERIC_OUT_OF_SUPPORTED_RANGE":
		return "java.lang.ArithmeticException"
	case "INVALID_ARRAY_INDEX", "INVALID_ARRAY_INDEX_IN_ELEMENT_AT", "INVALID_BITMAP_POSITION":
		return "java.lang.ArrayIndexOutOfBoundsException"
	case "CANNOT_PARSE_TIMESTAMP", "DATETIME_FIELD_OUT_OF_BOUNDS", "INVALID_FRACTION_OF_SECOND", "INVALID_TIMEZONE":
		return dateTimeClass
	case "INVALID_CONF_VALUE", "CONVERSION_INVALID_INPUT", "ILLEGAL_DAY_OF_WEEK", "INVALID_URL", "CANNOT_DECODE_URL", "INVALID_INTERVAL_FORMAT":
		return "java.lang.IllegalArgumentException"
	case "INCONSISTENT_BEHAVIOR_CROSS_VERSION":
		return "org.apache.spark.SparkUpgradeException"
	case "SQL_CONF_NOT_FOUND":
		return "org.apache.spark.SparkNoSuchElementException"
	case "CONNECT_INVALID_PLAN":
		return "org.apache.spark.sql.connect.common.InvalidPlanInput"
	case "INVALID_HANDLE", "INVALID_CURSOR", "OPERATION_CANCELED":
		return "org.apache.spark.SparkSQLException"
	case "FAILED_READ_FILE", "MALFORMED_RECORD_IN_PARSING", "CANNOT_MERGE_SCHEMAS", "SCALAR_SUBQUERY_TOO_MANY_ROWS", "SPARK_JOB_CANCELLED", "INTERNAL_ERROR":
		return generalClass
	case "USER_RAISED_EXCEPTION", "DUPLICATED_MAP_KEY", "EXCEED_LIMIT_LENGTH", "COLLECTION_SIZE_LIMIT_EXCEEDED", "LOCATION_ALREADY_EXISTS":
		return runtimeClass
	}
	if strings.HasPrefix(e.State(), "22") { // a fault in the data
		return runtimeClass
	}
	return analysisClass
}

// castClass goes by the type that a failed cast names last.
func castClass(message string) string {
	_, target, _ := strings.CutLast(message, "is not a valid ")
	switch {
	case strings.HasPrefix(target, "DATE"), strings.HasPrefix(target, "TIME"):
		return dateTimeClass
	case strings.HasPrefix(target, "BOOLEAN"):
		return runtimeClass
	}
	return numberFormatClass
}

// longestMessage keeps an error within the 8 KB of trailers that clients take. It stands there twice, escaped.
const longestMessage = 1500

// statusOf returns an error in the form from which a client makes its exception.
func statusOf(err error) error {
	if _, ready := status.FromError(err); ready {
		return err
	}
	class, details, message, suffix := generalClass, map[string]string{}, err.Error(), ""
	if e, ok := errors.AsType[*sqlerr.Error](err); ok {
		class, details["errorClass"], message = classOf(err, e), e.Condition, e.Error()
		if state := e.State(); state != "" {
			details["sqlState"], suffix = state, " SQLSTATE: "+state
		}
	} else if errors.Is(err, context.Canceled) {
		return status.FromContextError(err).Err()
	}
	if len(message) > longestMessage {
		message = message[:longestMessage] + "..."
	}
	details["classes"] = fmt.Sprintf("[%q]", class)
	plain := status.New(codes.Internal, strings.ToValidUTF8(message, "?")+suffix)
	detailed, _ := plain.WithDetails(&errdetails.ErrorInfo{Reason: class, Domain: "org.apache.spark", Metadata: details}) // It fails only for the code OK.
	return detailed.Err()
}
