package function

import (
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
)

// The functions of JSON, CSV and XML share what follows. Those that read get their schema
// from the analyzer as a NULL of that type.

type (
	decoder interface {
		Decode(out *vector.Vector, row int, text []byte) error
	}
	encoder interface {
		Append(dst []byte, v *vector.Vector, row int) ([]byte, error)
	}
	inferrer interface {
		Infer(text []byte) (types.Type, error)
	}
)

// optionsAt reads argument i, if there is one, as a constant map of options.
func (s Site) optionsAt(i int) (map[string]string, error) {
	if i >= len(s.Args) {
		return nil, nil
	}
	given := s.Constant(i)
	if given == nil || given.Type.Kind != types.KindMap {
		return nil, sqlerr.New("INVALID_OPTIONS.NON_MAP_FUNCTION", "The options of `%s` must be a constant map.", s.Name)
	}
	options, entries := map[string]string{}, given.Children[0]
	if entries.Len > 0 && !given.Type.Equal(types.Map(types.String, types.String)) {
		return nil, sqlerr.New("INVALID_OPTIONS.NON_STRING_TYPE", "The options of `%s` must be strings, not %q.", s.Name, given.Type.SQL())
	}
	for _, at := range appendSpan(nil, given.Values[vector.Span]()[0]) {
		options[string(entries.Children[0].Bytes(int(at)))] = string(entries.Children[1].Bytes(int(at)))
	}
	return options, nil
}

// formatOptions is optionsAt for a format. The options are empty if there is an error.
func (s Site) formatOptions(i int) (*format.Options, error) {
	options, err := s.optionsAt(i)
	return format.NewOptions(options, s.Env.TimeZone), err
}

// opens is the rule that a kernel can be made, so that a bad option fails before any row is read.
func opens(makeKernel kernelMaker) resolver {
	return func(s Site) error {
		_, err := makeKernel(s)
		return err
	}
}

func decoding(open func(Site, types.Type) (decoder, error)) kernelMaker {
	return func(s Site) (Kernel, error) {
		stored := withTextIntervals(s.Result)
		d, err := open(s, stored)
		rows := eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
			return d.Decode(out, row, args[0].Bytes(row))
		})
		decode := func(out *vector.Vector, args []*vector.Vector) error {
			out.Blank()
			out.AddNulls(args[0].Valid)
			return rows(out, args)
		}
		if err != nil || stored.Equal(s.Result) {
			return decode, err
		}
		return s.thenCast(decode, stored)
	}
}

// withTextIntervals puts strings in place of calendar intervals, which no file holds.
func withTextIntervals(t types.Type) types.Type {
	if isCalendar(t) {
		return types.String
	}
	t.Fields = slices.Clone(t.Fields)
	for i := range t.Fields {
		t.Fields[i].Type = withTextIntervals(t.Fields[i].Type)
	}
	return t
}

// encoding writes the first argument, once prepare has replaced what the format cannot write.
func encoding(s Site, e encoder, prepare func(*vector.Vector) *vector.Vector) Kernel {
	var values *vector.Vector
	write, _ := givingText(func(c *cell, dst []byte) []byte {
		dst, c.err = e.Append(dst, values, c.row)
		return dst
	})(s)
	return func(out *vector.Vector, args []*vector.Vector) error {
		values = prepare(args[0])
		return write(out, args)
	}
}

// mapTexts returns a new vector of the texts of another's rows.
func mapTexts(v *vector.Vector, write func(dst []byte, v *vector.Vector, row int) []byte) *vector.Vector {
	texts := vector.New(types.String, v.Len)
	var text []byte
	for row := range v.Len {
		text = write(text[:0], v, row)
		texts.SetBytes(row, text)
	}
	texts.AddNulls(v.Valid)
	return texts
}

func schemaOf(name string, example Example, open func(Site) (inferrer, error)) Scalar {
	kernel := repeated(func(s Site) (*vector.Vector, error) {
		i, err := open(s)
		if err != nil {
			return nil, err
		}
		t, err := i.Infer(s.Constant(0).Bytes(0))
		return vector.OfStrings(t.DDL()), err
	})
	return fallible("schema_of_"+name, "The type of a constant "+strings.ToUpper(name)+" text, as `from_"+name+"` takes it.", example,
		checked(1, 2, constant(0), func(s Site) error {
			if s.Constant(0).IsNull(0) {
				return s.mismatch("UNEXPECTED_NULL", "the text cannot be NULL")
			}
			return nil
		}, exactly(0, types.String), gives(types.String), opens(kernel)), kernel)
}
