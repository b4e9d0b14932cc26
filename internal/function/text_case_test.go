package function

import (
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

func TestCaseChangesAsACaserDoes(t *testing.T) {
	pieces := strings.Split("a z A Z @ [ ` { . ' é É ß İ ŉ Σ ς ǅ ﬃ \u0345 \u0307 世 𐐀 \xff \xc3 abcdEFGHij", " ")
	random := rand.New(rand.NewPCG(1, 2))
	for first, newCaser := range map[byte]func(language.Tag, ...cases.Option) cases.Caser{'A': cases.Lower, 'a': cases.Upper} {
		changer, caser := caseChanger{first: first, caser: newCaser(language.Und)}, newCaser(language.Und)
		for range 20_000 {
			text := string(rune(random.IntN(0x2200)))
			for range random.IntN(12) {
				text += pieces[random.IntN(len(pieces))]
			}
			if got, want := string(changer.append(nil, []byte(text))), caser.String(text); got != want {
				t.Fatalf("%q becomes %q, want %q", text, got, want)
			}
		}
	}
}
