package json

import (
	"bytes"
	"testing"
)

func TestStopAgreesWithItsPortableTwin(t *testing.T) {
	for c := range 256 {
		for place := range 70 {
			lines := append(bytes.Repeat([]byte("é"), 64), '\n')
			lines = append(lines, make([]byte, slack)...)[:len(lines)]
			lines[place] = byte(c)
			want := len(lines) - 1
			if c < ' ' || c == '"' || c == '\\' {
				want = place
			}
			if fast, portable := stop(lines, 0), stopPortable(lines, 0, '"'); fast != want || portable != want {
				t.Fatalf("%#x at %d gives %d and %d", c, place, fast, portable)
			}
		}
	}
}
