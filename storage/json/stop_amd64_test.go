package json

import (
	"bytes"
	"testing"
)

func TestStopReadsNothingPastItsBuffer(t *testing.T) {
	for n := 1; n < 100; n++ {
		text := append(bytes.Repeat([]byte("a"), n+1), bytes.Repeat([]byte(`"`), 64)...)
		if got := stop(text[:n:n], 0); got != n {
			t.Errorf("%d bytes without a stop give %d", n, got)
		}
	}
}
