// Package mysql adds the "mysql" dialect to a program that imports it.
//
// Vitess parses the text, and this package lowers its tree to the plan that all
// dialects share. The syntax is MySQL's; types, functions and results are Spark's.
// Whatever the plan cannot express is refused by name.
//
// Vitess registers glog's command-line flags, -v among them, in any program that links it.
package mysql

import (
	"cmp"
	"errors"
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql"
	"github.com/gosql/gosql/sql/spark"
)

func init() {
	sql.Register(&sql.Dialect{
		Name: "mysql", Parse: Parse, Loose: true,
		Syntax: sql.Syntax{HashComments: true, SpaceAfterDashes: true, CodeComments: true},
	})
}

// Parse reads one statement.
//
// Beyond MySQL's own it takes the few of Spark's that a session cannot do without:
// SET and RESET of a dotted key, CREATE TEMPORARY VIEW and DESCRIBE QUERY.
func Parse(text string, options sql.Options) (spec.Statement, error) {
	return ParseOn(nil, text, options)
}

// ParseOn is Parse for the clients of a server. The host may be nil.
func ParseOn(host Host, text string, options sql.Options) (spec.Statement, error) {
	parser, err := sqlparser.New(sqlparser.Options{})
	if err = cmp.Or(err, spark.CheckLength(len(text))); err != nil {
		return nil, err
	}
	s := scan(parser, text)
	temporary, describe := s.temporaryView(), s.at(0, "describe", "query") || s.at(0, "desc", "query")
	switch {
	case s.isSetting():
		return parseSetting(text, options)
	case temporary > 0 && s.namesFormat():
		return spark.Parse(text, options)
	case temporary > 0:
		s.blank(temporary, temporary)
	case describe && len(s.tokens) > 3:
		s.blank(0, 1)
	}
	if err := s.prepare(options); err != nil {
		return nil, err
	}
	tree, err := parser.ParseStrictDDL(string(s.text))
	if err != nil {
		return nil, s.syntaxError(err)
	}
	l := &lowerer{source: s, host: host, arguments: options.Arguments}
	statement := l.hostedStatement(tree)
	if statement == nil {
		statement = l.statement(tree)
		l.checkNothingDropped()
	}
	if l.err != nil {
		return nil, l.err
	}
	switch statement := statement.(type) {
	case *spec.CreateView:
		if statement.Temporary = temporary > 0; statement.Temporary && len(statement.Name) > 1 {
			return nil, sqlerr.New("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", "A temporary view takes a name of one part.")
		}
	case *spec.Query:
		if describe {
			return &spec.DescribeQuery{Query: statement.Relation}, nil
		}
	}
	return statement, nil
}

// parseSetting reads SET as Spark does, but takes the quotes off a value, as MySQL would.
func parseSetting(text string, options sql.Options) (spec.Statement, error) {
	statement, err := spark.Parse(text, options)
	if set, ok := statement.(*spec.Set); ok && strings.HasPrefix(set.Value, "'") {
		value, _ := spark.ParseExpr(set.Value, options) // What is no lone string stays as written.
		if literal, ok := value.(*spec.Literal); ok {
			set.Value = literal.Text
		}
	}
	return statement, err
}

func (s *source) syntaxError(err error) error {
	if errors.Is(err, sqlparser.ErrEmpty) {
		return sqlerr.New("PARSE_EMPTY_STATEMENT", "Syntax error, unexpected empty statement.")
	}
	positioned, ok := errors.AsType[sqlparser.PositionedErr](err)
	if !ok {
		return sqlerr.New("PARSE_SYNTAX_ERROR", "Syntax error: %v.", err)
	}
	i := 0
	for i < len(s.tokens) && s.tokens[i].End < positioned.Pos-1 {
		i++
	}
	// Vitess takes these words for aliases, and may stumble only at the token after.
	for j := max(i-1, 0); j <= i; j++ {
		switch {
		case s.at(j, "intersect") || s.at(j, "except"):
			return sqlerr.Place(errUnsupported(strings.ToUpper(s.tokens[j].word)), s.tokens[j].Span)
		case s.at(j, "full", "outer") || s.at(j, "full", "join") || s.at(j, "semi", "join") || s.at(j, "anti", "join"):
			return sqlerr.Place(errUnsupported(strings.ToUpper(s.tokens[j].word)+" JOIN"), s.tokens[j].Span)
		}
	}
	if i == len(s.tokens) || positioned.Pos > len(s.text) && positioned.Near == "" {
		return sqlerr.New("PARSE_SYNTAX_ERROR", "Syntax error at or near end of input.")
	}
	at := s.tokens[i].Span
	return sqlerr.Place(sqlerr.New("PARSE_SYNTAX_ERROR", "Syntax error at or near '%s'.", s.text[at.Start:at.End]), at)
}

func errUnsupported(feature string) error {
	return sqlerr.Unsupported("%s in the mysql dialect", feature)
}
