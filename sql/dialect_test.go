package sql

import (
	"strings"
	"testing"
)

func TestLookup(t *testing.T) {
	if dialect, err := Lookup("Spark"); err != nil || dialect.Name != DefaultDialect {
		t.Errorf("got %v, %v", dialect, err)
	}
	for name, advice := range map[string]string{"oracle": "Choose from: spark", "mysql": "sql/mysql"} {
		if _, err := Lookup(name); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("%s gives %v, want %q in the error", name, err, advice)
		}
	}
}
