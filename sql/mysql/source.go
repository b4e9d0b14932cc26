package mysql

import (
	"bytes"
	"strconv"
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/sql"
	"github.com/gosql/gosql/sql/internal/literal"
)

// source is a statement's text and tokens. They tell what Vitess's tree does not:
// where a name stands, and whether a clause was lost. Edits keep every offset.
type source struct {
	text   []byte
	tokens []token // without comments
	// places holds where each name stands, or no place if it is written more than once.
	places       map[string]sqlerr.Span
	markers      map[string]int // the position of each ?, by Vitess's name for it
	slashComment sqlerr.Span    // the first "//"
}

type token struct {
	sqlerr.Span
	kind  int
	value string
	word  string // in lower case, if the token is a bare keyword or name
}

func scan(parser *sqlparser.Parser, text string) *source {
	s := &source{text: []byte(text), places: map[string]sqlerr.Span{}, markers: map[string]int{}}
	for tokenizer := parser.NewStringTokenizer(text); ; {
		start := tokenizer.Pos
		kind, value := tokenizer.Scan()
		if kind == 0 {
			return s
		}
		end := min(tokenizer.Pos, len(text))
		written := strings.TrimLeft(text[start:end], " \t\r\n\v\f")
		t := token{Start: end - len(written), End: end, kind: kind, value: value}
		if kind == sqlparser.COMMENT {
			if strings.HasPrefix(written, "//") && s.slashComment.End == 0 {
				s.slashComment = sqlerr.Span{Start: t.Start, End: t.Start + 2}
			}
			continue
		}
		if written == value {
			t.word = strings.ToLower(value)
		} else if kind == sqlparser.VALUE_ARG { // It was written as ?.
			s.markers[value] = len(s.markers)
		}
		s.tokens = append(s.tokens, t)
		if kind == sqlparser.LEX_ERROR {
			return s
		}
		if _, repeated := s.places[value]; repeated {
			s.places[value] = sqlerr.Span{}
		} else if kind != sqlparser.STRING {
			s.places[value] = t.Span
		}
	}
}

func (s *source) kind(i int) int {
	if i >= len(s.tokens) {
		return 0
	}
	return s.tokens[i].kind
}

// at reports whether the given words stand from token i on.
func (s *source) at(i int, words ...string) bool {
	for j, word := range words {
		if i+j >= len(s.tokens) || s.tokens[i+j].word != word {
			return false
		}
	}
	return true
}

// blank hides some tokens from Vitess.
func (s *source) blank(first, last int) {
	for _, t := range s.tokens[first : last+1] {
		copy(s.text[t.Start:t.End], bytes.Repeat([]byte{' '}, t.End-t.Start))
	}
}

// isSetting reports whether the statement is Spark's SET or RESET, which MySQL's variables never look like.
func (s *source) isSetting() bool {
	if !s.at(0, "set") && !s.at(0, "reset") {
		return false
	}
	if s.kind(1) == 0 || s.kind(1) == ';' || s.at(0, "set", "time", "zone") {
		return true
	}
	key := s.tokens[1]
	return key.kind == sqlparser.ID && strings.Contains(key.value, ".") ||
		key.word != "" && key.End < len(s.text) && (s.text[key.End] == '.' || s.text[key.End] == ':' && s.kind(2) == sqlparser.VALUE_ARG)
}

// temporaryView returns the index of TEMPORARY in CREATE [OR REPLACE] TEMPORARY VIEW, or else 0.
func (s *source) temporaryView() int {
	i := 1
	if s.at(i, "or", "replace") {
		i += 2
	}
	if s.at(0, "create") && (s.at(i, "temporary", "view") || s.at(i, "temp", "view")) {
		return i
	}
	return 0
}

// namesFormat reports whether USING comes before any AS.
func (s *source) namesFormat() bool {
	for _, t := range s.tokens {
		if t.kind == sqlparser.USING || t.kind == sqlparser.AS {
			return t.kind == sqlparser.USING
		}
	}
	return false
}

// prepare rewrites what Vitess would refuse or misread.
func (s *source) prepare(options sql.Options) error {
	if s.slashComment.End > 0 { // Vitess would drop the rest of the line, which MySQL does not.
		return sqlerr.Place(sqlerr.New("PARSE_SYNTAX_ERROR", "Syntax error at or near '//'."), s.slashComment)
	}
	for i, t := range s.tokens {
		switch written := s.text[t.Start:t.End]; {
		case t.kind == sqlparser.STRING && options.DoubleQuotedIdentifiers && written[len(written)-1] == '"':
			if written[0] != '"' || bytes.ContainsAny(written[1:len(written)-1], "\"`\\") {
				return sqlerr.Place(errUnsupported("a quote or a backslash within a double-quoted name"), t.Span)
			}
			written[0], written[len(written)-1] = '`', '`'
		case t.kind == sqlparser.INTERVAL && s.kind(i+1) == sqlparser.STRING &&
			s.kind(i+3) == '(' && s.kind(i+4) == sqlparser.INTEGRAL && s.kind(i+5) == ')':
			// The standard's INTERVAL '90' DAY (3).
			if precision, err := strconv.Atoi(s.tokens[i+4].value); err == nil {
				if err := literal.CheckLeadingPrecision(s.tokens[i+1].value, precision); err != nil {
					return sqlerr.Place(err, s.tokens[i+4].Span)
				}
				s.blank(i+3, i+5)
			}
		}
	}
	return nil
}

// countClauses counts the LIMIT and WITH clauses as written.
func (s *source) countClauses() (limits, withs int) {
	for i, t := range s.tokens {
		switch {
		case i > 0 && s.tokens[i-1].kind == '.':
		case t.kind == sqlparser.LIMIT:
			limits++
		case t.kind == sqlparser.WITH && s.kind(i+1) != sqlparser.ROLLUP:
			withs++
		}
	}
	return limits, withs
}
