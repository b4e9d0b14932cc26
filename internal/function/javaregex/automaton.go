package javaregex

import (
	"bytes"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// mostTransitions bounds an automaton's table. A pattern that needs more is left to the backtracking engine.
const mostTransitions = 1 << 17

// A transition is where the next state's row begins in the table, or else one of these.
const (
	notComputed = -iota
	matched
	unmatched
	overflowed
)

// automaton tells whether a pattern matches, at one lookup a character. It is a DFA, whose states are made as texts need them.
type automaton struct {
	program        *syntax.Prog
	prefix         []byte // of every match
	anchored       bool   // to the start of the text
	seesWords      bool
	bounds         []rune // where each class of characters beyond ASCII begins; the pattern treats a class's members alike
	table          []int32
	width          int // of a row: ASCII, the classes, and the end of the text
	states         []state
	rows           map[string]int32 // by a state's key
	initial, fresh int32            // the states at the start, and wherever nothing has begun to match
}

// state is the instructions that wait for the next character, and a character like the one before.
type state struct {
	waiting  []uint32
	previous rune
}

// newAutomaton returns nil for a pattern that is too large.
func newAutomaton(tree *syntax.Regexp) *automaton {
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil
	}
	a := &automaton{
		program: program, anchored: program.StartCond()&syntax.EmptyBeginText != 0,
		bounds: []rune{utf8.RuneSelf}, rows: map[string]int32{},
	}
	prefix, _ := program.Prefix()
	a.prefix = []byte(prefix)
	for _, inst := range program.Inst {
		a.seesWords = a.seesWords || inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&(syntax.EmptyWordBoundary|syntax.EmptyNoWordBoundary) != 0
		a.addBounds(inst.Rune)
	}
	slices.Sort(a.bounds)
	a.bounds = slices.DeleteFunc(slices.Compact(a.bounds), func(r rune) bool { return r < utf8.RuneSelf })
	a.width = utf8.RuneSelf + len(a.bounds) + 1
	a.table, a.states = make([]int32, a.width), []state{{}} // No state has row 0.
	a.initial, a.fresh = a.rowOf(state{previous: -1}), a.rowOf(state{previous: ' '})
	if a.fresh == overflowed {
		return nil
	}
	return a
}

// addBounds takes the ranges of an instruction, or its one character, which may stand for both cases.
func (a *automaton) addBounds(runes []rune) {
	if len(runes) == 1 {
		runes = []rune{runes[0], runes[0], unicode.SimpleFold(runes[0]), unicode.SimpleFold(runes[0])}
	}
	for pair := range slices.Chunk(runes, 2) {
		a.bounds = append(a.bounds, pair[0], pair[1]+1)
	}
}

func (a *automaton) rowOf(s state) int32 {
	key := binary.AppendVarint(nil, int64(s.previous))
	for _, pc := range s.waiting {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	row, known := a.rows[string(key)]
	if !known {
		if len(a.table)+a.width > mostTransitions {
			return overflowed
		}
		row = int32(len(a.table))
		a.table, a.states, a.rows[string(key)] = append(a.table, make([]int32, a.width)...), append(a.states, s), row
	}
	return row
}

// follow works out the transition from a state on a character, or on the end of the text for -1.
func (a *automaton) follow(row int32, r rune) int32 {
	from, next := a.states[int(row)/a.width], state{previous: ' '}
	context, seen := syntax.EmptyOpContext(from.previous, r), make([]bool, len(a.program.Inst))
	for pending := append([]uint32{uint32(a.program.Start)}, from.waiting...); len(pending) > 0; {
		pc := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &a.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				pending = append(pending, inst.Out)
			}
		default:
			if inst.MatchRune(r) {
				next.waiting = append(next.waiting, inst.Out)
			}
		}
	}
	if r < 0 || a.anchored && len(next.waiting) == 0 {
		return unmatched
	}
	if a.seesWords && syntax.IsWordChar(r) {
		next.previous = 'a'
	}
	slices.Sort(next.waiting)
	next.waiting = slices.Compact(next.waiting)
	return a.rowOf(next)
}

// run returns matched, unmatched or overflowed.
func (a *automaton) run(text []byte) int32 {
	row, skipsAt := a.initial, int32(notComputed)
	if len(a.prefix) > 0 {
		row, skipsAt = a.fresh, a.fresh
	}
	for at := 0; row > 0; {
		if row == skipsAt {
			skipped := bytes.Index(text[at:], a.prefix)
			if at += skipped; skipped < 0 {
				return unmatched
			}
		}
		for table := a.table; at < len(text) && text[at] < utf8.RuneSelf; {
			next := table[row+int32(text[at])]
			if next <= 0 || next == skipsAt {
				break
			}
			row, at = next, at+1
		}
		r, size := utf8.DecodeRune(text[at:])
		column := int(r)
		if size == 0 {
			r, column = -1, a.width-1
		} else if r >= utf8.RuneSelf {
			class, _ := slices.BinarySearch(a.bounds, r+1)
			column = utf8.RuneSelf + class - 1
		}
		slot := int(row) + column
		if a.table[slot] == notComputed {
			next := a.follow(row, r) // It may move the table.
			a.table[slot] = next
		}
		row, at = a.table[slot], at+size
	}
	return row
}
