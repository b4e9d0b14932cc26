package javaregex

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// classRun is a pattern of one class, such as [,;], or a run of it, such as \s+. Those need no engine.
type classRun struct {
	class   set
	ascii   [utf8.RuneSelf]bool
	repeats bool
}

// newClassRun returns nil for any other translated pattern.
func newClassRun(translated string) *classRun {
	tree, err := parsePlain(translated)
	if err != nil {
		return nil
	}
	run := &classRun{repeats: tree.Op == syntax.OpPlus && tree.Flags&syntax.NonGreedy == 0}
	if run.repeats {
		tree = tree.Sub[0]
	}
	switch {
	case tree.Op == syntax.OpLiteral && len(tree.Rune) == 1 && tree.Flags&syntax.FoldCase == 0:
		run.class = set{{tree.Rune[0], tree.Rune[0]}}
	case tree.Op == syntax.OpCharClass:
		for ends := range slices.Chunk(tree.Rune, 2) {
			run.class = append(run.class, span{ends[0], ends[1]})
		}
	default:
		return nil
	}
	for r := range rune(utf8.RuneSelf) {
		run.ascii[r] = run.class.has(r)
	}
	return run
}

// skip returns where the first character from some place on begins that is, or is not, in the class; and its size.
func (c *classRun) skip(text []byte, at int, until bool) (_, size int) {
	for ; at < len(text); at += size {
		if size = 1; text[at] < utf8.RuneSelf {
			if c.ascii[text[at]] == until {
				return at, size
			}
			continue
		}
		var r rune
		if r, size = utf8.DecodeRune(text[at:]); c.class.has(r) == until {
			return at, size
		}
	}
	return at, 0
}

func (c *classRun) each(text []byte, yield func(Match) bool) {
	for end := 0; ; {
		start, size := c.skip(text, end, true)
		if end = start + size; c.repeats {
			end, _ = c.skip(text, end, false)
		}
		if size == 0 || !yield(Match{Start: start, End: end, text: text}) {
			return
		}
	}
}
