package csv

import (
	"bytes"
	"math/bits"

	"github.com/gosql/gosql/storage/internal/cell"
	"github.com/gosql/gosql/storage/internal/textfile"
)

// field is where a cell's text lies, without its quotes. The top bits of end are flags.
type field struct{ start, end uint32 }

const (
	isQuoted  = 1 << 31
	isEscaped = 1 << 30
	endBits   = isEscaped - 1
)

// The faults of a record's quotes.
const (
	faultOpen = "a quote is left open. If a value holds a line break, set the option multiLine. " +
		`If a backslash is only text, set the option escape to '"'`
	faultTrailing = `text follows a closing quote. If a backslash is only text, set the option escape to '"'`
)

// tokenizer finds the cells of records in a block of lines.
type tokenizer struct {
	*options
	lines   []byte
	ended   bool // no lines follow
	mask    []uint64
	fields  []field
	fault   string // of the last record
	decoded []byte
}

func (t *tokenizer) reset(r *textfile.Reader) {
	t.lines, t.ended, t.fields = r.Lines, r.Ended, t.fields[:0]
	t.mask = textfile.Mask(t.mask, t.lines, t.separator[0], t.quote, t.escape)
}

// special returns the first place, from a given one on, of a byte that may have a meaning, or the length of the lines.
func (t *tokenizer) special(from int) int {
	for from < len(t.lines) {
		if word := t.mask[from>>6] >> (from & 63); word != 0 {
			return min(from+bits.TrailingZeros64(word), len(t.lines))
		}
		from = from | 63 + 1
	}
	return len(t.lines)
}

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

// skipBlank returns the start of the next line that is neither blank nor a comment.
func (t *tokenizer) skipBlank(start int) int {
	for at := start; at < len(t.lines); at++ {
		switch c := t.lines[at]; {
		case isBreak(c):
			start = at + 1
		case c == t.comment && c != 0 && at == start:
			at += bytes.IndexAny(t.lines[at:], "\r\n") - 1
		case c != ' ' && c != '\t' || c == t.separator[0]:
			return start
		}
	}
	return start
}

// record adds the cells of the record at a place to fields, and returns where its line break is. It returns -1 if it needs more lines.
func (t *tokenizer) record(start int) int {
	lines, mask, fields := t.lines, t.mask, t.fields
	separator, step := t.separator[0], len(t.separator)
	t.fault = ""
	index := start >> 6
	word := mask[index] >> (start & 63) << (start & 63)
	for {
		for word == 0 {
			index++
			word = mask[index]
		}
		at := index<<6 + bits.TrailingZeros64(word)
		word &= word - 1
		switch c := lines[at]; {
		case c == separator && (step == 1 || at >= start && t.isSeparator(at)):
			fields, start = append(fields, field{uint32(start), uint32(at)}), at+step
		case isBreak(c):
			fields = append(fields, field{uint32(start), uint32(at)})
			t.fields = fields
			return at
		case c == t.quote && c != 0 && (at == start || t.trimLeft && len(cell.TrimLeft(lines[start:at])) == 0):
			quoted, end := t.quoted(at)
			if end < 0 {
				return -1
			}
			if fields = append(fields, quoted); isBreak(lines[end]) {
				t.fields = fields
				return end
			}
			start = end + step
			index = start >> 6
			word = mask[index] >> (start & 63) << (start & 63)
		}
	}
}

func (t *tokenizer) isSeparator(at int) bool {
	return len(t.lines)-at >= len(t.separator) && string(t.lines[at:at+len(t.separator)]) == t.separator
}

// quoted reads the cell whose quote opens at a place, and returns where its separator or line break is, or -1.
// With a fault, the cell is what Spark makes of it.
func (t *tokenizer) quoted(open int) (_ field, end int) {
	lines, flags := t.lines, uint32(isQuoted)
	for at := t.special(open + 1); ; at = t.special(at + 1) {
		switch {
		case at == len(lines) && !t.ended:
			return field{}, -1
		case at == len(lines), isBreak(lines[at]) && !t.multiLine:
			at = min(at, len(lines)-1)
			t.fault = faultOpen
			return field{uint32(open + 1), uint32(at) | flags}, at
		case t.escapes(lines, at):
			at, flags = at+1, flags|isEscaped
		case lines[at] == t.quote:
			for end = at + 1; !isBreak(lines[end]) && !t.isSeparator(end); end++ {
				if lines[end] > ' ' {
					t.fault = faultTrailing
				}
			}
			if len(cell.TrimLeft(lines[at+1:end])) > 0 {
				return field{uint32(open), uint32(end)}, end
			}
			return field{uint32(open + 1), uint32(at) | flags}, end
		}
	}
}

// escapes reports whether a byte within quotes stands, with the next, for that next one.
func (t *tokenizer) escapes(text []byte, at int) bool {
	c := text[at]
	return (c == t.quote || c == t.escape && c != 0) && at+1 < len(text) && (text[at+1] == c || text[at+1] == t.quote)
}

func (t *tokenizer) unescape(start, end int) []byte {
	t.decoded = t.decoded[:0]
	for at := t.special(start); at < end; at = t.special(at + 1) {
		if t.escapes(t.lines[:end], at) {
			t.decoded, start, at = append(t.decoded, t.lines[start:at]...), at+1, at+1
		}
	}
	t.decoded = append(t.decoded, t.lines[start:end]...)
	return t.decoded
}

// text returns a cell's value, which is valid until the next call, or false for NULL.
func (t *tokenizer) text(f field) ([]byte, bool) {
	text := t.lines[f.start : f.end&endBits]
	switch {
	case f.end&isEscaped != 0:
		text = t.unescape(int(f.start), int(f.end&endBits))
	case f.end&isQuoted != 0 && len(text) == 0:
		t.decoded = append(t.decoded[:0], t.empty...)
		text = t.decoded
	case f.end&isQuoted == 0:
		if t.trimLeft {
			text = cell.TrimLeft(text)
		}
		if t.trimRight {
			text = cell.TrimRight(text)
		}
		if len(text) == 0 {
			return nil, false
		}
	}
	return text, string(text) != t.null
}
