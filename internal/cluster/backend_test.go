package cluster

import "testing"

func TestExecutorsAreAskedForWhereTheInputLies(t *testing.T) {
	for want, lying := range map[string]map[string]int{
		"abc":  {"a": 35, "b": 15, "c": 10},
		"abca": {"a": 27, "b": 20, "c": 13},
		"aab":  {"a": 100, "b": 15, "c": 1},
	} {
		b, got := &Backend{Settings: new(Settings), processes: map[string]*process{}, lying: lying}, ""
		for range want {
			got += b.register(&process{}).Host
		}
		if got != want {
			t.Errorf("with %v the hosts are %s, want %s", lying, got, want)
		}
	}
}
