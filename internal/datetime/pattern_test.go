package datetime

import (
	"math/rand/v2"
	"testing"

	"github.com/gosql/gosql/internal/types"
)

func TestPatternsReadWhatTheyWrite(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	zone, _ := LoadZone("Australia/Lord_Howe")
	for _, text := range []string{"yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXXXX", "yyyyMMddHHmmss.SSSSSS xxxx", "d MMMM y G, h:m:s.SSSSSS a OOOO", "DDD/yyyy[ kk.mm.ss,SSSSSS ZZZZZ]"} {
		pattern, err := CompilePattern(text, Parsing)
		if err != nil {
			t.Fatal(err)
		}
		for range 1000 {
			instant := random.Int64N(200*365*Day) - 100*365*Day
			written, err := pattern.Append(nil, instant, zone)
			if _, read, ok := pattern.Parse(written, Zone{}); err != nil || !ok || read != instant {
				t.Fatalf("%s wrote %d as %q, and read %d, %v, %v", text, instant, written, read, ok, err)
			}
		}
	}
}

func FuzzTexts(f *testing.F) {
	f.Add("yyyy-MM-dd[ HH:mm:ss.SSS z]", "2024-02-29 01:02:03.4 CET")
	f.Add("'o''c' h a XXX", "interval -'1 02:03:04.5' day to second")
	f.Fuzz(func(t *testing.T, patternText, text string) {
		if pattern, err := CompilePattern(patternText, Parsing); err == nil {
			if _, instant, ok := pattern.Parse([]byte(text), Zone{}); ok {
				_, _ = pattern.Append(nil, instant, Zone{}) // Only a panic would be a fault.
			}
		}
		if wall, _, ok := ParseTimestamp([]byte(text)); ok {
			if again, _, ok := ParseTimestamp(AppendTimestamp(nil, wall)); !ok || again != wall {
				t.Errorf("%q is %d, which reads back as %d", text, wall, again)
			}
		}
		kind := types.Interval(types.Day, types.Second)
		if value, err := ParseIntervalText(text, kind); err == nil {
			if again, err := ParseIntervalText(string(AppendInterval(nil, value, kind)), kind); err != nil || again != value {
				t.Errorf("%q is %d, which reads back as %d, %v", text, value, again, err)
			}
		}
	})
}

func TestAStencilReadsAsItsPatternDoes(t *testing.T) {
	random, taken := rand.New(rand.NewPCG(3, 4)), 0
	zone, _ := LoadZone("America/New_York")
	for _, text := range []string{"yyyy-MM-dd HH:mm:ss", "yyyyMMddHHmmss", "dd.MM.yy", "yyyy'T'HH", "yyyy'1'MM", "yyyy-MM-dd dd", "MM/dd"} {
		pattern, err := CompilePattern(text, Parsing)
		if err != nil {
			t.Fatal(err)
		}
		plain := *pattern
		plain.stencil = nil
		for range 3000 {
			written, _ := pattern.Append(nil, random.Int64N(4000*365*Day)-1970*365*Day, zone)
			written[random.IntN(len(written))] = "0123469 -:t"[random.IntN(11)]
			_, fits := pattern.stencil.parse(written)
			wall, instant, ok := pattern.Parse(written, zone)
			if wantWall, wantInstant, valid := plain.Parse(written, zone); ok != valid || ok && (wall != wantWall || instant != wantInstant) {
				t.Fatalf("%s read %q as %d, %v", text, written, instant, ok)
			} else if fits {
				taken++
			}
		}
	}
	if taken < 3000 {
		t.Errorf("stencils read only %d texts", taken)
	}
}
