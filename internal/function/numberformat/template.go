// Package numberformat reads and writes numbers by the three kinds of pattern that Spark has:
// SQL's templates, Java's DecimalFormat, and Java's printf.
package numberformat

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
)

// Template is a format of to_number and to_char, such as "S999G999D00".
type Template struct {
	// parts has a byte for each part, in order: S, M for MI, $, w for the digits before the point,
	// the point itself, f for the digits after it, and < and > for PR.
	parts            string
	groups           []string // of the digits before the point
	Precision, Scale int
}

var templateOrder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[SM]?\$?w?\.?f?[SM]?>?$`) })

// CompileTemplate checks a format.
func CompileTemplate(text string) (*Template, error) {
	t := &Template{}
	fail := func(condition, reason string) (*Template, error) {
		return nil, sqlerr.New("INVALID_FORMAT."+condition, "The number format '%s' is invalid: %s.", text, reason)
	}
	var whole, fraction string
	for rest := strings.NewReplacer("G", ",", "D", ".", "MI", "M", "M", "?", "PR", ">", ">", "?").Replace(strings.ToUpper(text)); rest != ""; {
		digits := rest[:len(rest)-len(strings.TrimLeft(rest, "09,"))]
		switch {
		case digits == "":
			t.parts, rest = t.parts+rest[:1], rest[1:]
		case strings.Contains(t.parts, "."):
			t.parts, fraction, rest = t.parts+"f", digits, rest[len(digits):]
		default:
			t.parts, whole, rest = t.parts+"w", digits, rest[len(digits):]
		}
	}
	if whole != "" {
		t.groups = strings.Split(whole, ",")
	}
	t.Scale = len(fraction)
	t.Precision = len(whole) - strings.Count(whole, ",") + t.Scale
	switch dollar := strings.IndexByte(t.parts, '$'); {
	case text == "":
		return fail("EMPTY", "it is empty")
	case whole+fraction == "":
		return fail("WRONG_NUM_DIGIT", "it has no 0 or 9")
	case strings.Contains(t.parts[:max(dollar, 0)], "."):
		return fail("CUR_MUST_BEFORE_DEC", "$ must come before the point")
	case strings.Contains(t.parts[:max(dollar, 0)], "w"):
		return fail("CUR_MUST_BEFORE_DIGIT", "$ must come before the digits")
	case slices.Contains(t.groups, ""):
		return fail("CONT_THOUSANDS_SEPS", "a comma or G needs digits on both sides")
	case strings.Contains(fraction, ","):
		return fail("THOUSANDS_SEPS_MUST_BEFORE_DEC", "a comma or G follows the point")
	case strings.ContainsFunc(".SM$>", func(part rune) bool { return strings.Count(t.parts, string(part)) > 1 }):
		return fail("WRONG_NUM_TOKEN", "it may have the point, S, MI, $ and PR only once each")
	case !templateOrder().MatchString(t.parts):
		return fail("UNEXPECTED_TOKEN", "its parts must be [MI|S] [$] digits [. digits] [PR|MI|S]")
	}
	if strings.HasSuffix(t.parts, ">") {
		t.parts = "<" + t.parts
	}
	return t, nil
}

// Parse returns the unscaled value of a text, and false if that does not fit the template.
func (t *Template) Parse(text []byte) (decimal.Int128, bool) {
	var room [types.MaxPrecision + 2]byte
	number, negative, bracketed, pointed, ok := room[:0], false, false, false, true
	skip := func(c byte) bool {
		var found bool
		text, found = bytes.CutPrefix(text, []byte{c})
		return found
	}
	for _, part := range []byte(t.parts) {
		switch part {
		case 'S':
			negative = negative != (!skip('+') && skip('-'))
		case 'M':
			negative = negative != skip('-')
		case '$':
			ok = skip('$')
		case '<':
			bracketed = skip('<')
		case '>':
			ok, negative = !bracketed || skip('>'), negative != bracketed
		case '.':
			number, pointed = append(number, '.'), skip('.')
		case 'w':
			number, text, ok = readGroups(number, text, t.groups)
		case 'f':
			if pointed {
				number, text, ok = readGroups(number, text, []string{strings.Repeat("9", t.Scale)})
			}
		}
		if !ok {
			return decimal.Int128{}, false
		}
	}
	value, err := decimal.Parse(number, t.Scale)
	if negative {
		value = value.Neg()
	}
	return value, err == nil && len(text) == 0
}

// readGroups takes digits, commas and spaces. A group of the template that starts with 0 wants all its digits.
func readGroups(number, text []byte, groups []string) (_, rest []byte, ok bool) {
	rest = bytes.TrimLeft(text, "0123456789, \t\r\n")
	text = text[:len(text)-len(rest)]
	absent := len(groups) - 1 - bytes.Count(text, []byte(","))
	for i, group := range groups {
		start := len(number)
		if i >= absent {
			var digits []byte
			digits, text, _ = bytes.Cut(text, []byte(","))
			for _, c := range digits {
				if c > ' ' {
					number = append(number, c)
				}
			}
		}
		if count := len(number) - start; count > len(group) || count < len(group) && group[0] == '0' {
			return number, rest, false
		}
	}
	return number, rest, absent >= 0
}

// Append writes a decimal to an empty buffer, with # for each digit if it has too many.
func (t *Template) Append(dst []byte, value decimal.Int128, scale int) []byte {
	var room [types.MaxPrecision + 2]byte
	whole, fraction, _ := bytes.Cut(decimal.Append(room[:0], value.Abs(), scale), []byte("."))
	whole, fraction = bytes.TrimLeft(whole, "0"), bytes.TrimRight(fraction, "0")
	if len(whole) > t.Precision-t.Scale || len(fraction) > t.Scale {
		whole, fraction = bytes.Repeat([]byte("#"), t.Precision-t.Scale), bytes.Repeat([]byte("#"), t.Scale)
	}
	negative := value.Hi < 0
	for _, part := range []byte(t.parts) {
		switch {
		case part == 'w':
			dst = t.appendWhole(dst, whole)
		case part == 'f':
			dst = appendRepeated(append(dst, fraction...), '0', t.Scale-len(fraction))
		case part == '.':
			if last := len(dst) - 1; last >= 0 && dst[last] == ' ' {
				dst[last] = '0'
			}
			dst = append(dst, part)
		case part == '$', part == '<' && negative:
			dst = append(dst, part)
		case part == '>' && negative:
			dst = appendSign(dst, part)
		case part == '>':
			dst = append(blankLonePoint(dst), "  "...)
		case part == 'M' && !negative:
			dst = append(dst, ' ')
		case part == 'S' && !negative:
			dst = appendSign(dst, '+')
		case part != '<':
			dst = appendSign(dst, '-')
		}
	}
	if dst = blankLonePoint(dst); len(dst) == 0 || string(dst) == "+" || string(dst) == "-" {
		return append(dst[:0], '0')
	}
	return dst
}

func (t *Template) appendWhole(dst, digits []byte) []byte {
	next := len(digits) - (t.Precision - t.Scale)
	for i, group := range t.groups {
		if i > 0 && dst[len(dst)-1]-'0' <= 9 {
			dst = append(dst, ',')
		} else if i > 0 {
			dst = appendSpace(dst)
		}
		for range group {
			switch next++; {
			case next > 0:
				dst = append(dst, digits[next-1])
			case group[0] == '0':
				dst = append(dst, '0')
			default:
				dst = appendSpace(dst)
			}
		}
	}
	return dst
}

// appendSpace keeps a sign next to the digits that will follow.
func appendSpace(dst []byte) []byte {
	if last := len(dst) - 1; last >= 0 && strings.IndexByte("+-<", dst[last]) >= 0 {
		return append(dst[:last], ' ', dst[last])
	}
	return append(dst, ' ')
}

// appendSign puts a sign before any spaces at the end.
func appendSign(dst []byte, sign byte) []byte {
	dst = blankLonePoint(dst)
	return slices.Insert(dst, len(bytes.TrimRight(dst, " ")), sign)
}

func blankLonePoint(dst []byte) []byte {
	if at := bytes.IndexByte(dst, '.'); at >= 0 && (at == len(dst)-1 || dst[at+1] == ' ') {
		dst[at] = ' '
	}
	return dst
}

func appendRepeated(dst []byte, c byte, count int) []byte {
	for range count {
		dst = append(dst, c)
	}
	return dst
}
