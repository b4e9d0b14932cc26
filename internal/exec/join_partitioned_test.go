package exec

import (
	"fmt"
	"testing"
)

func TestOnlySkewedPartitionsAreSplit(t *testing.T) {
	for _, c := range []struct {
		sizes []int64
		slots int
		want  string
	}{
		{[]int64{10, 12, 11}, 8, "[{0 0 1} {1 0 1} {2 0 1}]"},
		{[]int64{10, 900, 11}, 2, "[{0 0 1} {1 0 2} {1 1 2} {2 0 1}]"},
		{[]int64{10, 900, 11}, 1, "[{0 0 1} {1 0 1} {2 0 1}]"},
		{[]int64{500}, 3, "[{0 0 3} {0 1 3} {0 2 3}]"},
		{[]int64{0, 0}, 3, "[{0 0 1} {1 0 1}]"},
	} {
		if got := fmt.Sprint(splitSkewed(c.sizes, c.slots)); got != c.want {
			t.Errorf("%v on %d slots: got %s", c.sizes, c.slots, got)
		}
	}
}
