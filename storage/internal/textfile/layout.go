package textfile

import (
	"encoding/binary"
	"slices"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/vector"
)

// Layout is how a format makes lines of rows.
type Layout struct {
	Head []byte
	// A line is Open, the cells with Separator between them, Close and a line break.
	Open, Separator, Close string
	// Cells has for each column what appends a row of a flat vector, and then Separator. To leave a cell out, it appends nothing.
	Cells []AppendCell
	// Err returns the first fault of Cells.
	Err func() error
}

// AppendCell is one of a Layout's Cells.
type AppendCell func(dst []byte, values *vector.Vector, row int) []byte

const (
	// Cells are made a column at a time, for so few rows that they stay in cache until they are joined.
	chunkRows = 256
	// A dictionary of up to this many entries has each written once.
	mostRemembered = 1 << 16
	// A short cell is copied in whole pieces of this many bytes.
	piece = 32
)

// cells holds the text of some values of a column.
type cells struct {
	text  []byte
	spans [chunkRows]Span
	// entries has the spans of a dictionary's entries, or none for those not yet written.
	entries    []Span
	dictionary uint64
}

func (c *cells) fill(appendCell AppendCell, v *vector.Vector, first, n int) error {
	text := c.text
	if v.Dict == nil || v.Dict.ID == 0 || v.Dict.Len > mostRemembered {
		text, c.dictionary = text[:0], 0
		for i := range c.spans[:n] {
			start := len(text)
			flat, row := v.At(first + i)
			text = appendCell(text, flat, row)
			c.spans[i] = Span{Start: uint32(start), End: uint32(len(text))}
		}
	} else {
		if c.dictionary != v.Dict.ID || len(text) > fullBlock*16 {
			text, c.entries, c.dictionary = text[:0], append(c.entries[:0], make([]Span, v.Dict.Len)...), v.Dict.ID
		}
		for i := range c.spans[:n] {
			_, row := v.At(first + i)
			if c.entries[row].End == 0 {
				start := len(text)
				text = appendCell(text, v.Dict, row)
				c.entries[row] = Span{Start: uint32(start), End: uint32(len(text))}
			}
			c.spans[i] = c.entries[row]
		}
	}
	if c.text = slices.Grow(text, piece); len(text) > 4*MaxRecordBytes {
		return sqlerr.Unsupported("writing more than 2 GiB of text for %d values", n)
	}
	return nil
}

// copyPiece moves halves, each of which fits a register. For more, Go would call memmove.
func copyPiece(dst []byte, to int, text []byte, from int) {
	const half = piece / 2
	target, source := (*[piece]byte)(dst[to:to+piece]), (*[piece]byte)(text[from:from+piece])
	*(*[half]byte)(target[:half]) = [half]byte(source[:half])
	*(*[half]byte)(target[half:]) = [half]byte(source[half:])
}

// appendLines joins the first n cells of each column.
func (l *Layout) appendLines(dst []byte, columns []cells, n int, lineEnd string) []byte {
	size := n*(len(l.Open)+len(lineEnd)) + piece
	for i := range columns {
		for _, span := range columns[i].spans[:n] {
			size += int(span.End - span.Start)
		}
	}
	at := len(dst)
	dst = slices.Grow(dst, size)[:at+size]
	for row := range uint(n) {
		at += copy(dst[at:], l.Open)
		start := at
		for i := range columns {
			span, text := columns[i].spans[row%chunkRows], columns[i].text
			length := int(span.End - span.Start)
			copyPiece(dst, at, text, int(span.Start))
			if length > 4*piece {
				copy(dst[at:], text[span.Start:span.End])
			} else {
				for done := piece; done < length; done += piece {
					copyPiece(dst, at+done, text, int(span.Start)+done)
				}
			}
			at += length
		}
		at = max(start, at-len(l.Separator))
		at += copy(dst[at:], lineEnd)
	}
	return dst[:at]
}

// MayHold reports whether text might hold a control character, one of two others or, if wide is set, a byte that is not ASCII.
func MayHold(text []byte, a, b byte, wide bool) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var found, seen uint64
	if len(text) < 8 {
		for _, c := range text {
			if c < ' ' || c == a || c == b || c >= 0x80 && wide {
				return true
			}
		}
		return false
	}
	allA, allB := ones*uint64(a), ones*uint64(b)
	for at := 0; at < len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[min(at, len(text)-8):])
		x, y := word^allA, word^allB
		found, seen = found|(x-ones)&^x|(y-ones)&^y|(word-ones*' ')&^word, seen|word
	}
	return found&highs != 0 || wide && seen&highs != 0
}
