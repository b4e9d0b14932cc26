package json

import (
	"encoding/json/jsontext"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/gosql/gosql/internal/javatext"
)

// Document reads one JSON text after another, for functions. It belongs to one goroutine.
type Document struct {
	syntax
	// Lenient lists what it takes beyond JSON and single quotes.
	Lenient Leniency
	// OnlyFinite refuses NaN and Infinity.
	OnlyFinite bool
	parts      []part // of the present text, each before those within it
	repaired   []byte
	layout     Layout
	spare      []byte // for the next text, so that the present one lasts while that is read
}

// part is where a value lies, with its key if it is in an object.
type part struct {
	keyStart, keyEnd, start, end int32
	after                        int32 // the first part that is not within this one
	shift                        int32 // for followLayout
	escapedKey, nests            bool
}

// Value is a valid part of a document, until that reads another text. The zero Value is none.
type Value struct {
	document *Document
	index    int32
}

// Read returns the first value of a text, whatever follows it, and false if that value is broken.
func (d *Document) Read(text []byte) (value Value, ok bool) {
	if value, ok = d.read(text); !ok && d.Lenient != (Leniency{}) {
		d.repaired = d.Lenient.repair(d.repaired[:0], text)
		return d.read(d.repaired)
	}
	return value, ok
}

func (d *Document) read(text []byte) (Value, bool) {
	before := d.lines
	d.lines, d.spare, d.multiLine = append(append(slices.Grow(d.spare[:0], len(text)+1+slack), text...), '\n'), before, true
	if len(d.parts) > 0 && d.parts[0].nests && d.followLayout(before) {
		return Value{document: d}, true
	}
	d.parts, d.layout = d.parts[:0], d.layout+1
	end := d.index(d.space(0), 0)
	if end < 0 || isWordByte(d.lines[end-1]) && isWordByte(d.lines[end]) {
		d.parts = d.parts[:0]
	}
	return Value{document: d}, len(d.parts) > 0
}

// scalar returns the end of the string, number or word at a place.
func (d *Document) scalar(at int) (end int) {
	if d.lines[at] == '"' {
		end, _ = d.text(at)
		return end
	}
	// Of all values, only NaN and the infinities end in these letters.
	if end = d.value(at, maxDepth); end >= 0 && d.OnlyFinite && (d.lines[end-1] == 'N' || d.lines[end-1] == 'y' || d.lines[end-1] == 'F') {
		return broken
	}
	return end
}

func isOpener(c byte) bool { return c|0x20 == '{' }

// index notes the value at a place and those within it, and returns its end.
func (d *Document) index(at, depth int) (end int) {
	if at < 0 {
		return at
	}
	self := len(d.parts)
	d.parts = slices.Grow(d.parts, 1)[:self+1]
	opener := d.lines[at]
	if !isOpener(opener) || depth == maxDepth {
		end = d.scalar(at)
	} else {
		var more bool
		for end, more = d.first(at); more; end, more = d.next(end, opener) {
			if opener == '{' {
				end = d.indexMember(end, depth+1)
			} else {
				end = d.index(end, depth+1)
			}
		}
	}
	p := &d.parts[self]
	p.keyEnd, p.escapedKey, p.nests, p.start, p.end, p.after = 0, false, isOpener(opener), int32(at), int32(end), int32(len(d.parts))
	return end
}

func (d *Document) indexMember(at, depth int) (end int) {
	if !isQuote(d.lines[at]) {
		return broken
	}
	keyEnd, escaped := d.text(at)
	if keyEnd < 0 {
		return keyEnd
	}
	colon, self := d.space(keyEnd), len(d.parts)
	if colon < 0 || d.lines[colon] != ':' {
		return broken
	}
	if end = d.index(d.space(colon+1), depth); end >= 0 {
		p := &d.parts[self]
		p.keyStart, p.keyEnd, p.escapedKey = int32(at), int32(keyEnd), escaped
	}
	return end
}

// Kind is what a value is.
type Kind uint8

// The kinds of value. A Float has an exponent, or is NaN or infinite.
const (
	Null Kind = iota
	Boolean
	Integer
	Fraction
	Float
	String
	Array
	Object
)

// Raw returns the value as it is written.
func (v Value) Raw() []byte {
	p := &v.document.parts[v.index]
	return v.document.lines[p.start:p.end]
}

// Kind returns what the value is.
func (v Value) Kind() Kind {
	text := v.Raw()
	switch text[0] {
	case '{':
		return Object
	case '[':
		return Array
	case '"', '\'':
		return String
	case 'n':
		return Null
	case 't', 'f':
		return Boolean
	}
	kind := Integer
	for _, c := range text {
		if c > '9' {
			return Float
		} else if c == '.' {
			kind = Fraction
		}
	}
	return kind
}

// Text returns a string's content, until the next call for any value or key.
func (v Value) Text() []byte { return v.document.unquote(v.Raw()) }

// Members gives an object's values with their keys, or an array's with nil. A key lasts as Text does.
func (v Value) Members() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		d := v.document
		for i := v.index + 1; i < d.parts[v.index].after; i = d.parts[i].after {
			var key []byte
			if p := &d.parts[i]; p.escapedKey {
				key = d.unquote(d.lines[p.keyStart:p.keyEnd])
			} else if p.keyEnd > 0 {
				key = d.lines[p.keyStart+1 : p.keyEnd-1]
			}
			if !yield(key, Value{d, i}) {
				return
			}
		}
	}
}

// Append writes the value as standard JSON without white space, and numbers with a point as Java writes doubles.
func (v Value) Append(dst []byte) []byte {
	switch v.Kind() {
	case String:
		return AppendString(dst, v.Text())
	case Fraction, Float:
		f, _ := strconv.ParseFloat(string(v.Raw()), 64)
		if math.IsInf(f, 0) {
			return append(javatext.AppendFloat(append(dst, '"'), f, 64), '"')
		}
		return javatext.AppendFloat(dst, f, 64)
	case Integer:
		if string(v.Raw()) == "-0" {
			return append(dst, '0')
		}
	case Array, Object:
		return v.AppendMembers(dst, Value.Append)
	}
	return append(dst, v.Raw()...)
}

// AppendMembers writes an array or an object without white space, and leaves its values to a function.
func (v Value) AppendMembers(dst []byte, appendValue func(Value, []byte) []byte) []byte {
	opener, start := v.Raw()[0], len(dst)
	for key, member := range v.Members() {
		if dst = append(dst, ','); opener == '{' {
			dst = append(AppendString(dst, key), ':')
		}
		dst = appendValue(member, dst)
	}
	if len(dst) == start {
		dst = append(dst, ',')
	}
	dst[start] = opener
	return append(dst, closer(opener))
}

// AppendString writes text as a JSON string.
func AppendString(dst, text []byte) []byte { return appendQuoted(dst, text) }

// IsStandard reports whether a value has no single quotes, NaN or Infinity.
func IsStandard(v Value) bool {
	return jsontext.Value(v.Raw()).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}
