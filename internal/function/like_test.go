package function

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func TestLikeAgreesWithARegularExpression(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func(longest int, letters ...string) string {
		var text strings.Builder
		for range r.IntN(longest) {
			text.WriteString(letters[r.IntN(len(letters))])
		}
		return text.String()
	}
	for range 500 {
		pattern, texts := random(9, "a", "b", "é", "ab", "%", "%", "_"), make([]string, 100)
		for i := range texts {
			texts[i] = random(1+r.IntN(40), "a", "b", "c", "é")
		}
		compiled, err := compileLike([]byte(pattern), '\\')
		out := vector.New(types.Boolean, len(texts))
		if err != nil || compiled.kernel(out, []*vector.Vector{vector.OfStrings(texts...)}) != nil {
			t.Fatalf("%s fails", pattern)
		}
		same := regexp.MustCompile("^" + strings.NewReplacer("%", ".*", "_", ".").Replace(pattern) + "$")
		for i, got := range out.Values[bool]() {
			if got != same.MatchString(texts[i]) {
				t.Fatalf("%q LIKE %q is %v", texts[i], pattern, got)
			}
		}
	}
}
