package function

import (
	"cmp"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func mapFunctions() []Scalar {
	column := func(name, result string, field int) Scalar {
		return safe("map_"+name, "A map's "+name+", as an array.", Example{"map_" + name + "(map('a', 1))", result},
			checked(1, 1, aMap(0), func(s Site) error { return gives(types.Array(s.Args[0].Fields[field].Type))(s) }),
			relisting(func(entries *vector.Vector) *vector.Vector { return entries.Children[field] }))
	}
	return []Scalar{
		fallible("map", "Makes a map from keys and values in turn.", Example{"map('a', 1)", `{"a":1}`}, resolveMap, withKeyCheck(perKernel(makeMap))).seeingNulls(),
		column("keys", `["a"]`, 0),
		column("values", "[1]", 1),
		safe("map_entries", "A map's entries, as an array of structs.", Example{"map_entries(map('a', 1))", `[{"key":"a","value":1}]`},
			checked(1, 1, aMap(0), func(s Site) error { return gives(types.Array(s.Args[0].Element()))(s) }),
			relisting(func(entries *vector.Vector) *vector.Vector { return entries })),
		safe("map_contains_key", "Whether a map has a key.", Example{"map_contains_key(map('a', 1), 'b')", "false"},
			checked(2, 2, notBareNull, aMap(0), func(s Site) (err error) {
				s.Args[1], err = s.widerElement(s.Args[0].Fields[0].Type, s.Args[1])
				s.Args[0], s.Result = types.Map(s.Args[1], s.Args[0].Fields[1].Type), types.Boolean
				return err
			}), giving(func(c *cell) bool { return findElement(c, c.args[0].Children[0].Children[0]) >= 0 })),
		fallible("map_concat", "Joins maps that share no key.", Example{"map_concat(map('a', 1), map('b', 2))", `{"a":1,"b":2}`},
			resolveMapConcat, func(s Site) (Kernel, error) {
				if len(s.Args) == 0 {
					return givingList(func(*cell, *vector.Vector) {})(s)
				}
				return withKeyCheck(picking((*lists).pickAll))(s)
			}),
		fallible("map_from_arrays", "Makes a map from an array of keys and one of values.", Example{"map_from_arrays(array('a'), array(1))", `{"a":1}`},
			checked(2, 2, array(0), array(1), func(s Site) error { return s.givesMap(s.Args[0].Element(), s.Args[1].Element()) }), withKeyCheck(perKernel(mapFromArrays))),
		fallible("map_from_entries", "Makes a map from an array of structs of a key and a value.", Example{"map_from_entries(array(('a', 1)))", `{"a":1}`},
			checked(1, 1, strictArray, resolveEntries), withKeyCheck(picking(func(l *lists) {
				if hasNull(&l.pool, l.list(0)) {
					l.setNull()
				} else {
					l.pickAll()
				}
			}))),
	}
}

// aMap is the rule that argument i is a map.
func aMap(i int) resolver {
	return func(s Site) error {
		if s.Args[i].Kind != types.KindMap {
			return s.errArgument(i, "a map")
		}
		return nil
	}
}

func (c *Call) givesMap(key, value types.Type) error {
	if c.Result = types.Map(key, value); key.Contains(types.KindMap) {
		return c.mismatch("INVALID_MAP_KEY_TYPE", "a key cannot be %q", key.SQL())
	}
	return nil
}

func resolveMap(s Site) error {
	if err := s.pairs(); err != nil {
		return err
	}
	key, keyErr := s.unify(s.every(0, 2))
	value, valueErr := s.unify(s.every(1, 2))
	return cmp.Or(keyErr, valueErr, s.givesMap(key, value))
}

func resolveMapConcat(s Site) error {
	for i := range s.Args {
		if aMap(i)(s) != nil {
			return s.mismatch("MAP_CONCAT_DIFF_TYPES", "it takes maps, not %q", s.Args[i].SQL())
		}
	}
	if len(s.Args) == 0 {
		return s.givesMap(types.String, types.String)
	}
	return resolveAlike(1)(s)
}

func resolveEntries(s Site) error {
	entry := s.Args[0].Element()
	if !entry.IsStruct() || len(entry.Fields) != 2 {
		return s.errArgument(0, "an array of pairs")
	}
	err := s.givesMap(entry.Fields[0].Type, entry.Fields[1].Type)
	s.Args[0] = types.Array(s.Result.Element())
	return err
}

// relisting gives the first argument's lists with other elements, which it shares.
func relisting(elements func(*vector.Vector) *vector.Vector) kernelMaker {
	return perKernel(func(Site) kernelMaker {
		holder := vector.Vector{Children: make([]*vector.Vector, 1)}
		return always(func(out *vector.Vector, args []*vector.Vector) error {
			copy(out.Data, args[0].Data)
			holder.Children[0] = elements(args[0].Children[0])
			out.Borrow(&holder)
			return nil
		})
	})
}

func makeMap(Site) kernelMaker {
	var keys, values interleaver
	return always(func(out *vector.Vector, args []*vector.Vector) error {
		entries := out.Children[0]
		entries.Grow(out.Len * len(args) / 2)
		keys.fill(entries.Children[0], args, 0, 2)
		values.fill(entries.Children[1], args, 1, 2)
		setEqualSpans(out, len(args)/2)
		return nil
	})
}

func mapFromArrays(Site) kernelMaker {
	var rows []int32
	return givingList(func(c *cell, entries *vector.Vector) {
		if keys, values := c.span(0).Len, c.span(1).Len; keys != values {
			c.reject("MAP_KEY_VALUE_DIFF_SIZES", "`map_from_arrays` has %d keys, but %d values.", keys, values)
			return
		}
		entries.Grow(int(c.span(0).Len))
		for i, column := range entries.Children {
			rows = appendSpan(rows[:0], c.span(i))
			appendRows(column, c.args[i].Children[0], rows)
		}
	})
}

// withKeyCheck fails if a kernel makes a map with a NULL key or, unless the last one wins, a repeated key.
func withKeyCheck(makeKernel kernelMaker) kernelMaker {
	return func(s Site) (Kernel, error) {
		kernel, err := makeKernel(s)
		var check keyCheck
		return func(out *vector.Vector, args []*vector.Vector) error {
			if err := kernel(out, args); err != nil {
				return err
			}
			return check.run(out, s.Env.LastKeyWins)
		}, err
	}
}

type keyCheck struct {
	seen rowSet
	// kept lists the rows of the keys that stay, and latest has for each the row of its value.
	kept, latest []int32
	entries      vector.Vector
}

func (k *keyCheck) run(maps *vector.Vector, lastWins bool) error {
	entries, spans := maps.Children[0], maps.Values[vector.Span]()
	keys := entries.Children[0]
	k.seen.over(keys)
	k.kept, k.latest = k.kept[:0], memory.Resize(k.latest, keys.Len)
	for row, span := range spans {
		k.seen.reset(span.Len)
		start := len(k.kept)
		for at := span.Start; at < span.Start+span.Len; at++ {
			switch {
			case keys.IsNull(int(at)):
				return sqlerr.New("NULL_MAP_KEY", "A map's key cannot be NULL.")
			case k.seen.add(at):
				k.kept, k.latest[at] = append(k.kept, at), at
			case lastWins:
				k.latest[*k.seen.slot(at)-1] = at
			default:
				return sqlerr.New("DUPLICATED_MAP_KEY", "The map has the key %s twice. To keep the last value, set spark.sql.mapKeyDedupPolicy to LAST_WIN.", Printer{}.Append(nil, keys, int(at)))
			}
		}
		if lastWins {
			spans[row] = vector.Span{Start: int32(start), Len: int32(len(k.kept) - start)}
		}
	}
	if lastWins {
		k.entries.Reset(entries.Type, 0).Grow(len(k.kept))
		appendRows(k.entries.Children[0], keys, k.kept)
		for i, at := range k.kept {
			k.kept[i] = k.latest[at]
		}
		appendRows(k.entries.Children[1], entries.Children[1], k.kept)
		entries.Gather(&k.entries, vector.AllRows(k.entries.Len))
	}
	return nil
}
