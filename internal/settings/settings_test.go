package settings

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestValues(t *testing.T) {
	size := func(r *Reader) any { return r.Size("key", 7) }
	duration := func(r *Reader) any { return r.Duration("key", 7, time.Second) }
	count := func(r *Reader) any { return r.Count("key", 7, 100) }
	for _, c := range []struct {
		read       func(*Reader) any
		text, want string
	}{
		{size, "2", "2097152"}, {size, " 1G ", "1073741824"}, {size, "300kb", "307200"},
		{size, "0", ""}, {size, "1.5g", ""}, {size, "-1m", ""}, {size, "9999999p", ""}, {size, "g", ""}, {size, "", ""},
		{duration, "3", "3s"}, {duration, "0s", "0s"}, {duration, "5min", "5m0s"}, {duration, "soon", ""},
		{count, "100", "100"}, {count, "101", ""}, {count, "0", ""},
		{func(r *Reader) any { return r.Flag("key", false) }, "TRUE", "true"},
		{func(r *Reader) any { return r.Flag("key", false) }, "yes", ""},
		{func(r *Reader) any { return r.Number("key", 0, 1) }, "NaN", ""},
	} {
		r := &Reader{Conf: map[string]string{"key": c.text}}
		got := fmt.Sprint(c.read(r))
		if refused := r.Err != nil && strings.HasPrefix(r.Err.Error(), fmt.Sprintf("key is %q", c.text)); refused != (c.want == "") || !refused && got != c.want {
			t.Errorf("%q gives %s, %v", c.text, got, r.Err)
		}
	}
}
