package hadooprpc

import (
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Message is an encoded protocol buffer. Fields go by number, as code
// generated from Hadoop's .proto files would clash with the HDFS library's.
type Message []byte

// Field is a field's number.
type Field = protowire.Number

// WithNumber adds an integer, an enum or a bool.
func (m Message) WithNumber(field Field, value int64) Message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

// With adds text, bytes or a message.
func (m Message) With[T ~string | ~[]byte](field Field, value T) Message {
	return protowire.AppendString(protowire.AppendTag(m, field, protowire.BytesType), string(value))
}

// All returns each value of a field, without its tag or length. It stops at any damage.
func (m Message) All(field Field) (values []Message) {
	for len(m) > 0 {
		number, kind, size := protowire.ConsumeField(m)
		if size < 0 {
			break
		}
		if number == field {
			_, _, tagSize := protowire.ConsumeTag(m)
			value := m[tagSize:size]
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			values = append(values, slices.Clip(value))
		}
		m = m[size:]
	}
	return values
}

// Get returns a field, or one within it, or nil.
func (m Message) Get(path ...Field) Message {
	for _, field := range path {
		values := m.All(field)
		if len(values) == 0 {
			return nil
		}
		m = values[0]
	}
	return m
}

// Number returns an integer field, or 0.
func (m Message) Number(path ...Field) int64 {
	value, _ := protowire.ConsumeVarint(m.Get(path...))
	return int64(value)
}

// Text returns a string field, or "".
func (m Message) Text(path ...Field) string { return string(m.Get(path...)) }
