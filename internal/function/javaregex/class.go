package javaregex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gosql/gosql/internal/sqlerr"
)

// set is ranges of characters, in order and apart.
type set []span

type span struct{ first, last rune }

// spans makes a set from each range's first and last character in turn.
func spans(ends string) (s set) {
	for pair := range slices.Chunk([]rune(ends), 2) {
		s = append(s, span{pair[0], pair[1]})
	}
	return s.union(nil)
}

func tableSet(tables ...*unicode.RangeTable) (s set) {
	add := func(first, last, stride rune) {
		for ; stride > 1 && first < last; first += stride {
			s = append(s, span{first, first})
		}
		s = append(s, span{first, last})
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return s.union(nil)
}

func (s set) has(r rune) bool {
	i, _ := slices.BinarySearchFunc(s, r, func(s span, r rune) int { return cmp.Compare(s.last, r) })
	return i < len(s) && s[i].first <= r
}

func (s set) union(other set) (merged set) {
	all := slices.Concat(s, other)
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	for _, next := range all {
		if last := len(merged) - 1; last >= 0 && next.first <= merged[last].last+1 {
			merged[last].last = max(merged[last].last, next.last)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

func (s set) complement() (gaps set) {
	from := rune(0)
	for _, taken := range append(slices.Clip(s), span{unicode.MaxRune + 1, unicode.MaxRune + 1}) {
		if from < taken.first {
			gaps = append(gaps, span{from, taken.first - 1})
		}
		from = taken.last + 1
	}
	return gaps
}

// String writes the set in the engine's syntax.
func (s set) String() string {
	if len(s) == 0 {
		return "(?!)"
	}
	out := []byte{'['}
	if s[0].first == 0 && s[len(s)-1].last == unicode.MaxRune && len(s) > 1 {
		out, s = append(out, '^'), s.complement()
	}
	write := func(r rune) {
		if r > 0xFFFF {
			out = utf8.AppendRune(out, r)
		} else {
			out = fmt.Appendf(out, `\u%04X`, r)
		}
	}
	for _, r := range s {
		if write(r.first); r.last > r.first {
			out = append(out, '-')
			write(r.last)
		}
	}
	return string(out) + "]"
}

// folded adds the other cases of a set's letters, if case is ignored: only ASCII's, unless a flag asks for more.
func (t *translator) folded(s set) set {
	if t.flags&ignoreCase == 0 {
		return s
	}
	const lastCased = 0x1E943
	limit := rune('z')
	if t.flags&(unicodeCase|unicodeClasses) != 0 {
		limit = lastCased
	}
	var others set
	for _, r := range s {
		for letter := r.first; letter <= min(r.last, limit); letter++ {
			for other := unicode.SimpleFold(letter); other != letter; other = unicode.SimpleFold(other) {
				if other <= limit {
					others = append(others, span{other, other})
				}
			}
		}
	}
	return s.union(others)
}

// class reads what follows an opening bracket.
func (t *translator) class() set {
	t.enter()
	negated := t.accept("^")
	var members, excluded set
	for first := true; t.err == nil && (first || !t.at("]")); first = false {
		switch {
		case t.at("["):
			t.next()
			members = members.union(t.class())
		case !first && t.at("&") && t.accept("&&"):
			excluded, members = excluded.union(members.complement()), nil
		default:
			members = members.union(t.classMember())
		}
	}
	t.accept("]")
	t.depth--
	if members == nil { // Nothing follows &&.
		members = members.complement()
	}
	outside := excluded.union(members.complement())
	if negated {
		return outside
	}
	return outside.complement()
}

func (t *translator) classMember() set {
	first := t.next()
	if first == '\\' && !t.quoting {
		letter := t.next()
		if class, ok := t.predefined(letter); ok {
			return class
		}
		first = t.escapedCharacter(letter)
	}
	last := first
	if t.at("-") && len(t.rest) > 1 && t.rest[1] != ']' && t.rest[1] != '[' {
		t.next()
		if last = t.next(); last == '\\' {
			last = t.escapedCharacter(t.next())
		}
		if last < first {
			t.fail("a range runs backward")
			return nil
		}
	}
	return t.folded(set{{first, last}})
}

var posixClasses = map[string]set{
	"Lower": spans("az"), "Upper": spans("AZ"), "ASCII": spans("\x00\x7f"), "Alpha": spans("azAZ"), "Digit": spans("09"),
	"Alnum": spans("azAZ09"), "Punct": spans("!/:@[`{~"), "Graph": spans("!~"), "Print": spans(" ~"), "Blank": spans("  \t\t"),
	"Cntrl": spans("\x00\x1f\x7f\x7f"), "XDigit": spans("09afAF"), "Space": spans("  \t\r"),
}

// predefined returns the class that a letter after a backslash stands for.
func (t *translator) predefined(letter rune) (class set, ok bool) {
	switch letter {
	case 'd', 'D':
		class = t.property("Digit")
	case 's', 'S':
		class = t.property("Space")
	case 'w', 'W':
		if class = t.property("Alnum").union(spans("__")); t.flags&unicodeClasses != 0 {
			class = class.union(tableSet(unicode.M, unicode.Pc, unicode.Join_Control))
		}
	case 'h', 'H':
		class = tableSet(unicode.Zs).union(spans("\t\t\u180e\u180e"))
	case 'v', 'V':
		class = spans("\n\r\u0085\u0085\u2028\u2029")
	case 'p', 'P':
		if t.accept("{") {
			class = t.property(t.until('}'))
		} else {
			class = t.property(string(t.next()))
		}
	default:
		return nil, false
	}
	if letter < 'a' {
		class = class.complement()
	}
	return class, true
}

func unicodeProperty(name string) set {
	alphabetic := []*unicode.RangeTable{unicode.L, unicode.Nl, unicode.Other_Alphabetic}
	switch strings.ToLower(strings.ReplaceAll(name, "_", "")) {
	case "alpha", "alphabetic":
		return tableSet(alphabetic...)
	case "alnum":
		return tableSet(append(alphabetic, unicode.Nd)...)
	case "letter":
		return tableSet(unicode.L)
	case "letterordigit":
		return tableSet(unicode.L, unicode.Nd)
	case "digit":
		return tableSet(unicode.Nd)
	case "lower", "lowercase":
		return tableSet(unicode.Ll, unicode.Other_Lowercase)
	case "upper", "uppercase":
		return tableSet(unicode.Lu, unicode.Other_Uppercase)
	case "space", "whitespace":
		return tableSet(unicode.White_Space)
	case "punct", "punctuation":
		return tableSet(unicode.P)
	case "cntrl", "control":
		return tableSet(unicode.Cc)
	}
	for script, table := range unicode.Scripts {
		if strings.EqualFold(script, name) {
			return tableSet(table)
		}
	}
	return nil
}

func (t *translator) property(name string) set {
	bare := name
	for _, prefix := range []string{"Is", "java", "script=", "sc=", "general_category=", "gc="} {
		bare = strings.TrimPrefix(bare, prefix)
	}
	class := posixClasses[name]
	if table := unicode.Categories[bare]; table != nil {
		class = tableSet(table)
	} else if name != "ASCII" && name != "javaWhitespace" && (bare != name || class != nil && t.flags&unicodeClasses != 0) {
		class = unicodeProperty(bare)
	}
	if class == nil {
		t.stop(sqlerr.Unsupported(`\p{%s} in a regular expression`, name))
	}
	return t.folded(class)
}
