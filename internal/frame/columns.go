package frame

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gosql/gosql/internal/function/javaregex"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

// namePart matches the start of a name. Unlike in SQL, only a dot or a backquote needs quoting.
var namePart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^(?:`((?:[^`]|``)*)`|([^`.]+))(\\.|$)")
})

// Named returns the column, or the star, that a DataFrame's user means by a text such as "a.b" or "a.*".
func Named(at sqlerr.Span, text string, of spec.Tag) (spec.Expr, error) {
	var name spec.Name
	for rest := text; ; {
		if rest == "*" {
			return &spec.Star{At: at, Qualifier: name, Of: of}, nil
		}
		match := namePart().FindStringSubmatch(rest)
		if match == nil {
			return nil, sqlerr.Place(sqlerr.New("INVALID_ATTRIBUTE_NAME_SYNTAX", "%q is no column name. Put backquotes around a part that holds a dot.", text), at)
		}
		quoted, plain, dot := match[1], match[2], match[3]
		if name = append(name, strings.ReplaceAll(quoted, "``", "`")+plain); dot == "" {
			return &spec.Column{At: at, Name: name, Of: of}, nil
		}
		rest = rest[len(match[0]):]
	}
}

// WithColumns adds columns, or replaces those of their names.
func (f Of) WithColumns(added ...*spec.As) spec.Relation {
	extend := &spec.Extend{At: f.At, Input: f.Input, Replaces: true}
	for _, e := range added {
		extend.Exprs = append(extend.Exprs, e)
	}
	return extend
}

// Renaming gives the columns of one name another.
type Renaming struct{ From, To string }

// Rename renames columns at once, so that two can swap their names. A name that no column has changes nothing.
func (f Of) Rename(renamings ...Renaming) spec.Relation {
	return f.reselect(func(input analyzer.Input) ([]spec.Expr, error) {
		exprs := exprsOf(input.Columns)
		for _, renaming := range renamings {
			for i, column := range input.Columns {
				if isNamed(column, renaming.From) {
					exprs[i] = as(column.Expr, renaming.To)
				}
			}
		}
		return exprs, nil
	})
}

// Drop leaves out the columns that have some names, and those that some expressions are. Others change nothing.
func (f Of) Drop(names []string, columns ...spec.Expr) spec.Relation {
	return f.reselect(func(input analyzer.Input) (kept []spec.Expr, _ error) {
		var dropped []int
		for _, e := range columns {
			places, err := input.Find(e)
			if err != nil {
				return nil, err
			}
			dropped = append(dropped, places...)
		}
		for i, column := range input.Columns {
			if !slices.Contains(dropped, i) && !slices.ContainsFunc(names, func(name string) bool { return isNamed(column, name) }) {
				kept = append(kept, column.Expr)
			}
		}
		return kept, nil
	})
}

// Matching stands in the list of Select for the columns whose whole names match a regular expression, in any case.
type Matching struct {
	*spec.Star
	Pattern string
}

// Select is a select list, which may hold a Matching.
func (f Of) Select(list ...spec.Expr) spec.Relation {
	if !slices.ContainsFunc(list, func(e spec.Expr) bool { _, ok := e.(*Matching); return ok }) {
		return f.project(list...)
	}
	return f.reselect(func(input analyzer.Input) (exprs []spec.Expr, _ error) {
		for _, e := range list {
			matching, ok := e.(*Matching)
			if !ok {
				exprs = append(exprs, e)
				continue
			}
			pattern, err := javaregex.Compile(`(?i)\A(?:` + matching.Pattern + `)\z`)
			for i := 0; err == nil && i < len(input.Columns); i++ {
				err = pattern.Each([]byte(input.Columns[i].Name), func(javaregex.Match) bool {
					exprs = append(exprs, input.Columns[i].Expr)
					return false
				})
			}
			if err != nil {
				return nil, sqlerr.New("INVALID_PARAMETER_VALUE.PATTERN", "The pattern '%s' cannot be used: %v.", matching.Pattern, err)
			}
		}
		return exprs, nil
	})
}
