package json_test

import (
	"bytes"
	standard "encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/sql/spark"
	"github.com/gosql/gosql/storage/internal/formattest"
	"github.com/gosql/gosql/storage/json"
)

func parseSchema(text string) (types.Schema, error) { return spark.ParseSchema(text, spark.Options{}) }

func TestCases(t *testing.T) {
	formattest.RunCases(t, "../../testdata/formats/json", json.Format, parseSchema)
}

func TestRoundTrip(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 1))
		schema := formattest.RandomSchema(r, 2)
		rows := formattest.RandomRows(r, schema, append(slices.Clip(formattest.Pieces), "")...)
		formattest.WithSplitBytes(t, int64(10+rows.Len*(1+r.IntN(100))))
		formattest.CheckRoundTrip(t, json.Format, schema, rows, formattest.Options{
			"ignoreNullFields", formattest.Pick(r, "true", "false"), "multiLine", formattest.Pick(r, "false", "true"),
			"compression", formattest.Pick(r, "none", "none", "gzip", "zstd"), "lineSep", formattest.Pick(r, "\n", "\r\n"),
		})
	}
}

func TestALongDocumentReadsLikeItsLines(t *testing.T) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 2))
		schema := formattest.RandomSchema(r, 2)
		rows := formattest.RandomRows(r, schema, formattest.Pieces...)
		lines, _ := formattest.Encode(t, json.Format, schema, rows, nil)
		var document bytes.Buffer
		if err := standard.Indent(&document, []byte("["+strings.ReplaceAll(strings.TrimSpace(string(lines)), "\n", ",")+"]"), "", "\t"); err != nil {
			t.Fatal(err)
		}
		_, got, err := formattest.Read(t, json.Format, formattest.Save(t, "f", document.Bytes()), schema, formattest.Options{"multiLine", "true"})
		if err != nil || !slices.Equal(got, formattest.Lines(rows)) {
			t.Fatalf("seed %d gives other rows: %v", seed, err)
		}
	}
}

func TestWritesAsSparkDoes(t *testing.T) {
	schema := types.Schema{{Name: "s", Type: types.String}, {Name: "b", Type: types.Binary}, {Name: "day", Type: types.Date}, {Name: "x", Type: types.Double}}
	binary := vector.OfStrings("hi", "")
	binary.Type = types.Binary
	rows := vector.BatchOf(vector.OfStrings("é\"\n\x01", ""), binary, vector.Of[int32](types.Date, 0, 0), vector.Of(types.Double, 1, 1e10))
	rows.Columns[2].SetNull(1)
	got, _ := formattest.Encode(t, json.Format, schema, rows, nil)
	want := `{"s":"é\"\n\u0001","b":"aGk=","day":"1970-01-01","x":1.0}
{"s":"","b":"","x":1.0E10}
`
	if string(got) != want {
		t.Errorf("got\n%s", got)
	}
}

func TestDeepNestingIsAnError(t *testing.T) {
	path := formattest.Save(t, "deep.json", `{"a":`+strings.Repeat("[", 1e6)+strings.Repeat("]", 1e6)+"}")
	_, _, err := formattest.Read(t, json.Format, path, nil, nil)
	formattest.WantError(t, err, path, "line 1")
}

// FuzzRead holds that no file causes a crash, and that where it is cut into splits changes no row.
func FuzzRead(f *testing.F) {
	f.Add(`{"a":1,"b":[{"x":"\u00e9"}],"m":{"k":1.5e3}}`+"\n"+`[{"a":null},{'t':"2020-01-01"}]`, uint8(0))
	f.Add("{\"a\":\n-INF, \"b\": [[]]}\r\n{", uint8(7))
	schema, _ := parseSchema("a INT, b ARRAY<STRUCT<x: STRING>>, m MAP<STRING, DOUBLE>, t TIMESTAMP")
	f.Fuzz(func(t *testing.T, content string, bits uint8) {
		options := formattest.Options{"multiLine", []string{"false", "true"}[bits&1], "mode", []string{"FAILFAST", "PERMISSIVE", "DROPMALFORMED", "PERMISSIVE"}[bits>>1&3]}
		formattest.CheckSplits(t, json.Format, content, []types.Schema{nil, schema}[bits>>3&1], options)
	})
}

// FuzzString holds that a string reads as the standard library reads it.
func FuzzString(f *testing.F) {
	f.Add(`a\"b\\\/\ud83d\ude00\ud83d\n`)
	schema, _ := parseSchema("s STRING")
	f.Fuzz(func(t *testing.T, quoted string) {
		var want string
		if quoted = `"` + quoted + `"`; !utf8.ValidString(quoted) || standard.Unmarshal([]byte(quoted), &want) != nil {
			return
		}
		_, got, err := formattest.Read(t, json.Format, formattest.Save(t, "f", `{"s":`+quoted+"}"), schema, nil)
		if !slices.Equal(got, formattest.Lines(vector.BatchOf(vector.OfStrings(want)))) {
			t.Errorf("got %s (%v), want %q", got, err, want)
		}
	})
}
