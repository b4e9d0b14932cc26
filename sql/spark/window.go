package spark

import (
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// over reads the window after a call, if there is one.
func (p *parser) over(start int, e spec.Expr) spec.Expr {
	call, ok := e.(*spec.Call)
	if !ok || !p.at("OVER") || endsItem(p.peek(1)) {
		return e
	}
	p.next()
	over := &spec.Over{Call: call, Window: p.window()}
	over.At, p.windows = p.since(start), append(p.windows, over.Window)
	return over
}

func (p *parser) window() *spec.Window {
	if !p.accept("(") {
		return &spec.Window{Undefined: p.plainIdentifier()}
	}
	w := &spec.Window{}
	switch {
	case p.peek(1).key == ")" && isIdentifier(p.peek(0)):
		w.Undefined = p.plainIdentifier()
	case p.accept("CLUSTER", "BY"), p.accept("PARTITION", "BY"), p.accept("DISTRIBUTE", "BY"):
		w.PartitionBy = p.list(p.expr)
	}
	if p.accept("ORDER", "BY") || p.accept("SORT", "BY") {
		w.OrderBy = p.list(func() spec.SortKey { return p.direction(p.expr()) })
	}
	if p.atAny("ROWS", "RANGE") {
		w.Frame = &spec.Frame{Range: p.next().key == "RANGE", Bounds: [2]spec.Bound{1: {Kind: spec.CurrentRow}}}
		between := p.accept("BETWEEN")
		if w.Frame.Bounds[0] = p.bound(); between {
			p.expect("AND")
			w.Frame.Bounds[1] = p.bound()
		}
	}
	p.expect(")")
	return w
}

func (p *parser) bound() spec.Bound {
	switch {
	case p.accept("UNBOUNDED", "PRECEDING"):
		return spec.Bound{Kind: spec.UnboundedPreceding}
	case p.accept("UNBOUNDED", "FOLLOWING"):
		return spec.Bound{Kind: spec.UnboundedFollowing}
	case p.accept("CURRENT", "ROW"):
		return spec.Bound{Kind: spec.CurrentRow}
	}
	offset := p.value()
	if p.accept("PRECEDING") {
		return spec.Bound{Kind: spec.Preceding, Offset: offset}
	}
	p.expect("FOLLOWING")
	return spec.Bound{Kind: spec.Following, Offset: offset}
}

// windowClause reads a WINDOW clause, if one comes next, and fills in the windows from first on that name its own.
func (p *parser) windowClause(first int) {
	if !p.accept("WINDOW") {
		return
	}
	defined := map[string]*spec.Window{}
	definitions := p.list(func() *spec.Window {
		at := p.peek(0).span()
		name := strings.ToLower(p.plainIdentifier())
		if defined[name] != nil {
			p.fail(at, sqlerr.New("INVALID_SQL_SYNTAX.REPETITIVE_WINDOW_DEFINITION", "The window `%s` is defined twice.", name))
		}
		p.expect("AS")
		defined[name] = p.window()
		return defined[name]
	})
	for _, w := range append(definitions, p.windows[first:]...) {
		if definition := defined[strings.ToLower(w.Undefined)]; definition != nil {
			*w = *definition
		}
	}
}
