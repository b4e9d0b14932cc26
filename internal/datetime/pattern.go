package datetime

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
)

// Pattern is one of Spark's datetime patterns, such as "yyyy-MM-dd HH:mm:ss". It is immutable.
type Pattern struct {
	items   []item
	hasEra  bool
	stencil *stencil // may be nil
}

// item is a run of one letter, literal text, or a bracket of an optional section.
type item struct {
	letter byte // 0 for text
	count  int
	text   string
	// reserved counts the digits that a number leaves to the fixed-width numbers right after it.
	reserved int
}

// Use says what a pattern is for. Some letters can only be written.
type Use bool

// The uses of a pattern.
const (
	Formatting Use = false
	Parsing    Use = true
)

// longestRuns holds how often each letter may repeat.
var longestRuns = map[byte]int{
	'G': 4, 'y': 6, 'D': 3, 'M': 4, 'L': 4, 'd': 2, 'Q': 4, 'q': 4, 'E': 4, 'F': 1, 'a': 1, 'h': 2, 'K': 2, 'k': 2, 'H': 2,
	'm': 2, 's': 2, 'S': 9, 'V': 2, 'z': 4, 'O': 4, 'X': 5, 'x': 5, 'Z': 5,
}

func isLetter(b byte) bool { return b|0x20-'a' < 26 }

// CompilePattern checks a pattern.
func CompilePattern(text string, use Use) (*Pattern, error) {
	items, ok := splitPattern(text)
	if !ok {
		return nil, errPattern("INVALID_DATETIME_PATTERN.WITH_SUGGESTION", text, "a quote or a bracket has no partner")
	}
	p := &Pattern{items: items, stencil: newStencil(items)}
	variable := -1 // the number that those after it are adjacent to
	for i, it := range items {
		if err := it.check(text, use, items); err != nil {
			return nil, err
		}
		p.hasEra = p.hasEra || it.letter == 'G'
		switch fewest, most := it.digits(); {
		case fewest == 0:
			variable = -1
		case fewest < most:
			variable = i
		case variable >= 0:
			items[variable].reserved += most
		}
	}
	return p, nil
}

func splitPattern(text string) (items []item, ok bool) {
	depth := 0
	for text != "" {
		it, size := item{letter: text[0]}, 1
		switch first := text[0]; {
		case isLetter(first) || strings.IndexByte("{}#", first) >= 0:
			size = len(text) - len(strings.TrimLeft(text, text[:1]))
			it.count = size
		case first == '[':
			depth++
		case first == ']':
			if depth--; depth < 0 {
				return nil, false
			}
		case first == '\'':
			for size == 1 || strings.HasPrefix(text[size:], "'") {
				start := size + min(size-1, 1)
				end := strings.IndexByte(text[start:], '\'')
				if end < 0 {
					return nil, false
				}
				size = start + end + 1
			}
			it = item{text: cmp.Or(strings.ReplaceAll(text[1:size-1], "''", "'"), "'")}
		default:
			it = item{text: text[:1]}
		}
		items, text = append(items, it), text[size:]
	}
	return items, true
}

func (it item) check(pattern string, use Use, all []item) error {
	letter := string(it.letter)
	isOneOf := func(letters string) bool { return strings.Contains(letters, letter) }
	condition, reason := "INVALID_DATETIME_PATTERN.WITH_SUGGESTION", strings.Repeat(letter, it.count)+" has no meaning"
	switch {
	case it.count == 0:
		return nil
	case isOneOf("YWwuec"):
		condition, reason = "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN", letter+" counts by weeks; use y for the year, or EXTRACT"
	case isOneOf("ABnNp") || use == Parsing && isOneOf("EFQq"):
		condition, reason = "INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER", letter+" is not allowed here"
	case it.count > 4 && isOneOf("Qq"):
		condition = "INVALID_DATETIME_PATTERN.LENGTH"
	case it.count <= longestRuns[it.letter] && (letter != "V" || it.count == 2) && (letter != "O" || it.count%3 == 1):
		return nil
	}
	// Spark tells apart the patterns that its version 2 took.
	if !slices.ContainsFunc(all, func(it item) bool {
		return isLetter(it.letter) && (strings.IndexByte("GyMLdkHmsSEDFwWahKzZYuX", it.letter) < 0 || it.letter == 'X' && it.count > 3)
	}) {
		condition = "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION"
	}
	return errPattern(condition, pattern, reason)
}

func errPattern(condition, pattern, reason string) error {
	return sqlerr.New(condition, "The datetime pattern '%s' is invalid: %s.", pattern, reason)
}

// digits returns how many digits a whole number takes, and zeros for any other item.
func (it item) digits() (fewest, most int) {
	const mostDigits = 18
	switch it.letter {
	case 'M', 'L':
		if it.count > 2 {
			return 0, 0
		}
	case 'D':
		if it.count > 1 {
			return it.count, 3
		}
	case 'y', 'd', 'h', 'K', 'k', 'H', 'm', 's':
	default:
		return 0, 0
	}
	if it.count == 2 {
		return 2, 2
	}
	return it.count, mostDigits
}

// NeedsZone reports whether the pattern has a time zone or an offset.
func (p *Pattern) NeedsZone() bool {
	return slices.ContainsFunc(p.items, func(it item) bool { return strings.IndexByte("VzOXxZ", it.letter) >= 0 })
}
