package scheduler

import (
	"runtime"
	"testing"
)

func TestLocalMaster(t *testing.T) {
	cores := runtime.GOMAXPROCS(0)
	for url, want := range map[string][2]int{"local": {1, 1}, "local[7]": {7, 1}, "local[*]": {cores, 1}, "local[3, 4]": {3, 4}, "local[*,2]": {cores, 2}} {
		if m, ok := LocalMaster(url, nil); !ok || [2]int{m.Parallelism, m.MaxFailures} != want {
			t.Errorf("%s: got %v, %v", url, m, ok)
		}
	}
	for _, url := range []string{"", "Local", "local[]", "local[0]", "local[-1]", "local[2", "local[2,0]", "local[2,]", "local[1,2,3]", "local:2]", "yarn"} {
		if _, ok := LocalMaster(url, nil); ok {
			t.Errorf("%s is taken", url)
		}
	}
}
