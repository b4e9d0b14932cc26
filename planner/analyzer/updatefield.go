package analyzer

import (
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

func (r *resolver) updateField(update *spec.UpdateField) (expr.Expr, error) {
	var steps []*spec.UpdateField // the last first
	written := spec.Expr(update)
	for inner, ok := update, true; ok; inner, ok = written.(*spec.UpdateField) {
		steps, written = append(steps, inner), inner.Struct
	}
	value, err := r.expr(written)
	if err != nil {
		return nil, err
	} else if expr.IsVolatile(value) {
		return nil, sqlerr.Unsupported("changing a field of a value that differs each time it is computed; give it a column first")
	}
	root := &part{value: value}
	for i := range steps {
		step := steps[len(steps)-1-i]
		var given expr.Expr
		if step.Value != nil {
			if given, err = r.expr(step.Value); err != nil {
				return nil, err
			}
		}
		if err := root.update(step.Path, given); err != nil {
			return nil, err
		}
	}
	return root.build(r, r.at(update))
}

// part is a value that is taken apart to have its fields changed. A chain of changes then reads each field once.
type part struct {
	name   string
	value  expr.Expr
	fields []*part // nil until it is taken apart
}

// update gives a field a value, or drops it for nil.
func (m *part) update(path spec.Name, value expr.Expr) error {
	t := m.value.Type()
	if !t.IsStruct() {
		return sqlerr.New("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "Only a STRUCT has fields to change, but this is %q.", t.SQL())
	}
	if m.fields == nil {
		for i, field := range t.Fields {
			m.fields = append(m.fields, &part{name: field.Name, value: fieldAt(m.value, i)})
		}
	}
	var fields []*part
	found := false
	for _, field := range m.fields {
		if types.SameName(field.name, path[0]) {
			switch found = true; {
			case len(path) > 1:
				if err := field.update(path[1:], value); err != nil {
					return err
				}
			case value == nil:
				continue
			default:
				field = &part{name: path[0], value: value}
			}
		}
		fields = append(fields, field)
	}
	switch {
	case !found && len(path) > 1:
		return sqlerr.New("FIELD_NOT_FOUND", "No such struct field %s.", quote(path[0]))
	case !found && value != nil:
		fields = append(fields, &part{name: path[0], value: value})
	case len(fields) == 0:
		return sqlerr.New("DATATYPE_MISMATCH.CANNOT_DROP_ALL_FIELDS", "A struct must keep at least one field.")
	}
	m.fields = fields
	return nil
}

func (m *part) build(r *resolver, at sqlerr.Span) (expr.Expr, error) {
	if m.fields == nil {
		return m.value, nil
	}
	var args []expr.Expr
	for _, field := range m.fields {
		value, err := field.build(r, at)
		if err != nil {
			return nil, err
		}
		args = append(args, expr.Text(types.String, field.name), value)
	}
	rebuilt, err := r.build.Call("named_struct", at, args...)
	if err != nil {
		return nil, err
	}
	return expr.Apply("case", expr.Apply("isnotnull", m.value), rebuilt), nil
}
