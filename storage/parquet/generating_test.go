package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	pq "github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/compress"
	"github.com/apache/arrow/go/v15/parquet/schema"
)

// leafKind is a Parquet type, with the type that Spark gives it.
type leafKind struct {
	sql      string
	physical pq.Type
	logical  schema.LogicalType
	length   int
	// value turns any number into a physical value, and what it should read as.
	value func(n int64) (stored, read any)
}

func bigEndian(n *big.Int, length int) []byte {
	return new(big.Int).Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(8*length))).FillBytes(make([]byte, length))
}

func randomText(n int64) []byte {
	return []byte(strings.Repeat(fmt.Sprint(n%1000, "é", n), 4))[:uint64(n)%17+uint64(n)%3*uint64(len(fmt.Sprint(n)))]
}

func int96(micros int64) pq.Int96 {
	const day = 86_400_000_000
	var stored pq.Int96
	inDay := (micros%day + day) % day
	binary.LittleEndian.PutUint64(stored[:], uint64(inDay*1000+999))
	binary.LittleEndian.PutUint32(stored[8:], uint32((micros-inDay)/day+2_440_588))
	return stored
}

func fixedDecimal(precision, length int) leafKind {
	return leafKind{fmt.Sprintf("decimal(%d,2)", precision), pq.Types.FixedLenByteArray, schema.NewDecimalLogicalType(int32(precision), 2), length,
		func(n int64) (any, any) {
			value := big.NewInt(n)
			value.Rem(value.Mul(value, big.NewInt(n|1).Abs(big.NewInt(n|1))), new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(precision)), nil))
			return pq.FixedLenByteArray(bigEndian(value, length)), value
		}}
}

var leafKinds = []leafKind{
	{"boolean", pq.Types.Boolean, nil, -1, func(n int64) (any, any) { return n&1 == 1, n&1 == 1 }},
	{"tinyint", pq.Types.Int32, schema.NewIntLogicalType(8, true), -1, func(n int64) (any, any) { return int32(int8(n)), int8(n) }},
	{"smallint", pq.Types.Int32, schema.NewIntLogicalType(16, true), -1, func(n int64) (any, any) { return int32(int16(n)), int16(n) }},
	{"int", pq.Types.Int32, nil, -1, func(n int64) (any, any) { return int32(n), int32(n) }},
	{"bigint", pq.Types.Int64, nil, -1, func(n int64) (any, any) { return n, n }},
	{"smallint", pq.Types.Int32, schema.NewIntLogicalType(8, false), -1, func(n int64) (any, any) { return int32(uint8(n)), uint8(n) }},
	{"int", pq.Types.Int32, schema.NewIntLogicalType(16, false), -1, func(n int64) (any, any) { return int32(uint16(n)), uint16(n) }},
	{"bigint", pq.Types.Int32, schema.NewIntLogicalType(32, false), -1, func(n int64) (any, any) { return int32(n), uint32(n) }},
	{"decimal(20,0)", pq.Types.Int64, schema.NewIntLogicalType(64, false), -1, func(n int64) (any, any) { return n, uint64(n) }},
	{"float", pq.Types.Float, nil, -1, func(n int64) (any, any) { return float32(n) / 8, float64(float32(n) / 8) }},
	{"double", pq.Types.Double, nil, -1, func(n int64) (any, any) {
		if n%50 == 7 {
			return math.NaN(), math.NaN()
		}
		return float64(n) / 3, float64(n) / 3
	}},
	{"date", pq.Types.Int32, schema.DateLogicalType{}, -1, func(n int64) (any, any) { return int32(n % 1e6), n % 1e6 }},
	{"timestamp", pq.Types.Int64, schema.NewTimestampLogicalType(true, schema.TimeUnitMicros), -1, func(n int64) (any, any) { return n, n }},
	{"timestamp", pq.Types.Int64, schema.NewTimestampLogicalType(true, schema.TimeUnitNanos), -1, func(n int64) (any, any) { return n%1e14*1000 + 999, n % 1e14 }},
	{"timestamp_ntz", pq.Types.Int64, schema.NewTimestampLogicalType(false, schema.TimeUnitMillis), -1, func(n int64) (any, any) { return n % 1e14, n % 1e14 * 1000 }},
	{"timestamp", pq.Types.Int96, nil, -1, func(n int64) (any, any) { return int96(n % 2e17), n % 2e17 }},
	{"string", pq.Types.ByteArray, schema.StringLogicalType{}, -1, func(n int64) (any, any) { return pq.ByteArray(randomText(n)), randomText(n) }},
	{"binary", pq.Types.ByteArray, nil, -1, func(n int64) (any, any) { return pq.ByteArray(randomText(n)), randomText(n) }},
	{"binary", pq.Types.FixedLenByteArray, nil, 14, func(n int64) (any, any) {
		return pq.FixedLenByteArray(bigEndian(big.NewInt(n), 14)), bigEndian(big.NewInt(n), 14)
	}},
	{"decimal(9,2)", pq.Types.Int32, schema.NewDecimalLogicalType(9, 2), -1, func(n int64) (any, any) { return int32(n % 1e9), n % 1e9 }},
	{"decimal(18,4)", pq.Types.Int64, schema.NewDecimalLogicalType(18, 4), -1, func(n int64) (any, any) { return n % 1e18, n % 1e18 }},
	{"decimal(30,2)", pq.Types.ByteArray, schema.NewDecimalLogicalType(30, 2), -1, func(n int64) (any, any) {
		value := new(big.Int).Mul(big.NewInt(n), big.NewInt(1001))
		return pq.ByteArray(bigEndian(value, value.BitLen()/8+1+int(n&1)*9)), value
	}},
	fixedDecimal(6, 3), fixedDecimal(18, 8), fixedDecimal(12, 16), fixedDecimal(22, 10), fixedDecimal(38, 16),
}

// shape is a random column, or a part of one.
type shape struct {
	node  schema.Node
	sql   string
	parts []*shape // a struct's fields, or what a list repeats
	// A wrapper is a group that adds nothing to the text of its one part.
	isWrapper bool
	nullShare float64

	kind    *leafKind
	number  func() int64
	entries *entries
}

func randomNumbers(r *rand.Rand) func() int64 {
	var last int64
	bound, offset := int64(1)<<r.IntN(14), r.Int64N(3)-1
	return []func() int64{
		func() int64 { return r.Int64N(bound) + offset*bound/2 },
		func() int64 { return int64(r.Uint64()) >> r.IntN(64) },
		func() int64 { last += r.Int64N(20) / 19 * r.Int64N(bound); return last },
	}[r.IntN(3)]
}

func randomShape(r *rand.Rand, name string, depth int) *shape {
	s := &shape{nullShare: []float64{0, 0.002, 0.3, 0.99, 1}[r.IntN(5-min(depth, 2))]}
	repetition := []pq.Repetition{required, optional, optional}[r.IntN(3)]
	switch choice := r.IntN(4); {
	case depth == 0:
		s.kind, s.number = &leafKinds[r.IntN(len(leafKinds))], randomNumbers(r)
		s.node, s.sql = primitive(name, repetition, s.kind.physical, s.kind.logical, s.kind.length), s.kind.sql
	case choice < 2:
		a, b := randomShape(r, "a", depth-1), randomShape(r, "b", r.IntN(depth))
		s.node, s.sql, s.parts = group(name, repetition, nil, a.node, b.node), "struct<a:"+a.sql+",b:"+b.sql+">", []*shape{a, b}
	case choice == 2:
		element := randomShape(r, "element", depth-1)
		list := &shape{node: group("list", repeated, nil, element.node), parts: []*shape{element}, isWrapper: true}
		s.node, s.sql = group(name, repetition, schema.ListLogicalType{}, list.node), "array<"+element.sql+">"
		s.parts, s.isWrapper = []*shape{list}, true
	default:
		key, value := randomShape(r, "key", 0), randomShape(r, "value", depth-1)
		key.nullShare = 0
		pair := &shape{node: group("key_value", repeated, nil, key.node, value.node), parts: []*shape{key, value}}
		s.node, s.sql = group(name, repetition, schema.MapLogicalType{}, pair.node), "map<"+key.sql+","+value.sql+">"
		s.parts, s.isWrapper = []*shape{pair}, true
	}
	return s
}

func (s *shape) leaves() (all []*shape) {
	if s.kind != nil {
		return []*shape{s}
	}
	for _, part := range s.parts {
		all = append(all, part.leaves()...)
	}
	return all
}

// mark adds an entry to every leaf.
func (s *shape) mark(repetition, definition int16) {
	for _, leaf := range s.leaves() {
		leaf.entries.repetitions = append(leaf.entries.repetitions, repetition)
		leaf.entries.definitions = append(leaf.entries.definitions, definition)
	}
}

// addField adds a random value to the leaves' entries, within depth lists, and returns its text.
func (s *shape) addField(r *rand.Rand, repetition, definition, depth int16) string {
	switch s.node.RepetitionType() {
	case required:
		return s.addValue(r, repetition, definition, depth)
	case optional:
		if r.Float64() >= s.nullShare {
			return s.addValue(r, repetition, definition+1, depth)
		}
		s.mark(repetition, definition)
		return "NULL"
	}
	items := make([]string, r.IntN(4))
	if len(items) == 0 {
		s.mark(repetition, definition)
	}
	for i := range items {
		items[i], repetition = s.addValue(r, repetition, definition+1, depth+1), depth+1
	}
	return fmt.Sprint(items)
}

func (s *shape) addValue(r *rand.Rand, repetition, definition, depth int16) string {
	if s.kind != nil {
		stored, read := s.kind.value(s.number())
		s.mark(repetition, definition)
		s.entries.values = append(s.entries.values, stored)
		return valueText(read)
	}
	var fields []string
	for _, part := range s.parts {
		fields = append(fields, part.addField(r, repetition, definition, depth))
	}
	if s.isWrapper {
		return fields[0]
	}
	return "{" + strings.Join(fields, " ") + "}"
}

func valueText(value any) string {
	if text, ok := value.([]byte); ok {
		return "'" + string(text) + "'"
	}
	return fmt.Sprint(value)
}

const smallestWriteBatch = 50

// randomFile returns a file with random settings, and the text of each column's rows.
func randomFile(r *rand.Rand, shapes []*shape, groupRows ...int) (f testFile, want [][]string) {
	codecs := []compress.Compression{compress.Codecs.Uncompressed, compress.Codecs.Snappy, compress.Codecs.Snappy, compress.Codecs.Zstd, compress.Codecs.Gzip, compress.Codecs.Brotli}
	codec, pageSize := codecs[r.IntN(len(codecs))], int64(64)<<r.IntN(14)
	if codec == compress.Codecs.Gzip || codec == compress.Codecs.Brotli { // Their writers are slow to start.
		pageSize = max(pageSize, 32<<10)
	}
	f.properties = []pq.WriterProperty{
		pq.WithCompression(codec), pq.WithCompressionLevel(1), pq.WithDataPageSize(pageSize), pq.WithBatchSize(smallestWriteBatch + r.Int64N(900)),
		pq.WithDataPageVersion([]pq.DataPageVersion{pq.DataPageV1, pq.DataPageV2}[r.IntN(2)]),
		pq.WithDictionaryPageSizeLimit(256 << r.IntN(12)), pq.WithStats(r.IntN(4) > 0),
	}
	var leaves []*shape
	for _, s := range shapes {
		f.columns, leaves = append(f.columns, s.node), append(leaves, s.leaves()...)
	}
	want = make([][]string, len(shapes))
	for _, rows := range groupRows {
		var chunks []*entries
		for _, leaf := range leaves {
			leaf.entries = new(entries)
			chunks = append(chunks, leaf.entries)
		}
		for i, s := range shapes {
			for range rows {
				want[i] = append(want[i], s.addField(r, 0, 0, 0))
			}
		}
		f.groups = append(f.groups, chunks)
	}
	described := schema.NewSchema(group("root", required, nil, f.columns...))
	for i := range leaves {
		if column := described.Column(i); r.IntN(2) == 0 {
			encodings := f.writableEncodings(i, column, pageSize)
			f.properties = append(f.properties, pq.WithDictionaryFor(column.Path(), false), pq.WithEncodingFor(column.Path(), encodings[r.IntN(len(encodings))]))
		}
	}
	return f, want
}

// writableEncodings steers around two faults of Arrow's delta encoders: they crash
// if a chunk begins with many NULLs, and carry a string's prefix over to the next page.
func (f testFile) writableEncodings(leaf int, column *schema.Column, pageSize int64) []pq.Encoding {
	const maxStringSize = 100
	encodings, onePage := []pq.Encoding{pq.Encodings.Plain}, true
	for _, chunks := range f.groups {
		first := slices.Index(chunks[leaf].definitions, column.MaxDefinitionLevel())
		if first < 0 || first >= smallestWriteBatch/2 {
			return encodings
		}
		onePage = onePage && int64(maxStringSize*len(chunks[leaf].values)) < pageSize
	}
	switch physical := column.PhysicalType(); {
	case physical == pq.Types.Int32, physical == pq.Types.Int64:
		return append(encodings, pq.Encodings.DeltaBinaryPacked)
	case physical == pq.Types.ByteArray && onePage:
		return append(encodings, pq.Encodings.DeltaLengthByteArray, pq.Encodings.DeltaByteArray)
	case physical == pq.Types.ByteArray:
		return append(encodings, pq.Encodings.DeltaLengthByteArray)
	}
	return encodings
}

func randomShapes(r *rand.Rand, n, depth int) (shapes []*shape) {
	for i := range n {
		shapes = append(shapes, randomShape(r, fmt.Sprint("c", i), depth))
	}
	return shapes
}
