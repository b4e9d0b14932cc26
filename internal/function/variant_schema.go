package function

import (
	"encoding/json"
	"unsafe"

	"github.com/gosql/gosql/internal/function/variant"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func variantSchemaAggregate() Aggregate {
	return Aggregate{
		Name: "schema_of_variant_agg", Doc: "The type that describes all of some VARIANT values.",
		Examples: []Example{{"schema_of_variant_agg(parse_json(x)) FROM VALUES ('[1]'), ('[2e0]') AS t(x)", "ARRAY<DOUBLE>"}},
		Resolve:  checked(1, 1, aVariant, gives(types.String)), New: func(*Call) Accumulator { return &variantSchemas{} }, IgnoresDuplicates: true,
	}
}

// variantSchemas holds a type a group. Its state is those as JSON.
type variantSchemas struct {
	merged []types.Type
	reader variantReader
	out    vector.Vector
}

func (a *variantSchemas) Resize(n int) {
	a.merged = append(a.merged[:min(n, len(a.merged))], make([]types.Type, max(n-len(a.merged), 0))...)
}

func (a *variantSchemas) Update(groups []int32, args []*vector.Vector) {
	for row, group := range groups {
		a.merged[group] = variant.Merge(a.merged[group], variant.TypeOf(a.reader.read(&cell{args: args, row: row})))
	}
}

func (a *variantSchemas) State(start, end int) []*vector.Vector {
	a.out.Reset(types.String, 0)
	for _, t := range a.merged[start:end] {
		text, _ := json.Marshal(t) // A type is plain data.
		appendText(&a.out, text)
	}
	return []*vector.Vector{&a.out}
}

func (a *variantSchemas) Merge(groups []int32, state []*vector.Vector) {
	for row, group := range groups {
		var t types.Type
		_ = json.Unmarshal(state[0].Bytes(row), &t) // State wrote it.
		a.merged[group] = variant.Merge(a.merged[group], t)
	}
}

func (a *variantSchemas) Result(start, end int) (*vector.Vector, error) {
	a.out.Reset(types.String, 0)
	for _, t := range a.merged[start:end] {
		appendText(&a.out, []byte(variant.Describe(t)))
	}
	return &a.out, nil
}

func (a *variantSchemas) Size() int64 {
	const fieldsPerGroup = 16 // an estimate
	return int64(len(a.merged)) * fieldsPerGroup * int64(unsafe.Sizeof(types.Field{}))
}
