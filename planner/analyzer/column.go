package analyzer

import (
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

// reads records whose columns an aggregate function reads. It belongs to the innermost of those queries.
type reads struct {
	local bool
	outer *resolver // the innermost around it
}

// column resolves a name: to a lambda's variable, a column of the input, a function that needs no
// parentheses, an alias earlier in the select list, an outer column, or a session variable, in that order.
func (r *resolver) column(c *spec.Column) (expr.Expr, error) {
	if c.Of != 0 {
		found, owner, err := r.taggedColumn(c)
		if err != nil {
			return nil, err
		}
		r.noteRead(owner, found.attribute)
		return r.fields(c, found.column, found.fields, "")
	}
	if variable := r.lambda.find(c.Name[0]); variable != nil {
		return r.fields(c, variable, c.Name[1:], lambdaVariable)
	}
	found, err := r.find(c.Name)
	if err != nil {
		return nil, err
	}
	if found != nil {
		r.noteRead(r, found.attribute)
		return r.fields(c, found.column, found.fields, "")
	}
	if name := fold(c.Name[0]); len(c.Name) == 1 && bareFunctions[name] != "" {
		r.labels[c] = bareFunctions[name] + "()"
		return r.call(spec.NewCall(c.At, bareFunctions[name]))
	}
	if positions := r.aliases.named(c.Name[0]); positions != nil {
		return r.lateralAlias(c, positions)
	}
	for owner := r.outer; owner != nil; owner = owner.outer {
		if found, err = owner.find(c.Name); err != nil {
			return nil, err
		}
		if found != nil {
			r.noteRead(owner, found.attribute)
			return r.fields(c, found.column, found.fields, "outer("+strings.Join(found.fullName(), ".")+")")
		}
	}
	if value, err := r.variable(c); value != nil || err != nil {
		return value, err
	}
	r.wantsMetadata = r.wantsMetadata || slices.ContainsFunc(c.Name, func(part string) bool { return fold(part) == metadataName })
	return nil, errUnresolvedColumn(c.Name, r.input.visible())
}

// bareFunctions maps the names that call a function without parentheses to that function.
var bareFunctions = map[string]string{
	"current_date": "current_date", "current_timestamp": "current_timestamp", "current_user": "current_user",
	"session_user": "session_user", "user": "current_user", "grouping__id": "grouping_id",
}

func (r *resolver) find(name spec.Name) (*match, error) {
	switch r.clause {
	case whereClause, havingClause, orderByClause:
		if r.grouped != nil {
			return r.grouped.findGrouped(r.input.scope, name, r.clause)
		}
		return r.input.reach(name)
	}
	return r.input.find(name)
}

// noteRead tells the aggregate functions and subqueries between r and the owner of a column that it is read.
func (r *resolver) noteRead(owner *resolver, a attribute) {
	for level := r; level != owner; level = level.outer {
		if level.reads != nil && (level.reads.outer == nil || owner.within(level.reads.outer)) {
			level.reads.outer = owner
		}
	}
	if owner.reads != nil {
		owner.reads.local = true
	}
	if owner != r && owner.correlated != nil {
		*owner.correlated = append(*owner.correlated, a.name)
	}
}

func (r *resolver) within(other *resolver) bool {
	return r.outer != nil && (r.outer == other || r.outer.within(other))
}

func (r *resolver) lateralAlias(c *spec.Column, positions []int) (expr.Expr, error) {
	it := r.aliases.items[positions[0]]
	switch {
	case len(positions) > 1 && r.clause != groupByClause:
		return nil, sqlerr.New("AMBIGUOUS_LATERAL_COLUMN_ALIAS", "Lateral column alias %s is ambiguous and has %d matches.", quote(it.name), len(positions))
	case r.reads != nil:
		return nil, sqlerr.New("UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC",
			"An aggregate function cannot use the lateral column alias %s.", quote(it.name))
	case expr.IsVolatile(it.value):
		return nil, sqlerr.Unsupported("reusing the alias %s of a value that differs each time it is computed; name it in a subquery first", quote(it.name))
	}
	earlier := *r
	earlier.aliases.count = positions[0]
	value, err := earlier.again(it.written, it.value)
	if err != nil {
		return nil, err
	}
	return r.fields(c, computed(value), c.Name[1:], "lateralAliasReference("+c.Name[0]+")")
}

// fields follows the rest of c's name into a value. The label, if any, is how the value reads in a column name.
func (r *resolver) fields(c *spec.Column, value expr.Expr, path spec.Name, label string) (expr.Expr, error) {
	if label == "" && len(path) > 0 {
		label = c.Name[len(c.Name)-len(path)-1]
	}
	for _, name := range path {
		if value.Type().Kind == types.KindMap {
			label += "[" + name + "]"
		} else {
			label += "." + name
		}
		var err error
		if value, err = r.member(value, expr.Text(types.String, name), r.at(c)); err != nil {
			return nil, err
		}
	}
	if label != "" {
		r.labels[c] = label
	}
	return value, nil
}

func (r *resolver) extract(e *spec.Extract) (expr.Expr, error) {
	args, err := r.exprs([]spec.Expr{e.Expr, e.Key})
	if err != nil {
		return nil, err
	}
	// Above a select list, an alias that has no such member leaves the name to the column beneath.
	if c, ok := e.Expr.(*spec.Column); ok && (r.clause == orderByClause || r.clause == havingClause) && !args[0].Type().IsNested() {
		if found, _ := r.find(append(slices.Clip(c.Name), "")); found.fits() && len(found.fields) == 1 {
			args[0] = found.column
		}
	}
	if _, name, ok := fieldAccess(args[0].Type(), args[1]); ok {
		r.labels[e] = name
	}
	return r.member(args[0], args[1], r.at(e))
}

// fieldAccess reports whether a key names a field of a struct, or of each struct in an array.
func fieldAccess(t types.Type, key expr.Expr) (fields []types.Field, name string, ok bool) {
	if t.Kind == types.KindArray {
		t = t.Element()
	}
	literal, ok := key.(*expr.Literal)
	if !ok || !t.IsStruct() || key.Type().Kind != types.KindString || expr.IsNull(key) {
		return nil, "", false
	}
	return t.Fields, string(literal.Value.Bytes(0)), true
}

// member returns a struct's field, an array's element or a map's value.
func (r *resolver) member(value, key expr.Expr, at sqlerr.Span) (expr.Expr, error) {
	t := value.Type()
	fields, name, ok := fieldAccess(t, key)
	switch {
	case ok:
		position, err := fieldPosition(fields, name)
		if err != nil {
			return nil, err
		}
		return r.field(value, position, at)
	case t.IsStruct():
		return nil, sqlerr.New("INVALID_EXTRACT_FIELD_TYPE", "A field name must be a string literal that is not NULL.")
	case !t.IsNested() || t.Opaque != types.Plain:
		return nil, sqlerr.New("INVALID_EXTRACT_BASE_FIELD_TYPE", "Only a STRUCT, an ARRAY or a MAP has members, but this is %q.", t.SQL())
	}
	return r.build.Call("getitem", at, value, key)
}

func (r *resolver) field(value expr.Expr, position int, at sqlerr.Span) (expr.Expr, error) {
	return r.build.Call("getfield", at, value, expr.Constant(types.Int, int32(position)))
}

func fieldPosition(fields []types.Field, name string) (int, error) {
	position := -1
	for i, field := range fields {
		if types.SameName(field.Name, name) {
			if position >= 0 {
				return 0, sqlerr.New("AMBIGUOUS_REFERENCE_TO_FIELDS", "The struct has several fields named %s.", quote(name))
			}
			position = i
		}
	}
	if position >= 0 {
		return position, nil
	}
	names := make([]spec.Name, len(fields))
	for i, field := range fields {
		names[i] = spec.Name{field.Name}
	}
	return 0, sqlerr.New("FIELD_NOT_FOUND", "No such struct field %s. The nearest are: [%s].", quote(name), nearest(spec.Name{name}, names, comparedBytes))
}
