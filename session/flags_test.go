package session

import (
	"flag"
	"strings"
	"testing"
)

// A program whose own flag has the name of an imported one panics as it starts.
func TestImportingRegistersNoFlag(t *testing.T) {
	flag.VisitAll(func(f *flag.Flag) {
		if !strings.HasPrefix(f.Name, "test.") {
			t.Errorf("the flag -%s is registered", f.Name)
		}
	})
}
