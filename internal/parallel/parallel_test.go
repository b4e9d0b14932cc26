package parallel

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestRangesCoverEachNumberOnce(t *testing.T) {
	for crew := range Crew(5) {
		for _, n := range []int{0, 1, 6, 7, 8, 1000} {
			seen := make([]int, n)
			crew.Ranges(n, 7, func() func(int, int) {
				return func(start, end int) {
					for i := start; i < end; i++ {
						seen[i]++
					}
				}
			})
			if !slices.Equal(seen, slices.Repeat([]int{1}, n)) {
				t.Errorf("a crew of %d saw %v", crew, seen)
			}
		}
	}
}

func TestTheFirstFailureCounts(t *testing.T) {
	err := Crew(4).Try(1000, func() func(int) error {
		return func(piece int) error {
			if piece < 500 {
				return nil
			}
			return fmt.Errorf("piece %d", piece)
		}
	})
	if err == nil || err.Error() != "piece 500" {
		t.Errorf("got %v", err)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	for broken := range 2 {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.HasPrefix(got, "broken") {
					t.Errorf("recovered %s", got)
				}
			}()
			var both sync.WaitGroup
			both.Add(2)
			Crew(2).Each(2, func(piece int) {
				both.Done()
				if both.Wait(); piece == broken {
					panic("broken")
				}
			})
		}()
	}
}
