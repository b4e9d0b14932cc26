package mysqlserver

import (
	"context"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"vitess.io/vitess/go/mysql"
	"vitess.io/vitess/go/sqltypes"
	"vitess.io/vitess/go/vt/proto/query"
	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql"
	"github.com/gosql/gosql/sql/spark"
)

const mostPrepared = 16382

// prepare checks a statement, and returns its columns and the number of its parameters. Each run plans it anew.
func (c *connection) prepare(text string) (fields []*query.Field, markers uint16, err error) {
	count := c.countMarkers(text)
	if count > math.MaxUint16 {
		return nil, 0, newError(tooManyMarkers, "A statement may have at most %d parameters.", math.MaxUint16)
	} else if len(c.wire.PrepareData) >= mostPrepared {
		return nil, 0, newError(tooManyPrepared, "A connection may hold at most %d prepared statements. Close some.", mostPrepared)
	}
	err = c.attend(text, func(ctx context.Context) error {
		fields, err = c.fields(ctx, text, count, vector.Nulls(types.Null, 1))
		if count == 0 || !mayComeOfValues(err) {
			return err
		}
		// Some places, such as LIMIT, take no NULL. If no number will do either, the columns come with each result.
		fields, _ = c.fields(ctx, text, count, vector.Of[int32](types.Int, 1))
		return nil
	})
	return fields, uint16(count), err
}

func (c *connection) countMarkers(text string) (count int) {
	for tokens := c.server.env.Parser().NewStringTokenizer(text); ; {
		switch kind, _ := tokens.Scan(); {
		case kind == 0 || kind == sqlparser.LEX_ERROR:
			return count
		case kind == sqlparser.VALUE_ARG && text[tokens.Pos-1] == '?':
			count++
		}
	}
}

func mayComeOfValues(err error) bool {
	certain := []string{"", "PARSE_SYNTAX_ERROR", "UNSUPPORTED_FEATURE", "TABLE_OR_VIEW_NOT_FOUND", "UNRESOLVED_COLUMN", "UNRESOLVED_ROUTINE"}
	return !slices.Contains(certain, conditionOf(err))
}

// fields returns the columns that a query has when all its parameters have one value.
func (c *connection) fields(ctx context.Context, text string, markers int, value *vector.Vector) ([]*query.Field, error) {
	statement, err := c.parse(ctx, text, slices.Repeat([]sql.Argument{{Value: value}}, markers))
	written, ok := statement.(*spec.Query)
	if !ok {
		return nil, err
	}
	analyzed, err := c.engine.Analyze(ctx, written.Relation)
	if err != nil {
		return nil, err
	}
	return fieldsOf(analyzed.Schema()), nil
}

func (c *connection) arguments(ctx context.Context, prepared *mysql.PrepareData) ([]sql.Argument, error) {
	if prepared == nil {
		return nil, nil
	}
	arguments := make([]sql.Argument, prepared.ParamsCount)
	for i := range arguments {
		value, err := constantOf(prepared.BindVars["v"+strconv.Itoa(i+1)], query.Type(prepared.ParamsType[i]))
		if err == nil {
			arguments[i].Value, err = c.engine.Constant(ctx, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return arguments, nil
}

// constantOf gives a parameter the type that it would have as a literal. Vitess has turned it into text.
func constantOf(bound *query.BindVariable, declared query.Type) (spec.Expr, error) {
	text := string(bound.Value)
	switch {
	case bound.Type == sqltypes.Null:
		return &spec.Literal{}, nil
	case sqltypes.IsFloat(declared):
		return &spec.Cast{Expr: stringLiteral(text), Type: types.Double}, nil
	case sqltypes.IsNumber(declared):
		number, _ := spark.ParseExpr(text, spark.Options{})
		if literal, ok := number.(*spec.Literal); ok && literal.Type.IsNumeric() {
			return literal, nil
		}
		return nil, sqlerr.New("CAST_INVALID_INPUT", "The parameter '%s' is not a number of at most %d digits.", text, types.MaxPrecision)
	case declared == sqltypes.Date:
		return &spec.Literal{Type: types.Date, Text: text}, nil
	case declared == sqltypes.Datetime || declared == sqltypes.Timestamp:
		return &spec.Literal{Type: types.Timestamp, Text: text}, nil
	case declared == sqltypes.Text || !utf8.ValidString(text): // Vitess reads every BLOB as Text, and some drivers send bytes as a string.
		return &spec.Literal{Type: types.Binary, Text: text}, nil
	}
	return stringLiteral(text), nil
}
