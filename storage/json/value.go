package json

import (
	"bytes"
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
	repaired   []byte
}

// Value is a valid part of a document, until that reads another text. The zero Value is none.
type Value struct {
	syntax     *syntax
	start, end int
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
	d.lines, d.multiLine = append(append(slices.Grow(d.lines[:0], len(text)+1+slack), text...), '\n'), true
	start := d.space(0)
	if start < 0 {
		return Value{}, false
	}
	end := d.value(start, 0)
	if end < 0 || d.OnlyFinite && hasSpecialFloat(Value{&d.syntax, start, end}) || isWordByte(d.lines[end-1]) && isWordByte(d.lines[end]) {
		return Value{}, false
	}
	return Value{&d.syntax, start, end}, true
}

func hasSpecialFloat(v Value) bool {
	text := v.Raw()
	if !bytes.Contains(text, []byte("NaN")) && !bytes.Contains(text, []byte("Infinity")) && !bytes.Contains(text, []byte("INF")) {
		return false
	}
	if v.Kind() >= Array {
		for _, member := range v.Members() {
			if hasSpecialFloat(member) {
				return true
			}
		}
	}
	return v.Kind() == Float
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
func (v Value) Raw() []byte { return v.syntax.lines[v.start:v.end] }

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
func (v Value) Text() []byte { return v.syntax.unquote(v.Raw()) }

// Members gives an object's values with their keys, or an array's with nil. A key lasts as Text does.
func (v Value) Members() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		s, opener := v.syntax, v.Raw()[0]
		for at, more := s.first(v.start); more; at, more = s.next(at, opener) {
			var key []byte
			keyAt := at
			if opener == '{' {
				key, at = s.key(at)
			}
			member := Value{s, at, s.value(at, 0)}
			if opener == '{' && s.lines[at]|0x20 == '{' { // Keys within the member may have taken this one's place.
				key, _ = s.key(keyAt)
			}
			if at = member.end; !yield(key, member) {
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
