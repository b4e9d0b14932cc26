package javaregex

import (
	"bytes"
	"math"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// chain is a pattern that repeats nothing but single characters, as most do. It backtracks on the bytes as they lie.
type chain struct {
	links  []link
	leader *link // what every match begins with, or nil
	text   []byte
	places []int // where each group starts and ends
	effort int   // what is left of the search's allowance
}

type linkKind uint8

const (
	word     linkKind = iota // some bytes
	run                      // characters of a class
	boundary                 // of a group
	choice                   // tries the next link, and then the one at index
	jump                     // to index
	textStart
	textEnd
)

type link struct {
	kind         linkKind
	word         []byte
	index        int // of a link, or in places
	class        set
	ascii        [256]bool
	fewest, most int
	lazy         bool
}

// newChain returns nil for any other pattern.
func newChain(tree *syntax.Regexp, groups int) *chain {
	const mostLinks = 256
	c := &chain{places: make([]int, 2*groups+2)}
	if !c.add(tree) || len(c.links) > mostLinks {
		return nil
	}
	if first := slices.IndexFunc(c.links, func(l link) bool { return l.kind != boundary }); first >= 0 {
		if l := &c.links[first]; l.kind == word || l.kind == textStart || l.kind == run && l.fewest > 0 {
			c.leader = l
		}
	}
	return c
}

func (c *chain) link(l link) (index int) {
	c.links = append(c.links, l)
	return len(c.links) - 1
}

func (c *chain) add(tree *syntax.Regexp) (ok bool) {
	if class, isClass := classOf(tree); isClass {
		c.link(newRun(class, 1, 1, false))
		return true
	}
	switch tree.Op {
	case syntax.OpEmptyMatch:
	case syntax.OpBeginText:
		c.link(link{kind: textStart})
	case syntax.OpEndText:
		c.link(link{kind: textEnd})
	case syntax.OpLiteral:
		if tree.Flags&syntax.FoldCase == 0 && !slices.ContainsFunc(tree.Rune, lacksBytes) {
			c.link(link{kind: word, word: []byte(string(tree.Rune))})
			break
		}
		for _, r := range tree.Rune {
			c.link(newRun(casesOf(r, tree.Flags), 1, 1, false))
		}
	case syntax.OpCapture:
		c.link(link{kind: boundary, index: 2 * tree.Cap})
		defer c.link(link{kind: boundary, index: 2*tree.Cap + 1})
		return c.add(tree.Sub[0])
	case syntax.OpConcat:
		return !slices.ContainsFunc(tree.Sub, func(part *syntax.Regexp) bool { return !c.add(part) })
	case syntax.OpAlternate:
		return c.addChoices(tree.Sub...)
	case syntax.OpQuest, syntax.OpStar, syntax.OpPlus, syntax.OpRepeat:
		return c.addRepeat(tree)
	default:
		return false
	}
	return true
}

// lacksBytes reports whether a character has no bytes of its own. The replacement character stands for any bad byte.
func lacksBytes(r rune) bool { return r == utf8.RuneError || !utf8.ValidRune(r) }

func (c *chain) addChoices(choices ...*syntax.Regexp) bool {
	if len(choices) == 1 {
		return c.add(choices[0])
	}
	fork := c.link(link{kind: choice})
	ok := c.add(choices[0])
	exit := c.link(link{kind: jump})
	ok = ok && c.addChoices(choices[1:]...)
	c.links[fork].index, c.links[exit].index = exit+1, len(c.links)
	return ok
}

func (c *chain) addRepeat(tree *syntax.Regexp) bool {
	part, lazy := tree.Sub[0], tree.Flags&syntax.NonGreedy != 0
	counts := map[syntax.Op][2]int{syntax.OpQuest: {0, 1}, syntax.OpStar: {0, -1}, syntax.OpPlus: {1, -1}, syntax.OpRepeat: {tree.Min, tree.Max}}[tree.Op]
	class, isClass := classOf(part)
	if part.Op == syntax.OpLiteral && len(part.Rune) == 1 {
		class, isClass = casesOf(part.Rune[0], part.Flags), true
	}
	switch nothing := (&syntax.Regexp{Op: syntax.OpEmptyMatch}); {
	case isClass:
		c.link(newRun(class, counts[0], counts[1]&math.MaxInt, lazy))
		return true
	case tree.Op != syntax.OpQuest:
		return false
	case lazy:
		return c.addChoices(nothing, part)
	default:
		return c.addChoices(part, nothing)
	}
}

func classOf(tree *syntax.Regexp) (class set, ok bool) {
	switch tree.Op {
	case syntax.OpCharClass:
		for ends := range slices.Chunk(tree.Rune, 2) {
			class = append(class, span{ends[0], ends[1]})
		}
		return class, true
	case syntax.OpAnyChar:
		return class.complement(), true
	case syntax.OpAnyCharNotNL:
		return spans("\n\n").complement(), true
	}
	return nil, false
}

func casesOf(r rune, flags syntax.Flags) set {
	cases := set{{r, r}}
	for other := unicode.SimpleFold(r); flags&syntax.FoldCase != 0 && other != r; other = unicode.SimpleFold(other) {
		cases = cases.union(set{{other, other}})
	}
	return cases
}

func newRun(class set, fewest, most int, lazy bool) link {
	l := link{kind: run, class: class, fewest: fewest, most: most, lazy: lazy}
	for r := range rune(utf8.RuneSelf) {
		l.ascii[r] = class.has(r)
	}
	return l
}

// pass returns the end and the count of the characters from some place on that are in the class, at most some.
func (l *link) pass(text []byte, at, most int) (end, count int) {
	for {
		start := at
		for last := at + min(most-count, len(text)-at); at < last && l.ascii[text[at]]; {
			at++
		}
		if count += at - start; count == most || at == len(text) || text[at] < utf8.RuneSelf {
			return at, count
		}
		r, size := utf8.DecodeRune(text[at:])
		if !l.class.has(r) {
			return at, count
		}
		at, count = at+size, count+1
	}
}

// seek returns the first place from a given one on where a leader may match, or -1.
func (l *link) seek(text []byte, at int) int {
	switch l.kind {
	case textStart:
		return -min(at, 1)
	case word:
		if skipped := bytes.Index(text[at:], l.word); skipped >= 0 {
			return at + skipped
		}
		return -1
	}
	for size := 0; at < len(text); at += size {
		if size = 1; l.ascii[text[at]] {
			return at
		} else if text[at] >= utf8.RuneSelf {
			var r rune
			if r, size = utf8.DecodeRune(text[at:]); l.class.has(r) {
				return at
			}
		}
	}
	return -1
}

// each gives yield the matches in a text. If they take more than linear effort, it gives up after some number of them.
func (c *chain) each(text []byte, yield func(Match) bool) (given int, finished bool) {
	const effortPerByte = 64
	c.text, c.effort = text, effortPerByte*(len(text)+len(c.links)+1)
	for at := 0; at <= len(text); {
		if c.leader != nil {
			if at = c.leader.seek(text, at); at < 0 {
				break
			}
		}
		clear(c.places)
		end := c.match(0, at)
		if c.effort < 0 {
			return given, false
		}
		if end >= 0 {
			if given++; !yield(Match{Start: at, End: end, text: text, places: &c.places}) {
				break
			}
		}
		if end > at {
			at = end
		} else {
			_, size := utf8.DecodeRune(text[at:])
			at += max(size, 1)
		}
	}
	return given, true
}

// match returns where the links from one on end if they match at a place, or else -1.
func (c *chain) match(next, at int) int {
	text := c.text
	for c.effort--; next < len(c.links) && c.effort >= 0; {
		l := &c.links[next]
		switch next++; l.kind {
		case word:
			if len(text)-at < len(l.word) || text[at] != l.word[0] || len(l.word) > 1 && string(text[at:at+len(l.word)]) != string(l.word) {
				return -1
			}
			at += len(l.word)
		case run:
			return c.matchRun(l, next, at)
		case boundary:
			before := c.places[l.index]
			c.places[l.index] = at
			end := c.match(next, at)
			if end < 0 {
				c.places[l.index] = before
			}
			return end
		case choice:
			if end := c.match(next, at); end >= 0 {
				return end
			}
			next = l.index
		case jump:
			next = l.index
		case textStart, textEnd:
			if l.kind == textStart && at > 0 || l.kind == textEnd && at < len(text) {
				return -1
			}
		}
	}
	if c.effort < 0 {
		return -1
	}
	return at
}

func (c *chain) matchRun(l *link, next, start int) int {
	most := l.most
	if l.lazy {
		most = l.fewest
	}
	at, count := l.pass(c.text, start, most)
	for c.effort -= count; count >= l.fewest && c.effort >= 0; {
		if next == len(c.links) {
			return at
		} else if end := c.match(next, at); end >= 0 {
			return end
		}
		if !l.lazy {
			_, size := utf8.DecodeLastRune(c.text[start:at])
			at, count = at-size, count-1
		} else if end, more := l.pass(c.text, at, min(l.most-count, 1)); more > 0 {
			at, count = end, count+1
		} else {
			break
		}
	}
	return -1
}
