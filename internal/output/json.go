package output

import (
	"encoding/base64"
	"encoding/json/jsontext"
	"math"
	"slices"
	"strconv"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// jsonLines prints an object a line.
type jsonLines struct {
	bare
	keys   [][]byte
	values *jsonValues
}

func newJSON(result Result) encoder {
	return &jsonLines{keys: objectKeys(result.Schema), values: newJSONValues(result.Zone)}
}

func (j *jsonLines) row(dst []byte, columns []*vector.Vector, row int) []byte {
	return append(j.values.appendObject(dst, j.keys, columns, row), '\n')
}

// objectKeys returns each name in quotes, with its colon. Readers keep one
// value of a repeated key, so a name that repeats gets a number.
func objectKeys(fields []types.Field) [][]byte {
	taken, uses := map[string]bool{}, map[string]int{}
	for _, field := range fields {
		taken[field.Name] = true
	}
	keys := make([][]byte, len(fields))
	for i, field := range fields {
		name := field.Name
		if uses[field.Name]++; uses[field.Name] > 1 {
			for n := uses[field.Name]; taken[name]; n++ {
				name = field.Name + "_" + strconv.Itoa(n)
			}
			taken[name] = true
		}
		keys[i] = append(appendQuoted(nil, []byte(name)), ':')
	}
	return keys
}

// jsonValues writes values as Spark's to_json does, but keeps NULL fields and microseconds.
type jsonValues struct {
	printer    function.Printer
	structKeys map[*types.Field][][]byte // by the first field of the type
	key        []byte
}

// JSONAppender returns a function, for one goroutine, that writes a row of a vector as JSON.
func JSONAppender(zone datetime.Zone) func(dst []byte, v *vector.Vector, row int) []byte {
	return newJSONValues(zone).append
}

func newJSONValues(zone datetime.Zone) *jsonValues {
	return &jsonValues{printer: function.Printer{Zone: zone}, structKeys: map[*types.Field][][]byte{}}
}

func (j *jsonValues) append(dst []byte, v *vector.Vector, row int) []byte {
	v, row = v.At(row)
	switch t := &v.Type; {
	case v.IsNull(row):
		return append(dst, "null"...)
	case t.Kind == types.KindString:
		return appendQuoted(dst, v.Bytes(row))
	case t.Kind == types.KindBinary:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), v.Bytes(row)), '"')
	case t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampNTZ:
		return append(j.appendTimestamp(append(dst, '"'), v, row), '"')
	case t.Kind == types.KindStruct:
		return j.appendObject(dst, j.keysOf(t.Fields), v.Children, row)
	case t.IsNested():
		return j.appendList(dst, v, row)
	case t.Kind == types.KindDate || t.IsInterval() || t.IsFloating() && (math.IsNaN(v.Float(row)) || math.IsInf(v.Float(row), 0)):
		return append(j.printer.Append(append(dst, '"'), v, row), '"')
	}
	return j.printer.Append(dst, v, row)
}

func (j *jsonValues) keysOf(fields []types.Field) [][]byte {
	if len(fields) == 0 {
		return nil
	}
	keys := j.structKeys[&fields[0]]
	if len(keys) != len(fields) {
		keys = objectKeys(fields)
		j.structKeys[&fields[0]] = keys
	}
	return keys
}

func (j *jsonValues) appendObject(dst []byte, keys [][]byte, members []*vector.Vector, row int) []byte {
	dst = append(dst, '{')
	for i, member := range members {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = j.append(append(dst, keys[i]...), member, row)
	}
	return append(dst, '}')
}

func (j *jsonValues) appendList(dst []byte, v *vector.Vector, row int) []byte {
	span, brackets, values := v.Values[vector.Span]()[row], "[]", v.Children[0]
	var keys *vector.Vector
	if v.Type.Kind == types.KindMap {
		brackets, keys, values = "{}", values.Children[0], values.Children[1]
	}
	dst = append(dst, brackets[0])
	for i := range int(span.Len) {
		if i > 0 {
			dst = append(dst, ',')
		}
		if keys != nil {
			dst = append(j.appendKey(dst, keys, int(span.Start)+i), ':')
		}
		dst = j.append(dst, values, int(span.Start)+i)
	}
	return append(dst, brackets[1])
}

// appendKey writes a map's key, which JSON needs to be a string.
func (j *jsonValues) appendKey(dst []byte, keys *vector.Vector, row int) []byte {
	start := len(dst)
	if dst = j.append(dst, keys, row); dst[start] == '"' {
		return dst
	}
	j.key = append(j.key[:0], dst[start:]...)
	return appendQuoted(dst[:start], j.key)
}

// appendTimestamp writes ISO 8601.
func (j *jsonValues) appendTimestamp(dst []byte, v *vector.Vector, row int) []byte {
	start := len(dst)
	dst = j.printer.Append(dst, v, row)
	dst[start+slices.Index(dst[start:], ' ')] = 'T'
	if v.Type.Kind == types.KindTimestampNTZ {
		return dst
	}
	offset := (j.printer.Zone.Wall(v.Int(row)) - v.Int(row)) / datetime.Second
	switch {
	case offset == 0:
		return append(dst, 'Z')
	case offset < 0:
		dst, offset = append(dst, '-'), -offset
	default:
		dst = append(dst, '+')
	}
	dst = appendTwoDigits(append(appendTwoDigits(dst, offset/3600), ':'), offset/60%60)
	if offset%60 != 0 {
		dst = appendTwoDigits(append(dst, ':'), offset%60)
	}
	return dst
}

func appendTwoDigits(dst []byte, n int64) []byte { return append(dst, '0'+byte(n/10), '0'+byte(n%10)) }

func appendQuoted(dst, text []byte) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // It only reports having replaced bytes that are no UTF-8.
	return dst
}
