package thrift

import (
	"bytes"
	"errors"
	"io"
	"testing"
)

// message has a field of every kind, and then the int32 field 300, which is -3.
var message = []byte{
	0x11, 0x12, // true, false
	0x13, 0xff, // byte
	0x14, 0x02, 0x15, 0x80, 0x01, 0x16, 0x80, 0x80, 0x01, // int16, int32, int64
	0x17, 1, 2, 3, 4, 5, 6, 7, 8, // double
	0x18, 2, 'h', 'i', // binary
	0x19, 0x21, 1, 2, // list of two bools
	0x1a, 0xf3, 2, 7, 7, // set of two bytes, its length apart
	0x1b, 1, 0x8c, 1, 'k', 0x11, 0, // map of a string to a struct
	0x1b, 0, // empty map
	0x1c, 0x1c, 0, 0, // struct in a struct
	0x05, 0xd8, 0x04, 0x05,
	0,
}

func field300(data []byte) (value int32, r Reader) {
	r = NewReader(data)
	for f := (Field{}); r.Next(&f); {
		if f.ID == 300 {
			value = r.Int32(f)
		} else {
			r.Skip(f)
		}
	}
	return value, r
}

func TestSkipsEveryKind(t *testing.T) {
	if value, r := field300(append(bytes.Clone(message), 9, 9)); value != -3 || r.Err() != nil || r.Unread() != 2 {
		t.Errorf("got %d (%v), with %d bytes unread", value, r.Err(), r.Unread())
	}
}

func TestMalformed(t *testing.T) {
	for name, data := range map[string][]byte{
		"deep":         bytes.Repeat([]byte{0x1c}, 10_000),
		"unknown kind": {0x1f, 0},
		"wrong kind":   {0x06, 0xd8, 0x04, 0x05, 0},
		"too large":    {0x05, 0xd8, 0x04, 0x80, 0x80, 0x80, 0x80, 0x10, 0},
	} {
		if _, r := field300(data); !errors.Is(r.Err(), errMalformed) {
			t.Errorf("%s: got %v", name, r.Err())
		}
	}
}

// FuzzReader holds that a message cut short asks for more data, on which reading a page header relies.
func FuzzReader(f *testing.F) {
	for cut := range uint(len(message)) {
		f.Add(message, cut)
	}
	f.Fuzz(func(t *testing.T, data []byte, cut uint) {
		if _, whole := field300(data); whole.Err() == nil {
			if _, r := field300(data[:cut%uint(len(data)-whole.Unread())]); !errors.Is(r.Err(), io.ErrUnexpectedEOF) {
				t.Errorf("got %v", r.Err())
			}
		}
	})
}
