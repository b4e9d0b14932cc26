package connect

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/gosql/gosql/internal/arrowconv"
	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

func (t *translator) local(l *pb.LocalRelation) spec.Relation {
	if l.Data == nil {
		if l.Schema == nil {
			return t.built(nil, errInvalidPlan("Local data has neither rows nor a schema."))
		}
		given, metadata := t.parseType(*l.Schema)
		schema := columnsOf(given)
		return declared(&spec.Local{Schema: schema, Rows: vector.NewBatch(schema.Types())}, schema, metadata)
	}
	rows, err := decodeArrow(bytes.NewReader(l.Data))
	if t.fail(err); err != nil {
		return &spec.OneRow{}
	}
	return t.typed(rows, l.Schema)
}

func (t *translator) uploaded(u *pb.ChunkedCachedLocalRelation) spec.Relation {
	var schema *string
	if u.SchemaHash != nil {
		text, err := t.session.uploads.text(*u.SchemaHash)
		schema = &text
		t.fail(err)
	}
	var all spec.Relation
	for _, hash := range u.DataHashes {
		rows, err := t.session.uploads.rows(hash)
		if err != nil {
			return t.built(nil, err)
		}
		if chunk := t.typed(rows, schema); all == nil {
			all = chunk
		} else {
			all = &spec.SetOperation{Kind: spec.Union, All: true, Left: all, Right: chunk}
		}
	}
	if all == nil {
		return t.built(nil, errInvalidPlan("Uploaded data has no chunks."))
	}
	return all
}

// decodeArrow reads an Arrow stream.
func decodeArrow(stream io.Reader) (*spec.Local, error) {
	reader, err := ipc.NewReader(stream)
	if err != nil {
		return nil, errInvalidPlan("Local data is no Arrow stream: %v.", err)
	}
	defer reader.Release()
	schema, err := arrowconv.ImportSchema(reader.Schema().Fields())
	if err != nil {
		return nil, err
	}
	for i, field := range reader.Schema().Fields() {
		schema[i].NotNull = !field.Nullable
	}
	local := &spec.Local{Schema: schema, Rows: vector.NewBatch(schema.Types())}
	for err == nil && reader.Next() {
		err = arrowconv.AppendRecord(local.Rows, reader.Record())
	}
	if err = cmp.Or(err, reader.Err()); err != nil {
		return nil, errInvalidPlan("Local data cannot be read: %v.", err)
	}
	return local, nil
}

// typed gives rows the schema that came with them, if any did. It leaves them as they are, for other requests.
func (t *translator) typed(rows *spec.Local, text *string) spec.Relation {
	if text == nil {
		return rows
	}
	given, metadata := t.parseType(*text)
	schema := columnsOf(given)
	if len(schema) != len(rows.Schema) {
		return t.built(nil, errInvalidPlan("Local data has %d columns, but its schema has %d.", len(rows.Schema), len(schema)))
	}
	local := &spec.Local{Schema: slices.Clone(schema), Rows: &vector.Batch{Len: rows.Rows.Len}}
	for i, column := range rows.Rows.Columns {
		if holdsOpaque(schema[i].Type) {
			return t.built(nil, sqlerr.Unsupported("local data of the type %s; send strings, and convert them", schema[i].Type.SQL()))
		} else if sameShape(column.Type, schema[i].Type) {
			column = retyped(column, schema[i].Type)
		}
		local.Schema[i].Type, local.Rows.Columns = column.Type, append(local.Rows.Columns, column)
	}
	return declared(local, schema, metadata)
}

func holdsOpaque(t types.Type) bool {
	return t.Opaque != types.Plain || slices.ContainsFunc(t.Fields, func(f types.Field) bool { return holdsOpaque(f.Type) })
}

// sameShape reports whether two types are stored alike, whatever their fields are called.
func sameShape(a, b types.Type) bool {
	return a.Kind == b.Kind && a.Precision == b.Precision && a.Scale == b.Scale &&
		slices.EqualFunc(a.Fields, b.Fields, func(a, b types.Field) bool { return sameShape(a.Type, b.Type) })
}

// retyped returns a flat vector under another type of the same shape.
func retyped(v *vector.Vector, t types.Type) *vector.Vector {
	other := *v
	other.Type, other.Children = t, slices.Clone(v.Children)
	for i, child := range v.Children {
		if t.Kind == types.KindStruct {
			other.Children[i] = retyped(child, t.Fields[i].Type)
		} else {
			other.Children[i] = retyped(child, t.Element())
		}
	}
	return &other
}

// declared casts the columns that lack the types of a schema, and gives them their metadata.
func declared(rows *spec.Local, schema types.Schema, metadata []string) spec.Relation {
	metadata = append(metadata, make([]string, len(schema))...)
	if !slices.ContainsFunc(metadata, func(text string) bool { return text != "" }) && types.Struct(rows.Schema...).Equal(types.Struct(schema...)) {
		return rows
	}
	return analyzer.Derive(spec.Node{}, func(_ context.Context, inputs []analyzer.Input) (spec.Relation, error) {
		project := &spec.Project{Input: inputs[0].Relation}
		for i, column := range inputs[0].Columns {
			value := column.Expr
			if !column.Type.Equal(schema[i].Type) {
				value = &spec.Cast{Expr: value, Type: schema[i].Type}
			}
			project.Exprs = append(project.Exprs, &spec.As{Expr: value, Name: column.Name, Metadata: metadata[i]})
		}
		return project, nil
	}, rows)
}

// localMessage runs a query, and returns its rows as a relation that a client can send back.
func (x *execution) localMessage(query *engine.Query) (*pb.Relation, error) {
	schema, err := arrowSchema(query.Schema())
	if err != nil {
		return nil, err
	}
	rows, err := query.Collect(x.ctx)
	if err != nil {
		return nil, err
	}
	data, err := encodeArrow(schema, rows)
	return &pb.Relation{RelType: &pb.Relation_LocalRelation{LocalRelation: &pb.LocalRelation{Data: data}}}, err
}
