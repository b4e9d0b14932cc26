package output

import (
	"bytes"
	stdcsv "encoding/csv"
	"encoding/json/v2"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func resultOf(names string, columns []*vector.Vector) Result {
	var result Result
	for i, name := range strings.Fields(names) {
		result.Schema = append(result.Schema, types.Field{Name: name, Type: columns[i].Type})
	}
	return result
}

func newWriter(t *testing.T, name string, to io.Writer, result Result) *Writer {
	format, err := ParseFormat(name)
	if err != nil {
		t.Fatal(err)
	}
	return format.NewWriter(to, result)
}

func printed(t *testing.T, format string, result Result, columns ...*vector.Vector) string {
	var text strings.Builder
	writer := newWriter(t, format, &text, result)
	if err := writer.Write(vector.BatchOf(columns...)); err != nil {
		t.Fatal(err)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// sample has two rows: values that need care, and NULLs.
func sample(t *testing.T) (Result, []*vector.Vector) {
	entries := vector.New(types.Map(types.Int, types.String), 1)
	entries.Values[vector.Span]()[0] = vector.Span{Len: 1}
	entries.Children[0].Len = 1
	entries.Children[0].Children = []*vector.Vector{vector.Of(types.Int, int32(7)), vector.OfStrings(`"`)}
	columns := []*vector.Vector{
		vector.OfStrings("日本,\t\x1b"), vector.Of(types.Decimal(9, 2), int64(-150)), vector.Of(types.Double, math.NaN()),
		vector.Of(types.Timestamp, int64(1)), entries,
	}
	for i, column := range columns {
		columns[i] = column.Clone(nil)
		columns[i].AppendNulls(1)
	}
	result := resultOf("text n n at map", columns)
	var err error
	if result.Zone, err = datetime.LoadZone("-03:30"); err != nil {
		t.Fatal(err)
	}
	return result, columns
}

func TestFormats(t *testing.T) {
	result, columns := sample(t)
	for format, want := range map[string]string{
		"table": `+-------------+-------+------+----------------------------+----------+
| text        |     n |    n | at                         | map      |
+-------------+-------+------+----------------------------+----------+
| 日本,\t\x1b | -1.50 |  NaN | 1969-12-31 20:30:00.000001 | {7 -> "} |
| NULL        |  NULL | NULL | NULL                       | NULL     |
+-------------+-------+------+----------------------------+----------+
2 rows
`,
		"tsv": "日本,\t\x1b\t-1.50\tNaN\t1969-12-31 20:30:00.000001\t{7:\"\"\"}\nNULL\tNULL\tNULL\tNULL\tNULL\n",
		"csv": "text,n,n,at,map\n\"日本,\t\x1b\",-1.50,NaN,1969-12-31 20:30:00.000001," + `"{""7"":""\""""}"` + "\n,,,,\n",
		"json": `{"text":"日本,\t\u001b","n":-1.50,"n_2":"NaN","at":"1969-12-31T20:30:00.000001-03:30","map":{"7":"\""}}
{"text":null,"n":null,"n_2":null,"at":null,"map":null}
`,
	} {
		if got := printed(t, format, result, columns...); got != want {
			t.Errorf("%s gives\n%swant\n%s", format, got, want)
		}
	}
}

func TestRowsCostNoAllocation(t *testing.T) {
	result, columns := sample(t)
	for _, format := range []string{"table", "tsv", "csv", "json"} {
		writer, batch := newWriter(t, format, io.Discard, result), vector.BatchOf(columns...)
		write := func() {
			for range measuredRows {
				if err := writer.Write(batch); err != nil {
					t.Fatal(err)
				}
			}
		}
		// The race detector's build allocates a little on its own.
		if count := testing.AllocsPerRun(1, write); count > measuredRows/100 {
			t.Errorf("%s allocates %v times", format, count)
		}
	}
}

func TestTextSurvivesCSVAndJSON(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"a", ",", `"`, "\n", `\`, " ", "é", "\x00", "\u2028"}
	values := make([]string, 20_000)
	for i := range values {
		for range random.IntN(8) {
			values[i] += pieces[random.IntN(len(pieces))]
		}
	}
	column := vector.OfStrings(values...)
	result := resultOf("v", []*vector.Vector{column})

	records, err := stdcsv.NewReader(strings.NewReader(printed(t, "csv", result, column))).ReadAll()
	if err != nil || !slices.Equal(slices.Concat(records[1:]...), values) {
		t.Errorf("CSV reads back as other values, or fails: %v", err)
	}
	var decoded []string
	for line := range strings.Lines(printed(t, "json", result, column)) {
		var row map[string]string
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		decoded = append(decoded, row["v"])
	}
	if !slices.Equal(decoded, values) {
		t.Error("JSON reads back as other values")
	}
}

func TestLongTablesStreamAndCutNothing(t *testing.T) {
	var text bytes.Buffer
	short := vector.OfStrings(slices.Repeat([]string{"short"}, 2*measuredRows)...)
	writer := newWriter(t, "table", &text, resultOf("v", []*vector.Vector{short}))
	if err := writer.Write(vector.BatchOf(short)); err != nil || text.Len() == 0 {
		t.Fatalf("nothing is printed before the end: %v", err)
	}
	if err := writer.Write(vector.BatchOf(vector.OfStrings("much longer"))); err != nil {
		t.Fatal(err)
	}
	if err := writer.Close(); err != nil || !strings.HasSuffix(text.String(), "| short |\n| much longer |\n+-------------+\n20001 rows\n") {
		t.Errorf("the table ends in %q, %v", text.Bytes()[text.Len()-60:], err)
	}
}

func TestEscape(t *testing.T) {
	if got, want := Escape("é\n\r\x7f\u009b\u202e\xff"), `é\n\r\x7f\u009b\u202e\xff`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
