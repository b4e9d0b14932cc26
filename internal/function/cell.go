package function

import (
	"unsafe"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/vector"
)

// cell is one row of a call. Functions that cost more than a call a row compute one at a time.
type cell struct {
	*Call
	out  *vector.Vector
	args []*vector.Vector
	row  int
	err  error // ends the batch
	// scratch is the function's own, and outlives the row.
	scratch []byte
}

func (c *cell) text(arg int) []byte      { return c.args[arg].Bytes(c.row) }
func (c *cell) int(arg int) int64        { return c.args[arg].Int(c.row) }
func (c *cell) float(arg int) float64    { return c.args[arg].Float(c.row) }
func (c *cell) bool(arg int) bool        { return c.args[arg].Data[c.row] != 0 }
func (c *cell) isNull(arg int) bool      { return c.args[arg].IsNull(c.row) }
func (c *cell) span(arg int) vector.Span { return c.args[arg].Values[vector.Span]()[c.row] }

// intOr returns an optional argument.
func (c *cell) intOr(arg int, absent int64) int64 {
	if arg < len(c.args) {
		return c.int(arg)
	}
	return absent
}

// textOr returns an optional argument. Nothing may change the result.
func (c *cell) textOr(arg int, absent string) []byte {
	if arg < len(c.args) {
		return c.text(arg)
	}
	return unsafe.Slice(unsafe.StringData(absent), len(absent))
}

// setNull makes the result NULL, whatever the function returns.
func (c *cell) setNull() { c.out.SetNull(c.row) }

// reject fails the query, or gives NULL in the function's try_ version.
func (c *cell) reject(condition, format string, args ...any) {
	if c.try {
		c.setNull()
	} else {
		c.err = sqlerr.New(condition, format, args...)
	}
}

// invalid is reject in ANSI mode, and otherwise gives NULL.
func (c *cell) invalid(condition, format string, args ...any) {
	if c.Env.ANSI {
		c.reject(condition, format, args...)
	} else {
		c.setNull()
	}
}

// passes reports whether err is nil, and otherwise fails the query.
func (c *cell) passes(err error) bool {
	if err != nil {
		c.err = err
	}
	return err == nil
}

// eachCell calls compute for the rows that are not NULL yet.
func eachCell(compute func(*cell)) kernelMaker {
	return func(s Site) (Kernel, error) {
		c := &cell{Call: s.Call}
		return func(out *vector.Vector, args []*vector.Vector) error {
			c.out, c.args, c.err = out, args, nil
			for c.row = 0; c.row < out.Len && c.err == nil; c.row++ {
				if out.Valid == nil || out.Valid.Has(c.row) {
					compute(c)
				}
			}
			return c.err
		}, nil
	}
}

// giving is eachCell for a result of fixed width, with one call less a row.
func giving[R vector.Value](compute func(*cell) R) kernelMaker {
	return func(s Site) (Kernel, error) {
		c := &cell{Call: s.Call}
		return func(out *vector.Vector, args []*vector.Vector) error {
			results := out.Values[R]()
			c.out, c.args, c.err = out, args, nil
			for row := 0; row < len(results) && c.err == nil; row++ {
				if c.row = row; out.Valid.Allows(int32(row)) {
					results[row] = compute(c)
				}
			}
			return c.err
		}, nil
	}
}

// givingText is eachCell for a string, which build appends to an empty buffer.
func givingText(build func(c *cell, dst []byte) []byte) kernelMaker {
	return func(s Site) (Kernel, error) {
		var buffer []byte
		var batchBytes int64
		kernel, err := eachCell(func(c *cell) {
			text := build(c, buffer[:0])
			if batchBytes += int64(len(text)); batchBytes > largestText && !c.fitsTexts(len(text), batchBytes) {
				return
			}
			c.out.SetBytes(c.row, text)
			if cap(text) > cap(buffer) {
				buffer = text
			}
		})(s)
		return func(out *vector.Vector, args []*vector.Vector) error {
			batchBytes = 0
			return kernel(out, args)
		}, err
	}
}

// givingPart is eachCell for a string that already lies somewhere.
func givingPart(find func(*cell) []byte) kernelMaker {
	return eachCell(func(c *cell) { c.out.SetBytes(c.row, find(c)) })
}

// givingList is eachCell for an array or a map, of what build appends to the elements.
func givingList(build func(c *cell, elements *vector.Vector)) kernelMaker {
	return eachCell(func(c *cell) { appendList(c.out, c.row, func(elements *vector.Vector) { build(c, elements) }) })
}

func appendList(lists *vector.Vector, row int, build func(elements *vector.Vector)) {
	elements := lists.Children[0]
	start := elements.Len
	build(elements)
	lists.Values[vector.Span]()[row] = vector.Span{Start: int32(start), Len: int32(elements.Len - start)}
}

func appendText(texts *vector.Vector, text []byte) { texts.SetBytes(texts.Grow(1), text) }

// growBlank adds a row to a vector and its fields, that is safe to read if it is left unset.
func growBlank(v *vector.Vector) (row int) {
	row = v.Grow(1)
	if clear(v.Data[row*v.Layout.Width():]); v.Layout == vector.Structs {
		for _, child := range v.Children {
			growBlank(child)
		}
	}
	return row
}

// blanked is for a kernel that may leave parts of a nested result unset.
func blanked(makeKernel kernelMaker) kernelMaker {
	return func(s Site) (Kernel, error) {
		kernel, err := makeKernel(s)
		return func(out *vector.Vector, args []*vector.Vector) error {
			out.Blank()
			return kernel(out, args)
		}, err
	}
}

// perKernel is for a function with state: setup runs once for each kernel.
func perKernel(setup func(Site) kernelMaker) kernelMaker {
	return func(s Site) (Kernel, error) { return setup(s)(s) }
}

// memo compiles an argument, such as a pattern, again only when it changes to one not seen lately.
type memo[T any] struct {
	compile func(string) (T, error)
	last    compiled[T]
	known   map[string]compiled[T]
}

type compiled[T any] struct {
	source string
	value  T
}

func (m *memo[T]) get(source []byte) (T, error) {
	const mostKept = 256
	if m.known != nil && m.last.source == string(source) {
		return m.last.value, nil
	}
	entry, known := m.known[string(source)]
	if !known {
		var err error
		entry.source = string(source)
		if entry.value, err = m.compile(entry.source); err != nil {
			return entry.value, err
		}
		if m.known == nil || len(m.known) == mostKept {
			m.known = map[string]compiled[T]{}
		}
		m.known[entry.source] = entry
	}
	m.last = entry
	return entry.value, nil
}

// Limits on one value, which keep a stray count from taking all memory.
const (
	largestText = 1 << 30
	largestList = 1 << 27
	// mostBatchText is for the strings that one call makes for a batch of rows.
	mostBatchText = 4 << 30
)

// fitsText reports whether a string of the given size is allowed, and otherwise fails the query.
func (c *cell) fitsText(size int64) bool {
	if size > largestText {
		c.err = sqlerr.New("EXCEED_LIMIT_LENGTH", "The result of `%s` would take %d bytes, past the limit of %d.", c.Name, size, largestText)
	}
	return size <= largestText
}

// fitsTexts is fitsText for a string that brings those of the batch to some total.
func (c *cell) fitsTexts(size int, total int64) bool {
	if total > mostBatchText {
		c.err = sqlerr.New("EXCEED_LIMIT_LENGTH", "The results of `%s` would take more than %d bytes for a batch of rows.", c.Name, int64(mostBatchText))
	}
	return total <= mostBatchText && c.fitsText(int64(size))
}

// fitsList is fitsText for an array, of which the batch has some elements already.
func (c *cell) fitsList(held int, count uint64) bool {
	fits := count <= largestList && held+int(count) <= largestList
	if !fits {
		c.err = sqlerr.New("COLLECTION_SIZE_LIMIT_EXCEEDED.PARAMETER", "`%s` would make an array of %d elements, past the limit of %d for a batch of rows.", c.Name, count, largestList)
	}
	return fits
}
