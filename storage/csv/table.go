// Package csv reads and writes delimited text, with Spark's options.
//
// A window's records are cut into cells at once, and a column's cells are converted only when it is asked for.
package csv

import (
	"context"
	"fmt"
	"slices"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/cell"
	"github.com/gosql/gosql/storage/internal/textfile"
)

// Format is CSV.
var Format = format.Format{Name: "csv", Open: open, Encode: encode}

type table struct {
	*textfile.Table
	options options
	policy  textfile.Policy
	heads   []head // by file
}

func checkSchema(schema types.Schema) error {
	for _, column := range schema {
		if column.Type.IsNested() || column.Type.Kind == types.KindNull {
			return format.ErrType("CSV", column)
		}
	}
	return nil
}

func open(ctx context.Context, source format.Source) (format.FileTable, error) {
	given := source.Options
	t := &table{options: readOptions(given, false), policy: textfile.PolicyOf(given, source.Schema)}
	charset := textfile.Charset(given)
	textfile.OutputOf(given)
	_, err := t.options.style.Codec(datetime.Parsing)
	given.Fail(err)
	given.Fail(checkSchema(source.Schema))
	if err := given.Err(); err != nil {
		return nil, err
	}
	if t.Table, err = textfile.NewTable(ctx, "csv", source, charset, t.options.multiLine); err != nil {
		return nil, err
	}
	if source.Schema == nil {
		t.policy.CorruptName = "" // A header may have any names.
	}
	if err = t.readHeads(ctx); err == nil && source.Schema == nil && t.options.infer {
		named := *t.Table
		err = t.Infer(fmt.Sprintf("%#v %#v", t.options, t.policy), func() (types.Schema, error) {
			return (&table{&named, t.options, t.policy, t.heads}).inferTypes(ctx)
		})
	}
	return t, err
}

func (t *table) Open(ctx context.Context) format.Scanner {
	return t.NewScanner(ctx, t.policy, t.newParser())
}

// inferTypes reads every row.
func (t *table) inferTypes(ctx context.Context) (types.Schema, error) {
	policy := t.policy
	if policy.Mode == textfile.DropMalformed {
		policy.Mode = textfile.Permissive
	}
	var found [][]types.Type
	err := textfile.Each(len(t.Splits), func() func(int) error {
		p, seen := t.newParser(), make([]types.Type, len(t.Columns))
		p.inferring, found = true, append(found, seen)
		scanner := t.NewScanner(ctx, policy, p)
		return func(split int) error {
			return scanner.Each(split, func() { p.inferWindow(seen, len(scanner.Records)) })
		}
	})
	schema := slices.Clone(t.Columns)
	for i := range schema {
		merged := types.Null
		for _, seen := range found {
			merged = cell.Merge(merged, seen[i])
		}
		if merged.Kind != types.KindNull {
			schema[i].Type = merged
		}
	}
	return schema, err
}

func (p *parser) inferWindow(seen []types.Type, rows int) {
	for column := range seen {
		t, fields := &seen[column], p.fields[column:]
		if t.Kind == types.KindString {
			continue
		}
		doubtful := p.parsePlain(p.inferred.Reset(*t, rows), fields, vector.AllRows(rows))
		for i := 0; i < len(doubtful) && t.Kind != types.KindString; i++ {
			if text, ok := p.text(fields[int(doubtful[i])*p.width]); ok && len(text) > 0 {
				p.infer(t, text)
			}
		}
	}
}

func (p *parser) infer(t *types.Type, text []byte) {
	if _, special := p.specialFloat(text); special {
		*t = cell.Merge(*t, types.Double)
	} else {
		p.codec.Infer(t, text)
	}
}
