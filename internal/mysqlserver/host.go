package mysqlserver

import (
	"context"
	"net"
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

// host tells the dialect what only the server knows, for one statement.
type host struct {
	*connection
	ctx context.Context
}

// action is a statement that the server carries out, and that has no result.
type action struct {
	spec.Statement // only makes it one
	perform        func() error
}

func (h *host) Statement(tree sqlparser.Statement, lower func(sqlparser.Expr) spec.Expr) (spec.Statement, error) {
	switch s := tree.(type) {
	case *sqlparser.Show:
		return h.show(s.Internal, lower)
	case *sqlparser.ExplainTab:
		return h.show(&sqlparser.ShowBasic{Command: sqlparser.Column, Tbl: s.Table, Filter: &sqlparser.ShowFilter{Like: strings.Trim(s.Wild, "'")}}, lower)
	case *sqlparser.Set:
		return h.set(s.Exprs, lower), nil
	case *sqlparser.Begin:
		return action{perform: func() error { return h.begin(s.TxAccessModes) }}, nil
	case *sqlparser.Commit:
		return action{perform: h.commit}, nil
	case *sqlparser.Rollback:
		return action{perform: h.rollBack}, nil
	case *sqlparser.Kill:
		return action{perform: func() error { return h.server.kill(s.ProcesslistID, s.Type == sqlparser.QueryType) }}, nil
	case *sqlparser.CommentOnly:
		return action{perform: func() error { return nil }}, nil
	}
	return nil, nil
}

func (h *host) Value(e sqlparser.Expr) (spec.Expr, error) {
	if variable, ok := e.(*sqlparser.Variable); ok {
		return h.valueOf(variable)
	}
	call, ok := e.(*sqlparser.FuncExpr)
	if !ok || len(call.Exprs) > 0 || !call.Qualifier.IsEmpty() {
		return nil, nil
	}
	switch call.Name.Lowered() {
	case "database", "schema":
		return stringLiteral(h.engine.Database()), nil
	case "version":
		return stringLiteral(version), nil
	case "user", "current_user", "session_user", "system_user":
		address, _, _ := net.SplitHostPort(h.wire.RemoteAddr().String())
		return stringLiteral(h.wire.User + "@" + address), nil
	case "connection_id":
		return &spec.Literal{Type: types.Long, Int: h.wire.ID()}, nil
	}
	return nil, nil
}

func (h *host) Table(name spec.Name) (spec.Relation, error) {
	if short := h.reachable(name); len(short) < len(name) {
		return &spec.Table{Name: short}, nil
	} else if len(name) != 2 || !strings.EqualFold(name[0], "information_schema") {
		return nil, nil
	}
	table, ok := informationSchema[strings.ToLower(name[1])]
	if !ok {
		return nil, catalog.ErrNotFound(name)
	}
	rows, err := table.read(h)
	return &spec.Alias{Input: inline(table.columns, rows), Name: name[1]}, err
}

// reachable drops the database before the name of a temporary view, which clients see in the current one.
func (h *host) reachable(name spec.Name) spec.Name {
	if len(name) == 2 && strings.EqualFold(name[0], h.engine.Database()) && h.engine.IsTemporary(name[1:]) {
		return name[1:]
	}
	return name
}

func stringLiteral(text string) *spec.Literal { return &spec.Literal{Type: types.String, Text: text} }
