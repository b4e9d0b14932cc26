package numberformat

import (
	"cmp"
	"math"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
)

// Pattern is one of Java's DecimalFormat, such as "#,##0.00;(#)".
type Pattern struct {
	positive, negative       affixes
	whole, group             int // the fewest digits before the point, and those between commas
	fewestPlaces, mostPlaces int
	shift                    int // 2 for a percentage
	alwaysPoint              bool
}

type affixes struct{ prefix, suffix string }

// Grouped returns the pattern with commas between thousands and a number of places, of which Java writes at most 340.
func Grouped(places int) Pattern {
	places = min(places, 340)
	return Pattern{negative: affixes{prefix: "-"}, whole: 1, group: 3, fewestPlaces: places, mostPlaces: places}
}

// CompilePattern checks a pattern.
func CompilePattern(text string) (p Pattern, err error) {
	malformed := sqlerr.New("INVALID_FORMAT.MALFORMED_PATTERN", "The number pattern '%s' is malformed.", text)
	number, rest := p.readSide(cmp.Or(text, "#,##0"), &p.positive)
	if strings.HasPrefix(p.positive.suffix, "E") {
		return p, sqlerr.Unsupported("an exponent in the number pattern '%s'", text)
	}
	if p.negative = (affixes{"-" + p.positive.prefix, p.positive.suffix}); len(rest) > 1 && rest[0] == ';' {
		_, rest = new(Pattern).readSide(rest[1:], &p.negative)
	}
	whole, fraction, pointed := strings.Cut(number, ".")
	if comma := strings.LastIndexByte(whole, ','); comma >= 0 {
		p.group = len(whole) - 1 - comma
	}
	digits := strings.ReplaceAll(whole, ",", "")
	if strings.TrimPrefix(rest, ";") != "" || strings.HasSuffix(whole, ",") ||
		strings.Contains(digits, "0#") || strings.Contains(fraction, "#0") || strings.ContainsAny(fraction, ".,") {
		return p, malformed
	}
	p.whole, p.fewestPlaces, p.mostPlaces = strings.Count(digits, "0"), strings.Count(fraction, "0"), len(fraction)
	if pointed && !strings.Contains(number, "0") { // Java reads the # nearest the point as 0.
		p.whole, p.fewestPlaces = min(len(digits), 1), min(1-min(len(digits), 1), len(fraction))
	}
	p.alwaysPoint = pointed && (fraction == "" || digits == "")
	return p, nil
}

func (p *Pattern) readSide(text string, around *affixes) (number, rest string) {
	around.prefix, text = p.readAffix(text)
	rest = strings.TrimLeft(text, "#0,.")
	number = text[:len(text)-len(rest)]
	around.suffix, rest = p.readAffix(rest)
	return number, rest
}

func (p *Pattern) readAffix(text string) (affix, rest string) {
	var read strings.Builder
	quoted, afterQuote := false, false
	for i, r := range text {
		switch {
		case r == '\'':
			if quoted = !quoted; afterQuote {
				read.WriteRune(r) // Two stand for one.
			}
			afterQuote = !afterQuote
			continue
		case quoted:
		case strings.ContainsRune("#0,.;", r):
			return read.String(), text[i:]
		case r == '%':
			p.shift = 2
		case r == '‰':
			p.shift = 3
		case r == '¤':
			r = '$'
		}
		read.WriteRune(r)
		afterQuote = false
	}
	return read.String(), ""
}

func (p *Pattern) affixes(negative bool) affixes {
	if negative {
		return p.negative
	}
	return p.positive
}

// AppendFloat writes a double. It uses n as room to work in.
func (p *Pattern) AppendFloat(dst []byte, f float64, n *Number) []byte {
	switch f *= math.Pow10(p.shift); {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 0):
		return append(dst, p.affixes(f < 0).prefix+"∞"+p.affixes(f < 0).suffix...)
	}
	n.SetFloat(f)
	n.point -= p.shift
	return p.Append(dst, n)
}

// Append writes a number, which it changes.
func (p *Pattern) Append(dst []byte, n *Number) []byte {
	n.point += p.shift
	n.round(p.mostPlaces, true)
	around := p.affixes(n.negative)
	dst = n.appendFixed(append(dst, around.prefix...), p.whole, p.fewestPlaces, p.group)
	if p.alwaysPoint && p.fewestPlaces == 0 && len(n.digits) <= n.point {
		dst = append(dst, '.')
	}
	return append(dst, around.suffix...)
}
