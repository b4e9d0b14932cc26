package csv_test

import (
	"bytes"
	standard "encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/sql/spark"
	"github.com/gosql/gosql/storage/csv"
	"github.com/gosql/gosql/storage/internal/formattest"
)

func TestCases(t *testing.T) {
	formattest.RunCases(t, "../../testdata/formats/csv", csv.Format, func(text string) (types.Schema, error) { return spark.ParseSchema(text, spark.Options{}) })
}

func TestRoundTrip(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 1))
		schema, pieces := formattest.RandomSchema(r, 0), formattest.Pieces
		options := formattest.Options{
			"ignoreLeadingWhiteSpace", "false", "ignoreTrailingWhiteSpace", "false",
			"sep", formattest.Pick(r, ",", ",", ";", "\t", "||", " ", ":", "¦"), "escape", formattest.Pick(r, "\\", "\""), "quote", formattest.Pick(r, "\"", "\"", "'"),
			"header", formattest.Pick(r, "true", "false"), "quoteAll", formattest.Pick(r, "false", "false", "true"), "skipRows", "0",
			"compression", formattest.Pick(r, "none", "none", "none", "gzip", "zstd", "deflate", "snappy", "lz4"), "lineSep", formattest.Pick(r, "\n", "\r\n"),
		}
		if r.IntN(2) == 0 {
			options = append(options, "multiLine", "true")
		} else {
			pieces = slices.DeleteFunc(slices.Clone(pieces), func(piece string) bool { return strings.ContainsAny(piece, "\r\n") })
		}
		if r.IntN(2) == 0 { // Only then does the empty string differ from NULL.
			options, pieces = append(options, "nullValue", "<none>"), append(slices.Clip(pieces), "")
		}
		rows := formattest.RandomRows(r, schema, pieces...)
		formattest.WithSplitBytes(t, int64(10+rows.Len*r.IntN(20)))
		formattest.CheckRoundTrip(t, csv.Format, schema, rows, options)
	}
}

func TestAgreesWithTheStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	schema := types.Schema{{Name: "a", Type: types.String}, {Name: "b", Type: types.String}}
	options := formattest.Options{"multiLine", "true", "escape", "\"", "ignoreLeadingWhiteSpace", "false", "ignoreTrailingWhiteSpace", "false"}
	for range 20 {
		rows := formattest.RandomRows(r, schema, "a", "é", ",", "\"", "\n", "\\", " ")
		records := make([][]string, rows.Len)
		for i := range records {
			records[i] = []string{string(rows.Columns[0].Bytes(i)), string(rows.Columns[1].Bytes(i))}
		}
		ours, _ := formattest.Encode(t, csv.Format, schema, rows, options)
		if read, err := standard.NewReader(bytes.NewReader(ours)).ReadAll(); err != nil || !slices.EqualFunc(read, records, slices.Equal) {
			t.Fatalf("the standard reader differs on %q: %v", ours, err)
		}
		var theirs bytes.Buffer
		if err := standard.NewWriter(&theirs).WriteAll(records); err != nil {
			t.Fatal(err)
		}
		if _, read, err := formattest.Read(t, csv.Format, formattest.Save(t, "f", theirs.Bytes()), schema, options); err != nil || !slices.Equal(read, formattest.Lines(rows)) {
			t.Fatalf("misread %q: %v", theirs.Bytes(), err)
		}
	}
}

func TestWritesAsSparkDoes(t *testing.T) {
	schema := types.Schema{{Name: "s", Type: types.String}, {Name: "at", Type: types.Timestamp}, {Name: "x", Type: types.Double}}
	rows := vector.BatchOf(vector.OfStrings(" padded ", `a "b", c`, ""), vector.Of[int64](types.Timestamp, 0, 1000, 1), vector.Of(types.Double, 1, 1e10, 0))
	rows.Columns[2].SetNull(2)
	got, _ := formattest.Encode(t, csv.Format, schema, rows, formattest.Options{"header", "true"})
	want := `s,at,x
padded,1970-01-01T01:00:00.000+01:00,1.0
"a \"b\", c",1970-01-01T01:00:00.001+01:00,1.0E10
"",1970-01-01T01:00:00.000001+01:00,
`
	if string(got) != want {
		t.Errorf("got\n%s", got)
	}
}

func TestErrorsCountLinesAcrossSplits(t *testing.T) {
	const good = 50_000
	formattest.WithSplitBytes(t, 100_000)
	path := formattest.Save(t, "long.csv", strings.Repeat("12345,abc\r\n", good)+"1\r\n")
	_, _, err := formattest.Read(t, csv.Format, path, nil, nil)
	formattest.WantError(t, err, path, fmt.Sprint("line ", good+1, ":"))
}

func TestACompressedFileThatIsCutShortIsAnError(t *testing.T) {
	schema := types.Schema{{Name: "s", Type: types.String}}
	for _, compression := range []string{"gzip", "zstd", "deflate", "snappy", "lz4"} {
		file, suffix := formattest.Encode(t, csv.Format, schema, vector.BatchOf(vector.OfStrings("some", "rows", "of text")), formattest.Options{"compression", compression})
		for size := 1; size < len(file); size++ {
			path := formattest.Save(t, "cut"+suffix, file[:size])
			_, _, err := formattest.Read(t, csv.Format, path, schema, nil)
			formattest.WantError(t, err, path)
		}
	}
}

// FuzzRead holds that no file causes a crash, and that where it is cut into splits changes no row.
func FuzzRead(f *testing.F) {
	f.Add("a,b\n1,\"x\"\"y\"\r\n2.5,2020-01-01\n", uint8(3))
	f.Add("\xef\xbb\xbf#\n \"a\\\"\" ||b\n\"\n", uint8(0xfe))
	f.Fuzz(func(t *testing.T, content string, bits uint8) {
		var options formattest.Options
		for i, option := range [][]string{
			{"header", "true"}, {"inferSchema", "true"}, {"mode", "PERMISSIVE"}, {"multiLine", "true"},
			{"sep", "||"}, {"comment", "#"}, {"ignoreLeadingWhiteSpace", "true"}, {"skipRows", "1"},
		} {
			if bits>>i&1 == 1 {
				options = append(options, option...)
			}
		}
		formattest.CheckSplits(t, csv.Format, content, nil, options)
	})
}
