package numberformat

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/decimal"
)

func TestTemplatesReadWhatTheyWrite(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, text := range []string{"S999,999.99", "000000.00MI", "999G999D99PR", "S$999999.99"} {
		template, err := CompileTemplate(text)
		if err != nil {
			t.Fatal(err)
		}
		for range 1000 {
			value := decimal.FromInt64((random.Int64N(2e8-1) - 1e8 + 1) >> random.IntN(24))
			written := template.Append(nil, value, 2)
			if read, ok := template.Parse([]byte(strings.TrimSpace(string(written)))); !ok || read != value {
				t.Fatalf("%s wrote %v as %q, and read %v, %v", text, value, written, read, ok)
			}
		}
	}
}

// Short of a double's last digit, Java rounds its exact value, as package strconv does.
func TestPatternsRoundTheExactDouble(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		f, places := float64(random.IntN(2e6)-1e6)/math.Pow10(random.IntN(6)), random.IntN(5)
		got := new(Grouped(places)).AppendFloat(nil, f, new(Number))
		if want := strconv.FormatFloat(f, 'f', places, 64); strings.ReplaceAll(string(got), ",", "") != want {
			t.Fatalf("%v to %d places = %s, want %s", f, places, got, want)
		}
	}
}

func FuzzFormats(f *testing.F) {
	for _, format := range []string{"S9,999.00", "$0PR", "#,##0.0#%;'('#)", "%2$-8.3s %<,+010.2f %g %#x"} {
		f.Add(format, "<1,234.5>", -1234.5)
	}
	f.Fuzz(func(t *testing.T, format, text string, number float64) {
		if template, err := CompileTemplate(format); err == nil && template.Precision <= 38 {
			if value, ok := template.Parse([]byte(text)); ok && !value.Fits(template.Precision) {
				t.Errorf("%q read %v from %q, which has too many digits", format, value, text)
			}
			template.Append(nil, decimal.FromInt64(int64(number)), 3)
		}
		if pattern, err := CompilePattern(format); err == nil && len(pattern.AppendFloat(nil, number, new(Number))) == 0 {
			t.Errorf("%q wrote nothing for %v", format, number)
		}
		directives, _ := CompilePrintf(format)
		for _, d := range directives {
			var written []byte
			switch d.Conversion {
			case 'd', 'o', 'x':
				written = d.AppendInteger(nil, int64(number), 64)
			case 'e', 'f', 'g':
				written = d.AppendFloat(nil, number, new(Number))
			default:
				written = d.AppendText(nil, []byte(text))
			}
			if len(written) < d.width {
				t.Errorf("%q wrote %q, which is too narrow", format, written)
			}
		}
	})
}
