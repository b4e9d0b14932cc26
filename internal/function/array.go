package function

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func arrays() []Scalar {
	setOperation := func(name, doc, result string, pick func(*lists)) Scalar {
		return safe(name, doc+", each once.", Example{name + "(array(1, 2, 2), array(2, 3))", result}, checked(2, 2, alikeArrays, comparableElements, givesFirst), picking(pick))
	}
	extreme := func(name, which, result string, sign int) Scalar {
		return safe(name, "An array's "+which+" element that is not NULL.", Example{name + "(array(2, NULL, 1))", result},
			checked(1, 1, array(0), comparableElements, givesElement), choosing(func(c *cell) int32 { return extremeElement(c, sign) }))
	}
	extend := func(name, where, result string, first int) Scalar {
		return safe(name, "Adds an element at an array's "+where+".", Example{name + "(array(1, 2), 3)", result}, checked(2, 2, withElement(1), givesFirst), picking(func(l *lists) {
			if l.pickSpan(l.list(first)); l.isNull(0) {
				l.setNull()
			}
			l.pickSpan(l.list(1 - first))
		}, 1)).seeingNulls()
	}
	search := checked(2, 2, notBareNull, withElement(1), comparableElements)
	return []Scalar{
		safe("array_size", "Counts the elements of an array.", Example{"array_size(array(5, 6))", "2"}, checked(1, 1, array(0), gives(types.Int)),
			always(mapValues(func(s vector.Span) int32 { return s.Len }))),
		safe("get", "An array's element, counting from 0, or NULL if there is none.", Example{"get(array(5, 6), 2)", "NULL"},
			checked(2, 2, strictArray, integer(1, types.Int), givesElement), choosing(func(c *cell) int32 { return within(c.int(1), c.span(0)) })),
		safe("array_contains", "Whether an array holds a value. NULL if it does not, but holds a NULL.", Example{"array_contains(array(1, 2), 2)", "true"},
			checked(2, 2, search, gives(types.Boolean)), giving(containsElement)),
		safe("array_position", "The position of a value in an array, from 1, or 0.", Example{"array_position(array(5, 6), 6)", "2"},
			checked(2, 2, search, gives(types.Long)), giving(func(c *cell) int64 { return int64(findElement(c, c.args[0].Children[0])) + 1 })),
		safe("array_remove", "Drops the elements that equal a value.", Example{"array_remove(array(1, 2, 1), 1)", "[2]"},
			checked(2, 2, withElement(1), comparableElements, givesFirst), picking(func(l *lists) {
				l.pickSpan(l.list(0))
				l.keep(func(element int32) bool { return l.compare(element, l.list(1).Start) != 0 })
			}, 1)),
		safe("array_compact", "Drops an array's NULLs.", Example{"array_compact(array(1, NULL))", "[1]"}, checked(1, 1, array(0), givesFirst), picking(func(l *lists) {
			l.pickAll()
			l.keep(func(element int32) bool { return !l.pool.IsNull(int(element)) })
		})),
		safe("array_distinct", "Drops an array's repeated elements.", Example{"array_distinct(array(2, 1, 2))", "[2,1]"},
			checked(1, 1, array(0), comparableElements, givesFirst), picking(pickDistinct)),
		setOperation("array_union", "The elements of either array", "[1,2,3]", pickDistinct),
		setOperation("array_intersect", "The elements of both arrays", "[2]", func(l *lists) { pickCommon(l, true) }),
		setOperation("array_except", "The elements of the first array that the second lacks", "[1]", func(l *lists) { pickCommon(l, false) }),
		safe("arrays_overlap", "Whether two arrays share an element. NULL if only a NULL might be one.", Example{"arrays_overlap(array(1, 2), array(2))", "true"},
			checked(2, 2, alikeArrays, comparableElements, gives(types.Boolean)), overLists(nil, overlap, func(*lists) {})),
		extreme("array_max", "greatest", "2", 1),
		extreme("array_min", "least", "1", -1),
		extend("array_append", "end", "[1,2,3]", 0),
		extend("array_prepend", "start", "[3,1,2]", 1),
		fallible("array_insert", "Adds an element at a position, from 1 or back from -1, with NULLs to fill a gap.", Example{"array_insert(array(1, 2), 4, 9)", "[1,2,null,9]"},
			checked(3, 3, argument(1, types.Int), withElement(2), givesFirst), picking(insertElement, 2)).seeingNulls(),
		fallible("array_repeat", "An array of one value, a number of times.", Example{"array_repeat('a', 2)", `["a","a"]`},
			checked(2, 2, argument(1, types.Int), func(s Site) error { return gives(types.Array(s.Args[0]))(s) }), picking(repeatElement, 0)).seeingNulls(),
		fallible("slice", "A number of elements from a position, which counts from 1 or back from -1.", Example{"slice(array(1, 2, 3), -2, 5)", "[2,3]"},
			checked(3, 3, array(0), rest(1, types.Int), givesFirst), picking(pickSlice)),
		safe("sort_array", "Sorts an array with its NULLs first or, if the second argument is false, in the reverse order.", Example{"sort_array(array(2, NULL, 1))", "[null,1,2]"},
			checked(1, 2, strictArray, exactly(1, types.Boolean), constant(1), comparableElements, givesFirst), picking(func(l *lists) {
				l.pickSpan(l.list(0))
				sortRows(&l.pool, l.picked(), len(l.args) == 2 && !l.bool(1))
			})),
		safe("array_sort", "Sorts an array with its NULLs last, or by a lambda that compares two elements.", Example{"array_sort(array(2, NULL, 1))", "[1,2,null]"},
			checked(1, 1, strictArray, comparableElements, givesFirst), picking(func(l *lists) {
				l.pickAll()
				l.keep(func(element int32) bool { return !l.pool.IsNull(int(element)) })
				sortRows(&l.pool, l.picked(), false)
				l.pickRepeated(nullElement, int64(int(l.list(0).Len)-len(l.picked())))
			})),
		safe("flatten", "Joins an array of arrays into one.", Example{"flatten(array(array(1), array(2, 3)))", "[1,2,3]"}, checked(1, 1, strictArray, func(s Site) error {
			if s.Result = s.Args[0].Element(); s.Result.Kind != types.KindArray {
				return s.errArgument(0, "an array of arrays")
			}
			return nil
		}), perKernel(flatten)),
		safe("array_join", "Joins an array's elements with a separator. It skips NULLs, or replaces them.", Example{"array_join(array('a', NULL, 'b'), '-', '?')", "a-?-b"},
			checked(2, 3, array(0), rest(1, types.String), func(s Site) error {
				s.Args[0], s.Result = types.Array(types.String), types.String
				return nil
			}), givingText(joinElements)),
		safe("arrays_zip", "Pairs the elements of arrays by position, as structs.", Example{"arrays_zip(array(1, 2), array('a'))", `[{"0":1,"1":"a"},{"0":2,"1":null}]`},
			resolveZip, zipKernel),
		fallible("sequence", "The numbers, dates or timestamps from a start to a stop, a step apart.", Example{"sequence(5, 1, -2)", "[5,3,1]"},
			checked(2, 3, resolveSequence), perKernel(sequenceKernel)),
	}
}

// array is the rule that argument i is an array.
func array(i int) resolver {
	return func(s Site) error {
		if s.Args[i].Kind == types.KindNull {
			s.Args[i] = types.Array(types.Null)
		} else if s.Args[i].Kind != types.KindArray {
			return s.errArgument(i, "an array")
		}
		return nil
	}
}

// strictArray is array(0), but refuses a bare NULL.
func strictArray(s Site) error {
	if s.Args[0].Kind != types.KindArray {
		return s.errArgument(0, "an array")
	}
	return nil
}

func notBareNull(s Site) error {
	if s.Name != "array_position" && slices.ContainsFunc(s.Args, func(t types.Type) bool { return t.Kind == types.KindNull }) {
		return s.mismatch("NULL_TYPE", "a NULL without a type cannot be an argument")
	}
	return nil
}

func givesElement(s Site) error { return gives(s.Args[0].Element())(s) }

func comparableElements(s Site) error { return s.orderable(s.Args[0].Element()) }

// widerElement is Wider, but a string meets only a string.
func (c *Call) widerElement(a, b types.Type) (types.Type, error) {
	wider, ok := types.Wider(a, b, c.Env.ANSI)
	if !ok || a.Kind != b.Kind && min(a.Kind, b.Kind) != types.KindNull && (a.Kind == types.KindString || b.Kind == types.KindString) {
		return wider, c.mismatch("ARRAY_FUNCTION_DIFF_TYPES", "%q and %q have no common type", a.SQL(), b.SQL())
	}
	return wider, nil
}

// withElement is the rule that the first argument is an array whose elements have the type of argument i.
func withElement(i int) resolver {
	return checked(0, unlimited, array(0), func(s Site) (err error) {
		s.Args[i], err = s.widerElement(s.Args[0].Element(), s.Args[i])
		s.Args[0] = types.Array(s.Args[i])
		return err
	})
}

func alikeArrays(s Site) error {
	if err := cmp.Or(array(0)(s), array(1)(s)); err != nil {
		return err
	}
	element, err := s.widerElement(s.Args[0].Element(), s.Args[1].Element())
	s.Args[0], s.Args[1] = types.Array(element), types.Array(element)
	return err
}

// within returns a place in a list, or -1 if the list has no such place.
func within(at int64, list vector.Span) int32 {
	if at < 0 || at >= int64(list.Len) {
		return -1
	}
	return int32(at)
}

// findElement returns the place of the second argument among the first one's elements or keys, or -1.
func findElement(c *cell, elements *vector.Vector) int32 {
	span := c.span(0)
	if wanted := c.args[1]; elements.Valid == nil && elements.Layout == wanted.Layout && !wanted.IsNull(c.row) {
		switch elements.Layout {
		case vector.Int32s:
			return int32(slices.Index(elements.Values[int32]()[span.Start:][:span.Len], wanted.Values[int32]()[c.row]))
		case vector.Int64s:
			return int32(slices.Index(elements.Values[int64]()[span.Start:][:span.Len], wanted.Values[int64]()[c.row]))
		}
	}
	for at := range span.Len {
		if vector.Compare(elements, int(span.Start+at), c.args[1], c.row) == 0 {
			return at
		}
	}
	return -1
}

func hasNull(elements *vector.Vector, span vector.Span) bool {
	for at := int32(0); at < span.Len && elements.Valid != nil; at++ {
		if elements.IsNull(int(span.Start + at)) {
			return true
		}
	}
	return false
}

func containsElement(c *cell) bool {
	elements := c.args[0].Children[0]
	found := findElement(c, elements) >= 0
	if !found && hasNull(elements, c.span(0)) {
		c.setNull()
	}
	return found
}

func extremeElement(c *cell, sign int) int32 {
	elements, span, best := c.args[0].Children[0], c.span(0), int32(-1)
	for at := range span.Len {
		if row := int(span.Start + at); !elements.IsNull(row) && (best < 0 || vector.Compare(elements, row, elements, int(span.Start+best)) == sign) {
			best = at
		}
	}
	return best
}

// hash readies the sets, once a batch.
func (l *lists) hash() {
	if !l.hashed {
		l.seen.over(&l.pool)
		l.other.values, l.other.hashes, l.hashed = l.seen.values, l.seen.hashes, true
	}
}

func (l *lists) keepDistinct() {
	l.hash()
	l.seen.reset(int32(len(l.picked())))
	l.keep(l.seen.add)
}

func pickDistinct(l *lists) {
	l.pickAll()
	l.keepDistinct()
}

// collectOther fills the other set with the second argument's elements.
func (l *lists) collectOther() {
	l.hash()
	second := l.list(1)
	l.other.reset(second.Len)
	for at := range second.Len {
		l.other.add(second.Start + at)
	}
}

func pickCommon(l *lists, common bool) {
	l.collectOther()
	l.pickSpan(l.list(0))
	l.keep(func(element int32) bool { return l.other.has(element) == common })
	l.keepDistinct()
}

func overlap(l *lists) {
	l.collectOther()
	first, second, found := l.list(0), l.list(1), false
	for at := first.Start; at < first.Start+first.Len && !found; at++ {
		found = !l.pool.IsNull(int(at)) && l.other.has(at)
	}
	if l.out.Values[bool]()[l.row] = found; !found && first.Len > 0 && second.Len > 0 && (hasNull(&l.pool, first) || hasNull(&l.pool, second)) {
		l.setNull()
	}
}

func (l *lists) pickRepeated(element int32, count int64) {
	if count > 0 && l.fitsList(len(l.picks), uint64(count)) {
		for range count {
			l.pick(element)
		}
	}
}

func repeatElement(l *lists) {
	if l.isNull(1) {
		l.setNull()
	} else {
		l.pickRepeated(l.list(0).Start, l.int(1))
	}
}

func insertElement(l *lists) {
	list, at := l.list(0), l.int(1)
	switch {
	case l.isNull(0) || l.isNull(1):
		l.setNull()
		return
	case at == 0:
		l.reject("INVALID_INDEX_OF_ZERO", "`array_insert` counts from 1, or back from -1.")
	case at > 0:
		at--
	default:
		at += int64(list.Len) + int64(vector.Bit(!l.Env.InsertBeforeIndex))
	}
	before := int32(min(max(at, 0), int64(list.Len)))
	l.pickSpan(vector.Span{Start: list.Start, Len: before})
	l.pickRepeated(nullElement, at-int64(list.Len))
	l.pickSpan(l.list(2))
	l.pickRepeated(nullElement, -at)
	l.pickSpan(vector.Span{Start: list.Start + before, Len: list.Len - before})
}

func pickSlice(l *lists) {
	list, start, length := l.list(0), l.int(1), l.int(2)
	switch {
	case start == 0:
		l.reject("INVALID_PARAMETER_VALUE.START", "`slice` counts from 1, or back from -1.")
	case length < 0:
		l.reject("INVALID_PARAMETER_VALUE.LENGTH", "The length of a slice cannot be %d.", length)
	case start > 0:
		start--
	default:
		start += int64(list.Len)
	}
	if at := within(start, list); at >= 0 {
		l.pickSpan(vector.Span{Start: list.Start + at, Len: int32(min(length, int64(list.Len-at)))})
	}
}

// sortRows orders rows of a vector by their values, NULL being the least.
func sortRows(values *vector.Vector, rows []int32, descending bool) {
	slices.SortFunc(rows, func(a, b int32) int {
		order := vector.Compare(values, int(a), values, int(b))
		if descending {
			order = -order
		}
		return cmp.Or(order, int(a-b))
	})
}

func flatten(Site) kernelMaker {
	var rows []int32
	return givingList(func(c *cell, elements *vector.Vector) {
		inner, outer := c.args[0].Children[0], c.span(0)
		if hasNull(inner, outer) {
			c.setNull()
			return
		}
		rows = rows[:0]
		for _, span := range inner.Values[vector.Span]()[outer.Start:][:outer.Len] {
			rows = appendSpan(rows, span)
		}
		appendRows(elements, inner.Children[0], rows)
	})
}

func joinElements(c *cell, dst []byte) []byte {
	elements, span := c.args[0].Children[0], c.span(0)
	var separator []byte
	for at := int(span.Start); at < int(span.Start+span.Len); at++ {
		if !elements.IsNull(at) {
			dst, separator = append(append(dst, separator...), elements.Bytes(at)...), c.text(1)
		} else if len(c.args) == 3 {
			dst, separator = append(append(dst, separator...), c.text(2)...), c.text(1)
		}
	}
	return dst
}

// resolveZip numbers the fields. The analyzer renames those that come from columns.
func resolveZip(s Site) error {
	fields := make([]types.Field, len(s.Args))
	for i := range s.Args {
		if err := array(i)(s); err != nil {
			return err
		}
		fields[i] = types.Field{Name: strconv.Itoa(i), Type: s.Args[i].Element()}
	}
	s.Result = types.Array(types.Struct(fields...))
	return nil
}

func zipKernel(s Site) (Kernel, error) {
	var rows, missing []int32
	measure, err := givingList(func(c *cell, structs *vector.Vector) {
		longest := int32(0)
		for arg := range c.args {
			longest = max(longest, c.span(arg).Len)
		}
		structs.Grow(int(longest))
	})(s)
	return func(out *vector.Vector, args []*vector.Vector) error {
		if err := measure(out, args); err != nil {
			return err
		}
		for i, arg := range args {
			rows = rows[:0]
			for row, zipped := range out.Values[vector.Span]() {
				span := arg.Values[vector.Span]()[row]
				rows = appendSpan(rows, vector.Span{Start: span.Start, Len: min(span.Len, zipped.Len)})
				for range zipped.Len - span.Len {
					rows = append(rows, -1)
				}
			}
			gatherOrNull(out.Children[0].Children[i], arg.Children[0], rows, &missing)
		}
		return nil
	}, err
}
