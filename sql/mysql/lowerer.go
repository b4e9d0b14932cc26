package mysql

import (
	"fmt"
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql"
)

// maxDepth is how deep Vitess's tree may be, but for chains of AND and OR.
const maxDepth = 10_000

// lowerer turns Vitess's tree into a plan. The first error sticks; lowering
// goes on with placeholders, which are never nil and are thrown away.
type lowerer struct {
	*source
	host          Host // may be nil
	arguments     []sql.Argument
	err           error
	depth         int
	limits, withs int                                       // the clauses lowered
	aggregates    bool                                      // the current SELECT has called an aggregate function
	windows       map[string]*sqlparser.WindowSpecification // that it names
}

func (l *lowerer) fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

func (l *lowerer) refuse(feature string) { l.fail(errUnsupported(feature)) }

func (l *lowerer) refuseIf(present bool, feature string) {
	if present {
		l.refuse(feature)
	}
}

// descend reports whether to go on into a node. Either way, ascend must follow.
func (l *lowerer) descend() bool {
	if l.depth++; l.depth > maxDepth {
		l.fail(sqlerr.New("FAILED_TO_PARSE_TOO_COMPLEX", "The statement nests more than %d levels deep. Divide it into several.", maxDepth))
	}
	return l.err == nil
}

func (l *lowerer) ascend() { l.depth-- }

// checkNothingDropped catches the clauses that Vitess loses. It keeps one LIMIT
// and one WITH for a query and the parentheses around it together.
func (l *lowerer) checkNothingDropped() {
	limits, withs := l.countClauses()
	l.refuseIf(limits > l.limits, "ORDER BY or LIMIT after a query in parentheses that has a LIMIT; select from it as a subquery")
	l.refuseIf(withs > l.withs, "WITH before a query in parentheses that has a WITH")
}

// outline returns a node's own keywords, such as "JSON_EXTRACT", without its operands.
func outline(node sqlparser.SQLNode) string {
	root := true
	buffer := sqlparser.NewTrackedBuffer(func(buffer *sqlparser.TrackedBuffer, node sqlparser.SQLNode) {
		if root {
			root = false
			node.Format(buffer)
		}
	})
	buffer.Myprintf("%v", node)
	keywords, _, _ := strings.Cut(buffer.String(), "(")
	if words := strings.Fields(strings.ToUpper(keywords)); len(words) > 0 {
		return strings.Join(words[:min(len(words), 3)], " ")
	}
	return strings.TrimPrefix(fmt.Sprintf("%T", node), "*sqlparser.")
}

func tableName(name sqlparser.TableName) (parts spec.Name) {
	for _, part := range []sqlparser.IdentifierCS{name.Qualifier, name.Name} {
		if !part.IsEmpty() {
			parts = append(parts, part.String())
		}
	}
	return parts
}

func columnNames(columns sqlparser.Columns) (names []string) {
	for _, column := range columns {
		names = append(names, column.String())
	}
	return names
}
