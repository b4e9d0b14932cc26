package engine

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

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

// Settings returns all that were set, variables included, with secrets hidden.
func (e *Engine) Settings() map[string]string {
	values := maps.Clone(e.settings.Load().values)
	for key, value := range values {
		values[key] = redact(key, value)
	}
	return values
}

// secret finds a telling word, or the password of a URL.
var secret = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)secret|password|token|credential|(access|account|api|private|encryption)[._-]?key|://[^/@]*:[^/@]*@`)
})

// redact keeps secrets out of a script's output and the job page.
func redact(key, value string) string {
	if secret().MatchString(key) || secret().MatchString(value) {
		return "*********(redacted)"
	}
	return value
}

func textColumn(name string, values []string) *spec.Local {
	result := &spec.Local{Rows: &vector.Batch{Len: len(values)}}
	addColumn(result, name, vector.OfStrings(values...))
	return result
}

func compilePattern(text string) (*regexp.Regexp, error) {
	pattern, err := regexp.Compile("(?is)^(?:" + strings.ReplaceAll(strings.TrimSpace(text), "*", ".*") + ")$")
	if err != nil {
		return nil, sqlerr.New("INVALID_PARAMETER_VALUE.PATTERN", "The pattern '%s' is not valid.", text)
	}
	return pattern, nil
}

func (e *Engine) showTables(ctx context.Context, show *spec.ShowTables) (spec.Relation, error) {
	pattern, err := compilePattern(show.Pattern)
	if err != nil {
		return nil, err
	}
	var rows [][]string
	var temporary []bool
	add := func(database, name string, isTemporary bool) {
		if pattern.MatchString(name) {
			rows, temporary = append(rows, []string{database, strings.ToLower(name)}), append(temporary, isTemporary)
		}
	}
	global := len(show.Database) == 1 && strings.EqualFold(show.Database[0], catalog.GlobalDatabase)
	if !global {
		key, database, err := e.database(ctx, show.Database)
		if err != nil {
			return nil, err
		}
		for _, name := range database.Names() {
			if database.Objects[name].View != nil || !show.ViewsOnly {
				add(key, name, false)
			}
		}
	}
	for _, view := range e.catalog.ListTemporary() {
		if len(view.Name) == 1 {
			add("", view.Name[0], true)
		} else if global {
			add(view.Name[0], view.Name[1], true)
		}
	}
	columns := []string{"namespace", "tableName"}
	if show.ViewsOnly {
		columns[1] = "viewName"
	}
	result := textRows(columns, rows...)
	if addColumn(result, "isTemporary", vector.Of(types.Boolean, temporary...)); !show.Extended {
		return result, nil
	} else if show.Partition != nil && (len(rows) != 1 || !strings.EqualFold(rows[0][1], show.Pattern)) {
		return nil, catalog.ErrNotFound(spec.Name{show.Pattern})
	}
	information := make([]string, len(rows))
	for i, name := range rows {
		if information[i], err = e.information(ctx, name[vector.Bit(name[0] == ""):], show.Partition); err != nil {
			return nil, err
		}
	}
	addColumn(result, "information", vector.OfStrings(information...))
	return result, nil
}

// information is what SHOW TABLE EXTENDED says of one table.
func (e *Engine) information(ctx context.Context, name spec.Name, partition spec.Partition) (string, error) {
	t, err := e.describableNow(ctx, name)
	if err != nil {
		return "", err
	}
	details, err := e.details(ctx, t, partition)
	var text strings.Builder
	for _, detail := range details {
		fmt.Fprintf(&text, "%s: %s\n", detail[0], detail[1])
	}
	text.WriteString("Schema: root\n")
	for _, column := range t.Columns {
		fmt.Fprintf(&text, " |-- %s: %s\n", column.Name, typeName(column))
	}
	return text.String(), err
}
