package function

import (
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func collections() []Scalar {
	return []Scalar{
		{
			Name: "array", Doc: "Makes an array.", Examples: []Example{{"array(1, NULL)", "[1,null]"}}, SeesNulls: true, Total: true,
			Resolve: func(s Site) error {
				element, err := s.unify(s.every(0, 1))
				s.Result = types.Array(element)
				return err
			},
			Kernel: always(func(out *vector.Vector, args []*vector.Vector) error {
				interleave(out.Children[0], args, 0, 1, out.Len)
				setEqualSpans(out, len(args))
				return nil
			}),
		},
		{
			Name: "map", Doc: "Makes a map from keys and values in turn.", Examples: []Example{{"map('a', 1)", `{"a":1}`}},
			Resolve: resolveMap, Kernel: always(makeMap), SeesNulls: true,
		},
		{
			Name: "named_struct", Doc: "Makes a struct from names and values in turn.", Examples: []Example{{"named_struct('a', 1)", `{"a":1}`}},
			Resolve: resolveStruct, SeesNulls: true, Total: true,
			Kernel: always(func(out *vector.Vector, args []*vector.Vector) error {
				for i, child := range out.Children {
					child.Gather(args[2*i+1], vector.AllRows(out.Len))
				}
				return nil
			}),
		},
		{
			Name: "size", Aliases: []string{"cardinality"}, Doc: "Counts the elements of an array or a map.", Examples: []Example{{"size(array(5, 6))", "2"}},
			SeesNulls: true, Total: true,
			Resolve: func(s Site) error {
				s.Result = types.Int
				if err := s.arity(1, 1); err != nil || vector.LayoutOf(s.Args[0]) == vector.Spans {
					return err
				}
				return s.errArgument(0, "an array or a map")
			},
			Kernel: sizeKernel,
		},
		{Name: "getfield", Resolve: resolveGetField, Kernel: getFieldKernel, Total: true},
		{Name: "getitem", Resolve: resolveLookup, Kernel: lookupKernel},
		{
			Name: "element_at", Doc: "A map's value for a key, or an array's element, counting from 1 or back from -1.",
			Examples: []Example{{"element_at(array(5, 6), -1)", "6"}, {"element_at(map('a', 1), 'b')", "NULL"}},
			Resolve:  resolveLookup, Kernel: lookupKernel,
		},
	}
}

// interleave appends to dst, row by row, the arguments from first on, step apart.
func interleave(dst *vector.Vector, args []*vector.Vector, first, step, rows int) {
	all := vector.AllRows(rows)
	for row := range rows {
		for i := first; i < len(args); i += step {
			dst.Append(args[i], all[row:row+1])
		}
	}
}

func setEqualSpans(out *vector.Vector, length int) {
	for row := range out.Len {
		out.Values[vector.Span]()[row] = vector.Span{Start: int32(row * length), Len: int32(length)}
	}
}

func (c *Call) pairs() error {
	if len(c.Args)%2 == 0 {
		return nil
	}
	return sqlerr.New("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "`%s` takes pairs of arguments, but has %d.", c.Name, len(c.Args))
}

func resolveMap(s Site) error {
	if err := s.pairs(); err != nil {
		return err
	}
	key, err := s.unify(s.every(0, 2))
	if err != nil {
		return err
	}
	value, err := s.unify(s.every(1, 2))
	if s.Result = types.Map(key, value); err != nil {
		return err
	}
	return s.orderable(key)
}

func makeMap(out *vector.Vector, args []*vector.Vector) error {
	entries, length := out.Children[0], len(args)/2
	entries.Grow(out.Len * length)
	for i, child := range entries.Children {
		interleave(child, args, i, 2, out.Len)
	}
	setEqualSpans(out, length)
	keys := entries.Children[0]
	for i := range keys.Len {
		if keys.IsNull(i) {
			return sqlerr.New("NULL_MAP_KEY", "A map's key cannot be NULL.")
		}
		for earlier := i - i%length; earlier < i; earlier++ {
			if vector.Compare(keys, earlier, keys, i) == 0 {
				return sqlerr.New("DUPLICATED_MAP_KEY", "The map has the key %s twice.", Printer{}.Append(nil, keys, i))
			}
		}
	}
	return nil
}

func resolveStruct(s Site) error {
	s.Result = types.Struct()
	for _, value := range s.every(1, 2) {
		name, err := s.constantText(value - 1)
		if err != nil {
			return err
		}
		s.Result.Fields = append(s.Result.Fields, types.Field{Name: name, Type: s.Args[value]})
	}
	return s.pairs()
}

func sizeKernel(s Site) (Kernel, error) {
	return func(out *vector.Vector, args []*vector.Vector) error {
		if s.Env.ANSI {
			out.AddNulls(args[0].Valid)
		}
		for row, span := range args[0].Values[vector.Span]() {
			if args[0].IsNull(row) {
				span.Len = -1
			}
			out.Values[int32]()[row] = span.Len
		}
		return nil
	}, nil
}

func resolveGetField(s Site) error {
	field := s.Constant(1).Int(0)
	if t := s.Args[0]; t.Kind == types.KindArray {
		s.Result = types.Array(t.Element().Fields[field].Type)
	} else {
		s.Result = t.Fields[field].Type
	}
	return nil
}

func getFieldKernel(s Site) (Kernel, error) {
	field := s.Constant(1).Int(0)
	extract := func(out, structs *vector.Vector) {
		out.Gather(structs.Children[field], vector.AllRows(structs.Len)).AddNulls(structs.Valid)
	}
	var lists vector.Vector
	return func(out *vector.Vector, args []*vector.Vector) error {
		if args[0].Layout == vector.Structs {
			extract(out, args[0])
			return nil
		}
		lists.Reset(args[0].Type, 0).Append(args[0], nil) // The argument's child may hold many other rows' elements.
		copy(out.Data, lists.Data)
		extract(out.Children[0], lists.Children[0])
		return nil
	}, nil
}

func resolveLookup(s Site) error {
	if err := s.arity(2, 2); err != nil {
		return err
	}
	switch t := s.Args[0]; t.Kind {
	case types.KindArray:
		if s.Result = t.Element(); !s.Args[1].IsIntegral() && s.Args[1].Kind != types.KindNull {
			return s.errArgument(1, "an integer")
		}
		return s.expect(1, types.Long)
	case types.KindMap:
		s.Result = t.Fields[1].Type
		// Narrowing the subscript to the key's type could find a key that it does not equal.
		key, ok := types.Wider(t.Fields[0].Type, s.Args[1], s.Env.ANSI)
		if !ok {
			return s.errArgument(1, t.Fields[0].Type.SQL())
		}
		s.Args[0], s.Args[1] = types.Map(key, s.Result), key
		return nil
	}
	return s.errArgument(0, "an array or a map")
}

func lookupKernel(s Site) (Kernel, error) {
	return func(out *vector.Vector, args []*vector.Vector) error {
		values, spans := args[0].Children[0], args[0].Values[vector.Span]()
		if args[0].Type.Kind == types.KindMap {
			values = values.Children[1]
		}
		out.Reset(out.Type, 0)
		for row, span := range spans {
			at, err := s.locate(args[0], span, args[1], row)
			if err != nil {
				return err
			}
			if at < 0 {
				out.AppendNulls(1)
			} else {
				out.Append(values, []int32{span.Start + at})
			}
		}
		return nil
	}, nil
}

// locate returns the place in one array or map that a subscript names, or -1.
func (c *Call) locate(lists *vector.Vector, span vector.Span, subscripts *vector.Vector, row int) (int32, error) {
	if lists.IsNull(row) || subscripts.IsNull(row) {
		return -1, nil
	}
	if lists.Type.Kind == types.KindMap {
		for at := range span.Len {
			if vector.Compare(lists.Children[0].Children[0], int(span.Start+at), subscripts, row) == 0 {
				return at, nil
			}
		}
		return -1, nil
	}
	at, condition := subscripts.Int(row), "INVALID_ARRAY_INDEX"
	if c.Name == "element_at" {
		if at == 0 {
			return 0, sqlerr.New("INVALID_INDEX_OF_ZERO", "`element_at` counts from 1, or back from -1.")
		}
		if condition += "_IN_ELEMENT_AT"; at > 0 {
			at--
		} else {
			at += int64(span.Len)
		}
	}
	switch {
	case 0 <= at && at < int64(span.Len):
		return int32(at), nil
	case c.Env.ANSI:
		return 0, sqlerr.New(condition, "The index %d is out of bounds: the array has %d elements.", subscripts.Int(row), span.Len)
	}
	return -1, nil
}
