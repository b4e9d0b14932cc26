package sql

import (
	"fmt"
	"strings"
	"testing"
)

func TestTokens(t *testing.T) {
	var got []string
	for kind, text := range Tokens("é_1+2.5 'a''--' `b` -- c\n/* d", registry[DefaultDialect], Options{}) {
		if text != " " {
			got = append(got, fmt.Sprintf("%c:%s", "SWNTQC"[kind], text))
		}
	}
	if want := "W:é_1|S:+|N:2.5|T:'a'|T:'--'|Q:`b`|C:-- c\n|C:/* d"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func FuzzTokensAddUpToTheText(f *testing.F) {
	f.Add("SELECT r'\\', \"\\\"\" /* /* */ \xff")
	f.Fuzz(func(t *testing.T, text string) {
		var joined strings.Builder
		for _, token := range Tokens(text, registry[DefaultDialect], Options{}) {
			joined.WriteString(token)
		}
		if joined.String() != text {
			t.Errorf("got %q", joined.String())
		}
	})
}
