package json

import (
	"context"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/internal/cell"
	"github.com/gosql/gosql/storage/internal/textfile"
)

// maxFields stops the inference of objects whose keys are data.
const maxFields = 100_000

// guess is the type of the values seen so far at one path.
type guess struct {
	members
	scalar   types.Type // only the Kind of an array or a struct
	children []*guess   // an array's element, or a struct's fields
}

// become reports whether the guess can go on as an array or a struct. If it cannot, it is a string.
func (g *guess) become(kind types.Kind) bool {
	if g.scalar.Kind == types.KindNull {
		if g.scalar.Kind = kind; kind == types.KindArray {
			g.children = []*guess{{}}
		}
	}
	if g.scalar.Kind != kind {
		g.scalar = types.String
	}
	return g.scalar.Kind == kind
}

func (g *guess) field(name string) *guess {
	place, known := g.places[name]
	if !known {
		place, g.children = g.add(name), append(g.children, &guess{})
	}
	return g.children[place]
}

func (g *guess) merge(other *guess) {
	switch kind := other.scalar.Kind; {
	case !other.scalar.IsNested():
		g.scalar = cell.Merge(g.scalar, other.scalar)
	case !g.become(kind):
	case kind == types.KindArray:
		g.children[0].merge(other.children[0])
	default:
		for i, name := range other.names {
			g.field(name).merge(other.children[i])
		}
	}
}

// settle returns the type, with fields in the order of their names. Like Spark, it drops structs that have none.
func (g *guess) settle(primitivesAsString bool) (_ types.Type, keep bool) {
	switch g.scalar.Kind {
	case types.KindArray:
		element, keep := g.children[0].settle(primitivesAsString)
		return types.Array(element), keep
	case types.KindStruct:
		var fields []types.Field
		for i, name := range g.names {
			if t, keep := g.children[i].settle(primitivesAsString); keep {
				fields = append(fields, types.Field{Name: name, Type: t})
			}
		}
		slices.SortFunc(fields, func(a, b types.Field) int { return strings.Compare(a.Name, b.Name) })
		return types.Struct(fields...), fields != nil
	}
	if g.scalar.Kind == types.KindNull || primitivesAsString {
		return types.String, true
	}
	return g.scalar, true
}

// inferrer is a parser that only looks at records.
type inferrer struct {
	records
	root   guess
	fields int
	anyBad bool
	values []textfile.Span
}

func (*inferrer) Convert(*textfile.Window, *vector.Vector, int, []int32) {}

// lookAtRecord adds nothing of a broken record.
func (n *inferrer) lookAtRecord(at int) int {
	n.values = append(n.values[:0], make([]textfile.Span, len(n.root.names))...)
	end, hasNewKeys := n.root.locate(&n.syntax, at, n.values)
	if end < 0 {
		return end
	} else if hasNewKeys {
		return n.look(&n.root, at, 0)
	}
	for place, value := range n.values {
		g, first := n.root.children[place], n.lines[value.Start]
		switch kind := g.scalar.Kind; {
		case kind == types.KindString, value.End == 0:
		case first-'0' <= 9 && (kind == types.KindDouble || kind == types.KindLong && value.End < isUnusual):
		case first == '{' || first == '[':
			n.look(g, int(value.Start), 1)
		default:
			g.addScalar(n.lines[value.Start : value.End&^isUnusual])
		}
	}
	return end
}

// look adds the value at a place to a guess, and returns its end.
func (n *inferrer) look(g *guess, at, depth int) int {
	opener := n.lines[at]
	if depth >= maxDepth || n.fields > maxFields || (opener != '{' || !g.become(types.KindStruct)) && (opener != '[' || !g.become(types.KindArray)) {
		end := n.value(at, depth)
		if end >= 0 && g.scalar.Kind != types.KindString {
			g.addScalar(n.lines[at:end])
		}
		return end
	}
	at, more := n.first(at)
	for more {
		place := 0
		if opener == '{' {
			var key []byte
			if place, key, at = g.read(&n.syntax, at); at < 0 {
				return at
			} else if place < 0 {
				g.field(string(key))
				place, n.fields = len(g.children)-1, n.fields+1
			}
		}
		at, more = n.next(n.look(g.children[place], at, depth+1), opener)
	}
	return at
}

func (g *guess) addScalar(text []byte) {
	t := &types.Long
	switch c := text[0]; {
	case c == 'n':
		return
	case c == 't' || c == 'f':
		t = &types.Boolean
	case isQuote(c) || c == '{' || c == '[':
		t = &types.String
	case g.scalar.Kind == types.KindDouble:
		return
	case slices.ContainsFunc(text[1:], func(c byte) bool { return c-'0' > 9 }):
		t = &types.Double
	case len(text) > 18:
		if whole, ok := cell.WholeType(text); !ok {
			t = &types.Double
		} else if whole.Kind == types.KindDecimal {
			t = new(whole)
		}
	}
	if t.Kind != g.scalar.Kind || t.Kind == types.KindDecimal {
		g.scalar = cell.Merge(g.scalar, *t)
	}
}

// inferSchema reads every record.
func (t *table) inferSchema(ctx context.Context) (types.Schema, error) {
	var all []*inferrer
	err := textfile.Each(len(t.Splits), func() func(int) error {
		n := &inferrer{multiLine: t.options.multiLine, undo: func(int) {}}
		n.object = n.lookAtRecord
		all = append(all, n)
		scanner := t.NewScanner(ctx, t.policy, n)
		return func(split int) error { return scanner.Each(split, func() { n.anyBad = n.anyBad || scanner.AnyBad() }) }
	})
	if err != nil {
		return nil, err
	}
	var root guess
	root.become(types.KindStruct)
	for _, n := range all {
		if n.fields > maxFields {
			return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA", "%s has more than %d different keys. Give a schema, with a MAP where keys are data.", t.Name, maxFields)
		}
		if root.merge(&n.root); n.anyBad && t.policy.Mode == textfile.Permissive {
			root.field(t.policy.CorruptName).scalar = types.String
		}
	}
	record, found := root.settle(t.options.primitivesAsString)
	if !found {
		return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA", "Unable to infer schema for %s: no record has a field.", t.Name)
	}
	return record.Fields, nil
}
