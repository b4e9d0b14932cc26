package vector

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/gosql/gosql/internal/types"
)

func TestAppendPartsAgreesWithSplit(t *testing.T) {
	r, parts := rand.New(rand.NewPCG(1, 2)), New(types.String, 0)
	var want [][]byte
	for range 3000 {
		separator, text, odds := []byte{',', 0, 0x80, 0xff}[r.IntN(4)], make([]byte, r.IntN(1+r.IntN(300))), 1+r.IntN(20)
		for i := range text {
			if text[i] = separator ^ 1<<r.IntN(8); r.IntN(odds) == 0 {
				text[i] = separator
			}
		}
		parts.AppendParts(text, separator)
		want = append(want, bytes.Split(text, []byte{separator})...)
	}
	if parts.Len != len(want) {
		t.Fatalf("there are %d parts, want %d", parts.Len, len(want))
	}
	for i, part := range want {
		if view := *parts.view(i); !bytes.Equal(parts.Bytes(i), part) || view.Head != MakeView(part, 0, 0).Head || len(part) <= MaxInline && view != MakeView(part, 0, 0) {
			t.Fatalf("part %d is %q, want %q", i, parts.Bytes(i), part)
		}
	}
}
