package scheduler

import (
	"runtime"
	"strings"
	"testing"
)

func TestParseMaster(t *testing.T) {
	cores := runtime.GOMAXPROCS(0)
	for url, want := range map[string][2]int{"local": {1, 1}, "local[7]": {7, 1}, "local[*]": {cores, 1}, "local[3, 4]": {3, 4}, "local[*,2]": {cores, 2}} {
		if m, err := ParseMaster(url, nil); err != nil || [2]int{m.Parallelism, m.MaxFailures} != want {
			t.Errorf("%s: got %v, %v", url, m, err)
		}
	}
	for _, url := range []string{"", "Local", "local[]", "local[0]", "local[-1]", "local[2", "local[2,0]", "local[2,]", "local[1,2,3]", "local:2]", "mesos://x"} {
		if _, err := ParseMaster(url, nil); err == nil || !strings.HasPrefix(err.Error(), "Could not parse Master URL: '"+url+"'") {
			t.Errorf("%s: got %v", url, err)
		}
	}
	if _, err := ParseMaster("yarn", nil); err == nil || !strings.Contains(err.Error(), "does not support the master yarn") {
		t.Errorf("got %v", err)
	}
}
