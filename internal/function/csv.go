package function

import (
	"cmp"
	"slices"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/csv"
)

func csvFunctions() []Scalar {
	return []Scalar{
		fallible("from_csv", "Reads a line of CSV as a struct, given its columns and perhaps a map of options. What does not fit is NULL.",
			Example{`from_csv('7;"a;b"', 'n INT, s STRING', map('sep', ';'))`, `{"n":7,"s":"a;b"}`},
			checked(2, 3, argument(0, types.String), givesSchema, opens(fromCSV)), fromCSV).seeingNulls(),
		fallible("to_csv", "Writes a struct as a line of CSV, perhaps with a map of options.", Example{"to_csv(struct(7, 'a,b'))", `7,"a,b"`},
			checked(1, 2, aStruct, gives(types.String), opens(toCSV)), toCSV),
		schemaOf("csv", Example{"schema_of_csv('7,a')", "STRUCT<_c0: INT, _c1: STRING>"}, func(s Site) (inferrer, error) {
			options, err := s.formatOptions(1)
			decoder, invalid := csv.NewDecoder(nil, options)
			return decoder, cmp.Or(err, invalid)
		}),
	}
}

// givesSchema is the rule that the result is a struct of the second argument's type.
func givesSchema(s Site) error {
	if s.Result = s.Args[1]; !s.Result.IsStruct() {
		return sqlerr.New("INVALID_SCHEMA.NON_STRUCT_TYPE", "The schema of `%s` must be a struct, not %q.", s.Name, s.Result.SQL())
	}
	return nil
}

func aStruct(s Site) error {
	if !s.Args[0].IsStruct() {
		return s.errArgument(0, "a struct")
	}
	return nil
}

var fromCSV = decoding(func(s Site, t types.Type) (decoder, error) {
	if i := slices.IndexFunc(t.Fields, func(f types.Field) bool { return f.Type.IsNested() }); i >= 0 {
		return nil, sqlerr.New("UNSUPPORTED_DATATYPE", "A cell of CSV cannot be read as %q.", t.Fields[i].Type.SQL())
	}
	options, err := s.formatOptions(2)
	d, invalid := csv.NewDecoder(t.Fields, options)
	return d, cmp.Or(err, invalid)
})

func toCSV(s Site) (Kernel, error) {
	options, err := s.formatOptions(1)
	encoder, invalid := csv.NewEncoder(options)
	printer := Printer{Zone: s.zone(), blankNulls: true}
	write := encoding(s, encoder, func(structs *vector.Vector) *vector.Vector {
		flat := &vector.Vector{Children: slices.Clone(structs.Children)}
		for i, field := range flat.Children {
			if field.Type.IsNested() {
				flat.Children[i] = mapTexts(field, printer.Append)
			}
		}
		return flat
	})
	return func(out *vector.Vector, args []*vector.Vector) error {
		err := write(out, args)
		for row, line := range out.Values[vector.View]() {
			if err == nil && line.Len() == 0 { // So a lone NULL stays one.
				out.SetNull(row)
			}
		}
		return err
	}, cmp.Or(err, invalid)
}
