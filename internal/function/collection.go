package function

import (
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func collections() []Scalar {
	elementAt := fallible("element_at", "A map's value for a key, or an array's element, counting from 1 or back from -1.",
		Example{"element_at(array(5, 6), -1)", "6"}, resolveLookup, choosing(lookUp))
	return []Scalar{
		{
			Name: "array", Doc: "Makes an array.", Examples: []Example{{"array(1, NULL)", "[1,null]"}}, SeesNulls: true, Total: true,
			Resolve: func(s Site) error {
				element, err := s.unify(s.every(0, 1))
				s.Result = types.Array(element)
				return err
			},
			Kernel: perKernel(func(Site) kernelMaker {
				var elements interleaver
				return always(func(out *vector.Vector, args []*vector.Vector) error {
					elements.fill(out.Children[0], args, 0, 1)
					setEqualSpans(out, len(args))
					return nil
				})
			}),
		},
		rewritten("struct", "Makes a struct, whose fields take the names of columns and aliases.", Example{"struct(1 AS a, 2)", `{"a":1,"col2":2}`}),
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
				if err := s.arity(1, 1); err != nil || s.Args[0].Kind == types.KindMap {
					return err
				}
				return array(0)(s)
			},
			Kernel: sizeKernel,
		},
		{Name: "getfield", Resolve: resolveGetField, Kernel: getFieldKernel, Total: true},
		{Name: "getitem", Resolve: resolveLookup, Kernel: choosing(lookUp)},
		elementAt, elementAt.tryVersion("try_element_at", Example{"try_element_at(array(5, 6), 3)", "NULL"}),
	}
}

// interleaver makes one vector of several, row by row.
type interleaver struct {
	pool vector.Vector
	rows []int32
}

// fill makes dst the rows of the arguments from first on, step apart.
func (v *interleaver) fill(dst *vector.Vector, args []*vector.Vector, first, step int) {
	if len(args) == 0 {
		return
	}
	v.pool.Reset(dst.Type, 0)
	for i := first; i < len(args); i += step {
		v.pool.Append(args[i], nil)
	}
	v.rows = v.rows[:0]
	for row := range args[0].Len {
		for at := row; at < v.pool.Len; at += args[0].Len {
			v.rows = append(v.rows, int32(at))
		}
	}
	dst.Gather(&v.pool, v.rows)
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
		if s.Result = t.Element(); integer(1, types.Long)(s) != nil {
			return s.errArgument(1, "an integer")
		}
		return s.expect(1, types.Long)
	case types.KindMap:
		s.Result = t.Fields[1].Type
		// Narrowing the subscript to the key's type could find a key that it does not equal.
		key, ok := types.Wider(t.Fields[0].Type, s.Args[1], s.Env.ANSI)
		if _, err := s.widerElement(t.Fields[0].Type, s.Args[1]); err != nil && s.Name == "element_at" {
			return s.mismatch("MAP_FUNCTION_DIFF_TYPES", "the map's keys are %q, not %q", t.Fields[0].Type.SQL(), s.Args[1].SQL())
		} else if !ok {
			return s.errArgument(1, t.Fields[0].Type.SQL())
		}
		s.Args[0], s.Args[1] = types.Map(key, s.Result), key
		return nil
	}
	return s.errArgument(0, "an array or a map")
}

// lookUp returns the place in an array or a map that a subscript names, or -1.
func lookUp(c *cell) int32 {
	if c.Args[0].Kind == types.KindMap {
		return findElement(c, c.args[0].Children[0].Children[0])
	}
	at, span, condition := c.int(1), c.span(0), "INVALID_ARRAY_INDEX"
	if c.Name == "element_at" {
		switch condition = "INVALID_ARRAY_INDEX_IN_ELEMENT_AT"; {
		case at == 0:
			c.err = sqlerr.New("INVALID_INDEX_OF_ZERO", "`element_at` counts from 1, or back from -1.")
			return -1
		case at > 0:
			at--
		default:
			at += int64(span.Len)
		}
	}
	place := within(at, span)
	if place < 0 && c.Env.ANSI && !c.try {
		c.reject(condition, "The index %d is out of bounds: the array has %d elements.", c.int(1), span.Len)
	}
	return place
}
