package engine_test

import (
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func analyzed(t *testing.T, e *engine.Engine, text string) (*engine.Query, error) {
	relation, err := execute(t, e, text)
	if err != nil {
		return nil, err
	}
	return e.Analyze(t.Context(), relation)
}

// flags has "!" for each field that cannot be NULL and "?" for any other, with those of its members in brackets.
func flags(fields []types.Field) string {
	var text strings.Builder
	for _, field := range fields {
		if text.WriteByte("?!"[vector.Bit(field.NotNull)]); field.Type.IsNested() {
			text.WriteString("<" + flags(field.Type.Fields) + ">")
		}
	}
	return text.String()
}

// The flags are Spark 4.1's.
func TestStrictSchema(t *testing.T) {
	e := newEngine(t)
	for text, want := range map[string]string{
		"SELECT id, id + 1, id / 2, int(id), int(string(id)), NULL, coalesce(NULL, id) FROM range(1)":         "!!?!??!",
		"SELECT a.id, b.id FROM range(1) a LEFT JOIN range(1) b ON a.id = b.id":                               "!?",
		"SELECT id, count(*), sum(id), collect_list(id), rank() OVER (ORDER BY id) FROM range(1) GROUP BY id": "!!?!<!>!",
		"SELECT id FROM range(1) GROUP BY ROLLUP(id)":                                                         "?",
		"SELECT 1, 2 UNION ALL SELECT 1, NULL":                                                                "!?",
		"SELECT CASE WHEN id > 0 THEN 1 END, if(id > 0, 1, 2) FROM range(1)":                                  "?!",
		"SELECT array(1), array(1, NULL), map(1, 2), struct(1, NULL), transform(array(1), x -> x + 1)":        "!<!>!<?>!<!!>!<!?>!<!>",
		"SELECT explode(array(1)), explode_outer(array(1))":                                                   "!?",
		"VALUES (1, array(1)), (NULL, array(2))":                                                              "?!<!>",
	} {
		query, err := analyzed(t, e, text)
		if err != nil {
			t.Fatal(err)
		}
		if got := flags(query.StrictSchema()); got != want {
			t.Errorf("%s has %s, want %s", text, got, want)
		}
	}
}

// holdsNull reports whether a value has a NULL where its field says that there is none.
func holdsNull(field types.Field, v *vector.Vector, row int) bool {
	switch {
	case v.IsNull(row):
		return field.NotNull
	case v.Layout == vector.Spans:
		element, span := types.Field{Type: field.Type.Element(), NotNull: field.Type.Fields[0].NotNull}, v.Values[vector.Span]()[row]
		for i := range span.Len {
			if holdsNull(element, v.Children[0], int(span.Start+i)) {
				return true
			}
		}
	case v.Layout == vector.Structs:
		for i, child := range v.Children {
			if holdsNull(field.Type.Fields[i], child, row) {
				return true
			}
		}
	}
	return false
}

func TestNoFunctionGivesNullWhereItsSchemaHasNone(t *testing.T) {
	e, strict := newEngine(t), 0
	values := []string{"NULL", "-1", "''", "'x'", "array(1, NULL)", "array()", "map(1, NULL)", "date'2024-01-31'"}
	var lists []string
	for _, a := range values {
		lists = append(lists, a)
		for _, b := range values {
			lists = append(lists, a+", "+b, a+", "+b+", "+b)
		}
	}
	for _, ansi := range []string{"true", "false"} {
		if err := e.Set("spark.sql.ansi.enabled", ansi); err != nil {
			t.Fatal(err)
		}
		for name := range function.Documented() {
			for _, list := range lists {
				text := "SELECT `" + name + "`(" + list + ")"
				query, err := analyzed(t, e, text)
				if err != nil || !strings.Contains(flags(query.StrictSchema()), "!") {
					continue
				}
				rows, err := query.Collect(t.Context())
				if strict++; err == nil && rows.Len > 0 && holdsNull(query.StrictSchema()[0], rows.Columns[0], 0) {
					t.Errorf("%s has %s under ANSI = %s", text, flags(query.StrictSchema()), ansi)
				}
			}
		}
	}
	if strict < 1000 {
		t.Errorf("only %d calls were checked", strict)
	}
}
