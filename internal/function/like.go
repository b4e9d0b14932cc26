package function

import (
	"bytes"
	"unicode/utf8"

	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func patterns() []Scalar {
	return []Scalar{{
		Name: "like", Doc: "Whether a string matches a pattern, in which % is any characters and _ is one.",
		Examples: []Example{{"'naïve' LIKE 'na_v%'", "true"}, {"'50%' LIKE '50!%' ESCAPE '!'", "true"}},
		Resolve:  takesAtLeast(2, types.Boolean, types.String, types.String, types.String), Kernel: likeKernel,
	}}
}

// likePattern is the pieces between a pattern's percent signs.
type likePattern []likePiece

// likePiece is literal texts with one arbitrary character between each two.
type likePiece [][]byte

func compileLike(pattern []byte, escape rune) (likePattern, error) {
	compiled, escaped := likePattern{{nil}}, false
	for _, r := range string(pattern) {
		piece := &compiled[len(compiled)-1]
		switch {
		case escaped && r != '_' && r != '%' && r != escape:
			return nil, sqlerr.New("INVALID_FORMAT.ESC_IN_THE_MIDDLE", "In the pattern %q, the escape character precedes %q.", pattern, r)
		case !escaped && r == escape:
			escaped = true
		case !escaped && r == '%':
			compiled = append(compiled, likePiece{nil})
		case !escaped && r == '_':
			*piece = append(*piece, nil)
		default:
			literal := &(*piece)[len(*piece)-1]
			*literal, escaped = utf8.AppendRune(*literal, r), false
		}
	}
	if escaped {
		return nil, sqlerr.New("INVALID_FORMAT.ESC_AT_THE_END", "The pattern %q ends with its escape character.", pattern)
	}
	return compiled, nil
}

// cutPrefix matches the piece at the start of text, and returns what follows.
func (p likePiece) cutPrefix(text []byte) (_ []byte, ok bool) {
	for i, literal := range p {
		if i > 0 {
			_, width := utf8.DecodeRune(text)
			if text = text[width:]; width == 0 {
				return nil, false
			}
		}
		if text, ok = bytes.CutPrefix(text, literal); !ok {
			return nil, false
		}
	}
	return text, true
}

// cutFirst matches the piece as early as it can, and returns what follows.
func (p likePiece) cutFirst(text []byte) ([]byte, bool) {
	for {
		at := bytes.Index(text, p[0])
		if at < 0 {
			return nil, false
		}
		if rest, ok := p.cutPrefix(text[at:]); ok || at == len(text) {
			return rest, ok
		}
		_, width := utf8.DecodeRune(text[at:])
		text = text[at+width:]
	}
}

func (p likePiece) isSuffix(text []byte) (ok bool) {
	for i := len(p) - 1; i > 0; i-- {
		if text, ok = bytes.CutSuffix(text, p[i]); !ok || len(text) == 0 {
			return false
		}
		_, width := utf8.DecodeLastRune(text)
		text = text[:len(text)-width]
	}
	return bytes.HasSuffix(text, p[0])
}

// matches never backtracks over a percent sign: a piece's earliest match leaves the most for the rest.
func (p likePattern) matches(text []byte) bool {
	text, ok := p[0].cutPrefix(text)
	if len(p) == 1 {
		return ok && len(text) == 0
	}
	for i := 1; ok && i < len(p)-1; i++ {
		text, ok = p[i].cutFirst(text)
	}
	return ok && p[len(p)-1].isSuffix(text)
}

// kernel first rules rows out by the longest literal within the pattern. Strings from a
// file lie one after the other, so one search for it passes many of them.
func (p likePattern) kernel(out *vector.Vector, args []*vector.Vector) error {
	const lookAhead = 1024
	var needle []byte
	for _, piece := range p[1:max(len(p)-1, 1)] {
		for _, literal := range piece {
			if len(literal) > len(needle) {
				needle = literal
			}
		}
	}
	// No needle lies wholly within these bytes of this buffer.
	var searched struct{ buffer, start, end int }
	results, views, buffers := out.Values[bool](), args[0].Values[vector.View](), args[0].Buffers
	for row := range results {
		view := &views[row]
		if len(needle) > 1 && view.Len() > vector.MaxInline {
			buffer, start := int(uint32(view.Tail)), int(view.Tail>>32)
			end := start + view.Len()
			if buffer != searched.buffer || start < searched.start || end > searched.end {
				searched.buffer, searched.start, searched.end = buffer, start, min(end+lookAhead*vector.Bit(buffer == searched.buffer && uint(start-searched.start) < 2*lookAhead), len(buffers[buffer]))
				if at := simd.Index(buffers[buffer][start:searched.end], needle); at >= 0 {
					searched.end = start + at + len(needle) - 1
				}
			}
			if end <= searched.end {
				results[row] = false
				continue
			}
		}
		results[row] = p.matches(view.Bytes(buffers))
	}
	return nil
}

func likeKernel(s Site) (Kernel, error) {
	escape := '\\'
	if len(s.Args) > 2 {
		text, err := s.constantText(2)
		if err != nil || utf8.RuneCountInString(text) != 1 {
			return nil, sqlerr.New("INVALID_ESCAPE_CHAR", "The escape of LIKE must be one constant character.")
		}
		escape, _ = utf8.DecodeRuneInString(text)
	}
	if constant := s.Constant(1); constant != nil {
		// A faulty pattern is an error only for a row that meets it.
		if pattern, err := compileLike(constant.Bytes(0), escape); err == nil {
			return pattern.kernel, nil
		}
	}
	patterns := memo[likePattern]{compile: func(source string) (likePattern, error) { return compileLike([]byte(source), escape) }}
	return eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
		pattern, err := patterns.get(args[1].Bytes(row))
		if err != nil {
			return err
		}
		out.Values[bool]()[row] = pattern.matches(args[0].Bytes(row))
		return nil
	}), nil
}
