package arrow

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/storage/internal/formattest"
)

func TestRoundTrip(t *testing.T) {
	defer func(usual int64) { splitBytes = usual }(splitBytes)
	splitBytes = 50_000
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 1))
		schema := formattest.RandomSchema(r, 2)
		rows := formattest.RandomRows(r, schema, append(slices.Clip(formattest.Pieces), "")...)
		formattest.CheckRoundTrip(t, Format, schema, rows, formattest.Options{"compression", formattest.Pick(r, "none", "none", "lz4", "zstd")})
	}
}

// stream returns an IPC stream of one column named a, whose values are in JSON.
func stream(t testing.TB, kind arrow.DataType, values string) []byte {
	column, _, err := array.FromJSON(memory.DefaultAllocator, kind, strings.NewReader(values), array.WithUseNumber())
	if err != nil {
		t.Fatal(err)
	}
	schema := arrow.NewSchema([]arrow.Field{{Name: "a", Type: kind, Nullable: true}}, nil)
	var content bytes.Buffer
	writer := ipc.NewWriter(&content, ipc.WithSchema(schema))
	if err := writer.Write(array.NewRecord(schema, []arrow.Array{column}, int64(column.Len()))); err != nil {
		t.Fatal(err)
	}
	writer.Close()
	return content.Bytes()
}

func TestTypesOfOtherWriters(t *testing.T) {
	for _, c := range []struct {
		kind         arrow.DataType
		values, want string
	}{
		{arrow.Null, `[null]`, "a:void; NULL"},
		{arrow.PrimitiveTypes.Uint8, `[255, null]`, "a:smallint; 255; NULL"},
		{arrow.PrimitiveTypes.Uint32, `[4294967295]`, "a:bigint; 4294967295"},
		{arrow.PrimitiveTypes.Uint64, `["18446744073709551615"]`, "a:decimal(20,0); 18446744073709551615"},
		{arrow.FixedWidthTypes.Float16, `[-1.5, 0]`, "a:float; -1.5; 0.0"},
		{arrow.BinaryTypes.LargeString, `["x", null]`, `a:string; "x"; NULL`},
		{arrow.BinaryTypes.StringView, `["more than twelve bytes", ""]`, `a:string; "more than twelve bytes"; ""`},
		{&arrow.FixedSizeBinaryType{ByteWidth: 2}, `["aGk="]`, `a:binary; "hi"`},
		{arrow.FixedWidthTypes.Date64, `["1969-12-31"]`, "a:date; 1969-12-31"},
		{&arrow.TimestampType{Unit: arrow.Nanosecond}, `[-1]`, "a:timestamp_ntz; 1969-12-31 23:59:59.999999"},
		{&arrow.TimestampType{Unit: arrow.Second, TimeZone: "Asia/Tokyo"}, `[1]`, "a:timestamp; 1970-01-01 00:00:01"},
		{&arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}, `["x", null, "y", "x"]`, `a:string; "x"; NULL; "y"; "x"`},
		{arrow.LargeListOf(arrow.PrimitiveTypes.Int8), `[[1, null], null, []]`, "a:array<tinyint>; [1 NULL]; NULL; []"},
		{arrow.FixedSizeListOf(2, arrow.PrimitiveTypes.Int8), `[null, [1, 2]]`, "a:array<tinyint>; NULL; [1 2]"},
	} {
		columns, lines, err := formattest.Read(t, Format, formattest.Save(t, "f", stream(t, c.kind, c.values)), nil, nil)
		if got := columns + "; " + strings.Join(lines, "; "); got != c.want {
			t.Errorf("%s gives %s (%v), want %s", c.kind, got, err, c.want)
		}
	}
	_, _, err := formattest.Read(t, Format, formattest.Save(t, "f", stream(t, arrow.FixedWidthTypes.Time32s, `[1]`)), nil, nil)
	formattest.WantError(t, err, "UNSUPPORTED_ARROWTYPE", "time32")
}

func TestAGivenSchemaFindsColumnsByName(t *testing.T) {
	path := formattest.Save(t, "f", stream(t, arrow.PrimitiveTypes.Int32, "[7]"))
	if _, lines, err := formattest.Read(t, Format, path, types.Schema{{Name: "new", Type: types.String}, {Name: "A", Type: types.Int}}, nil); !slices.Equal(lines, []string{"NULL 7"}) {
		t.Errorf("got %q, %v", lines, err)
	}
	_, _, err := formattest.Read(t, Format, path, types.Schema{{Name: "a", Type: types.Date}}, nil)
	formattest.WantError(t, err, path, "`a`", "date", "int")
}

func sampleFile(t testing.TB) []byte {
	r := rand.New(rand.NewPCG(3, 3))
	schema := types.Schema{{Name: "m", Type: types.Map(types.String, types.Array(types.Decimal(5, 2)))}}
	rows := formattest.RandomRows(r, schema, "a")
	content, _ := formattest.Encode(t, Format, schema, rows.Clone([]int32{0, 0}), nil)
	return content
}

func TestAFileThatIsCutShortIsAnError(t *testing.T) {
	const endMarker = 8
	whole := stream(t, arrow.PrimitiveTypes.Int64, "[1, 2]")
	for _, content := range [][]byte{whole[:len(whole)-endMarker-16], whole[:len(whole)-endMarker-1], whole[:3], sampleFile(t)[:400], []byte("id,name\n")} {
		path := formattest.Save(t, "cut", content)
		_, _, err := formattest.Read(t, Format, path, nil, nil)
		formattest.WantError(t, err, path)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sampleFile(f))
	f.Add(stream(f, &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}, `["x", null]`))
	f.Fuzz(func(t *testing.T, content []byte) {
		if _, _, err := formattest.Read(t, Format, formattest.Save(t, "f", content), nil, nil); err != nil {
			formattest.WantError(t, err)
		}
	})
}
