package javauri

import "testing"

func FuzzPartsMakeTheWhole(f *testing.F) {
	for _, text := range []string{"https://u:p@[2001:db8::1]:80/a%20b?q=1#f", "a/b", "mailto:a@example.org", "file:///a", "//a_b"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		u, ok := Parse([]byte(text))
		if !ok || u.Path == nil {
			return
		}
		head, tail := "", string(u.File)
		if u.Scheme != nil {
			head = string(u.Scheme) + ":"
		}
		if u.Fragment != nil {
			tail += "#" + string(u.Fragment)
		}
		if text != head+tail && text != head+"//"+string(u.Authority)+tail {
			t.Errorf("%q was cut into %q", text, u)
		}
	})
}
