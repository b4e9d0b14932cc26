// Package javaregex runs regular expressions with the meaning that Java gives them.
//
// A pattern is rewritten for a backtracking engine, with every class, flag and
// anchor spelled out. A search that takes too long fails instead of hanging.
// Most patterns have faster ways: an automaton that tells whether there is a match, and a chain that finds where.
package javaregex

import (
	"bytes"
	"encoding/binary"
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"

	"github.com/gosql/gosql/internal/sqlerr"
)

// searchLimit is how long the search for one match may take.
var searchLimit = 5 * time.Second

// Regexp is a compiled pattern. It belongs to one goroutine.
type Regexp struct {
	source  string
	engine  *regexp2.Regexp
	literal []byte // what a pattern without operators matches
	groups  int
	names   map[string]int

	plain         *syntax.Regexp // until the automaton is made from it
	automaton     *automaton     // may be nil
	chain         *chain         // likewise
	needsPlainEnd bool           // In those two, $ is only right for a text that does not end with a line's end.

	places  []int
	runes   []rune
	ascii   int   // how many of the first runes take one byte
	offsets []int // of each later rune, and of the end
}

// Literal returns the text that is all that the pattern matches, or nil.
func (r *Regexp) Literal() []byte { return r.literal }

// Compile reads a pattern.
func Compile(pattern string) (*Regexp, error) {
	t := translator{rest: []rune(pattern), names: map[string]int{}}
	translated := t.alternatives()
	if len(t.rest) > 0 {
		t.fail("a parenthesis has no partner")
	}
	r := &Regexp{source: pattern, groups: t.groups, names: t.names}
	// The replacement character also matches bytes that are not UTF-8.
	if t.err == nil && t.plain == t.atoms && len(t.literal) > 0 && !bytes.ContainsRune(t.literal, utf8.RuneError) {
		r.literal = t.literal
		return r, nil
	}
	if t.err == nil {
		if r.engine, t.err = regexp2.Compile(translated); t.err == nil {
			r.engine.MatchTimeout = searchLimit
			if r.plain, r.needsPlainEnd = parsePlain(translated); r.plain != nil {
				r.chain = newChain(r.plain, t.groups)
			}
			return r, nil
		}
	}
	if _, refused := errors.AsType[*sqlerr.Error](t.err); refused {
		return nil, t.err
	}
	return nil, sqlerr.New("INVALID_PARAMETER_VALUE.PATTERN", "The regular expression '%s' is invalid: %v.", pattern, t.err)
}

var codeUnit = regexp.MustCompile(`\\u(....)`)

// parsePlain reads a translated pattern with the standard library. It returns nil for one that looks around, refers back or is possessive.
func parsePlain(translated string) (_ *syntax.Regexp, needsPlainEnd bool) {
	spelled := func(pattern string) string { return (&translator{rest: []rune(pattern)}).alternatives() }
	plain := strings.NewReplacer(spelled("$"), `\z`, spelled(`\b`), `\b`, spelled(`\B`), `\B`).Replace(translated)
	tree, _ := syntax.Parse(codeUnit.ReplaceAllString(plain, `\x{$1}`), syntax.Perl)
	return tree, strings.Contains(translated, spelled("$"))
}

// suitsPlain reports whether the plain pattern can judge a text. The bytes are the last of each line's end.
func (r *Regexp) suitsPlain(text []byte) bool {
	return !r.needsPlainEnd || len(text) == 0 || strings.IndexByte("\n\r\x85\xa8\xa9", text[len(text)-1]) < 0
}

// Groups counts the capturing groups.
func (r *Regexp) Groups() int { return r.groups }

// Matches reports whether the pattern matches anywhere in text.
func (r *Regexp) Matches(text []byte) (found bool, err error) {
	if r.plain != nil {
		r.automaton, r.plain = newAutomaton(r.plain), nil
	}
	if r.automaton != nil && r.suitsPlain(text) {
		if verdict := r.automaton.run(text); verdict != overflowed {
			return verdict == matched, nil
		}
		r.automaton = nil
	}
	err = r.Each(text, func(Match) bool {
		found = true
		return false
	})
	return found, err
}

// Match is one place in a text. It is valid during the call that receives it.
type Match struct {
	Start, End int
	text       []byte
	places     *[]int // of its groups
}

// Group returns what a group matched, or nothing. Group 0 is the whole match.
func (m *Match) Group(i int) []byte {
	if i == 0 {
		return m.text[m.Start:m.End]
	}
	return m.text[(*m.places)[2*i]:(*m.places)[2*i+1]]
}

// matchOf turns the engine's positions into those of bytes.
func (r *Regexp) matchOf(text []byte, view regexp2.MatchView) Match {
	r.places = r.places[:0]
	for group := range r.groups + 1 {
		start, length, ok := view.GroupRange(group)
		if !ok {
			start, length = 0, 0
		}
		r.places = append(r.places, r.offsetOf(start), r.offsetOf(start+length))
	}
	return Match{r.places[0], r.places[1], text, &r.places}
}

func (r *Regexp) offsetOf(position int) int {
	if position < r.ascii {
		return position
	}
	return r.offsets[position-r.ascii]
}

// Each gives yield the matches in text, until it returns false.
func (r *Regexp) Each(text []byte, yield func(Match) bool) error {
	if r.engine == nil {
		for end := 0; ; {
			at := bytes.Index(text[end:], r.literal)
			if end += at + len(r.literal); at < 0 || !yield(Match{Start: end - len(r.literal), End: end, text: text}) {
				return nil
			}
		}
	}
	given, finished := 0, false
	if r.chain != nil && r.suitsPlain(text) {
		if given, finished = r.chain.each(text, yield); finished {
			return nil
		}
	}
	r.decode(text)
	err := r.engine.FindRunesMatches(r.runes, 0, func(view regexp2.MatchView) bool {
		given--
		return given >= 0 || yield(r.matchOf(text, view))
	})
	if err != nil {
		return sqlerr.New("REGEX_BACKTRACKING_LIMIT", "The regular expression '%s' backtracks too much on a text of %d bytes.", r.source, len(text))
	}
	return nil
}

func (r *Regexp) decode(text []byte) {
	runes, n := slices.Grow(r.runes[:0], len(text))[:len(text)], 0
	for ; n+8 <= len(text) && binary.LittleEndian.Uint64(text[n:])&0x8080808080808080 == 0; n += 8 {
		from, to := (*[8]byte)(text[n:]), (*[8]rune)(runes[n:])
		to[0], to[1], to[2], to[3] = rune(from[0]), rune(from[1]), rune(from[2]), rune(from[3])
		to[4], to[5], to[6], to[7] = rune(from[4]), rune(from[5]), rune(from[6]), rune(from[7])
	}
	for ; n < len(text) && text[n] < utf8.RuneSelf; n++ {
		runes[n] = rune(text[n])
	}
	r.ascii = n
	offsets := r.offsets[:0]
	for at, letter := range string(text[n:]) {
		runes[n], offsets = letter, append(offsets, r.ascii+at)
		n++
	}
	offsets = append(offsets, len(text))
	r.runes, r.offsets = runes[:n], offsets
}

// Expand appends a replacement, in which $1 or ${name} is a group and a backslash quotes the next character.
func (r *Regexp) Expand(dst, replacement []byte, m *Match) ([]byte, bool) {
	for len(replacement) > 0 {
		first, rest := replacement[0], replacement[1:]
		switch {
		case first != '$' && first != '\\':
			dst = append(dst, first)
		case len(rest) == 0:
			return dst, false
		case first == '\\':
			dst, rest = append(dst, rest[0]), rest[1:]
		case rest[0] == '{':
			name, after, closed := bytes.Cut(rest[1:], []byte("}"))
			group, known := r.names[string(name)]
			if !closed || !known {
				return dst, false
			}
			dst, rest = append(dst, m.Group(group)...), after
		default:
			group := int(rest[0] - '0')
			if group > min(9, r.groups) {
				return dst, false
			}
			for rest = rest[1:]; len(rest) > 0 && rest[0]-'0' <= 9 && 10*group+int(rest[0]-'0') <= r.groups; rest = rest[1:] {
				group = 10*group + int(rest[0]-'0')
			}
			dst = append(dst, m.Group(group)...)
		}
		replacement = rest
	}
	return dst, true
}
