package engine

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
)

// textRows returns a table of STRING columns.
func textRows(columns []string, rows ...[]string) *spec.Local {
	result := &spec.Local{Rows: &vector.Batch{Len: len(rows)}}
	for i, name := range columns {
		values := make([]string, len(rows))
		for j, row := range rows {
			values[j] = row[i]
		}
		addColumn(result, name, vector.OfStrings(values...))
	}
	return result
}

func addColumn(to *spec.Local, name string, values *vector.Vector) {
	to.Schema, to.Rows.Columns = append(to.Schema, types.Field{Name: name, Type: values.Type}), append(to.Rows.Columns, values)
}

var settingColumns = []string{"key", "value"}

// showSettings shows one setting or, for an empty key, all that were set.
func (e *Engine) showSettings(key string) spec.Relation {
	s, keys := e.settings.Load(), []string{key}
	if key == "" {
		keys = slices.Sorted(maps.Keys(s.values))
	}
	rows := make([][]string, len(keys))
	for i, key := range keys {
		rows[i] = []string{key, "<undefined>"}
		if value, ok := s.get(withoutHivePrefix(key)); ok {
			rows[i][1] = redact(key, value)
		}
	}
	return textRows(settingColumns, rows...)
}

// redact keeps secrets out of a script's output.
func redact(key, value string) string {
	for _, word := range []string{"secret", "password", "token", "accesskey", "access.key"} {
		if strings.Contains(strings.ToLower(key), word) {
			return "*********(redacted)"
		}
	}
	return value
}

func describe(schema types.Schema) spec.Relation {
	rows := make([][]string, len(schema))
	for i, field := range schema {
		rows[i] = []string{field.Name, field.Type.String()}
	}
	result := textRows([]string{"col_name", "data_type"}, rows...)
	addColumn(result, "comment", vector.Nulls(types.String, len(rows)))
	return result
}

func (e *Engine) describeTable(ctx context.Context, name spec.Name) (spec.Relation, error) {
	switch entry, err := e.catalog.Lookup(ctx, name); {
	case err != nil:
		return nil, err
	case entry != nil:
		return describe(entry.Schema()), nil
	case len(name) != 2:
		return nil, catalog.ErrNotFound(name)
	}
	files, err := e.Analyze(ctx, &spec.Table{Name: name}) // such as parquet.`path`
	if err != nil {
		return nil, err
	}
	return describe(files.Schema()), nil
}

func (e *Engine) showTables(show *spec.ShowTables) (spec.Relation, error) {
	if err := catalog.CheckDatabase(show.Database); err != nil {
		return nil, err
	}
	pattern, err := regexp.Compile("(?is)^(?:" + strings.ReplaceAll(strings.TrimSpace(show.Pattern), "*", ".*") + ")$")
	if err != nil {
		return nil, sqlerr.New("INVALID_PARAMETER_VALUE.PATTERN", "The pattern '%s' is not valid.", show.Pattern)
	}
	var rows [][]string
	var temporary []bool
	for _, entry := range e.catalog.List() {
		last := len(entry.Name) - 1
		name, database := strings.ToLower(entry.Name[last]), ""
		if last > 0 {
			database = entry.Name[last-1]
		}
		if pattern.MatchString(name) && (entry.View != nil || !show.ViewsOnly) {
			rows, temporary = append(rows, []string{database, name}), append(temporary, entry.IsTemporary())
		}
	}
	columns := []string{"namespace", "tableName"}
	if show.ViewsOnly {
		columns[1] = "viewName"
	}
	result := textRows(columns, rows...)
	addColumn(result, "isTemporary", vector.Of(types.Boolean, temporary...))
	return result, nil
}
