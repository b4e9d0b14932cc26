package sql

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gosql/gosql/sql/spark"
)

// Source is the text of one statement, and where in its script it starts.
type Source struct {
	Text         string // without its semicolon, or the comments and space before it
	Line, Column int    // from 1; a column counts characters
	Terminated   bool   // a semicolon ended it, not the end of the input
}

// Splitter cuts a script into statements. It hands over each one as soon as
// its semicolon arrives, and looks at each byte once.
type Splitter struct {
	input        *bufio.Reader
	text         []byte // what has been read of the current statement
	line, column int    // of the next character
	err          error
}

// NewSplitter returns a splitter that reads a script in UTF-8.
func NewSplitter(input io.Reader) *Splitter {
	return &Splitter{input: bufio.NewReader(input), line: 1, column: 1}
}

// Next returns the next statement that is not empty, or io.EOF. It takes the
// dialect and options anew each time, since a statement may change them.
func (s *Splitter) Next(dialect *Dialect, options Options) (Source, error) {
	var source Source // Line stays 0 until the statement begins
	for {
		if source.Line == 0 {
			s.text = s.text[:0]
		}
		line, column := s.line, s.column
		r, ok := s.read()
		switch {
		case !ok && (source.Line == 0 || !errors.Is(s.err, io.EOF)):
			return Source{}, s.err
		case !ok:
			source.Text = strings.TrimRightFunc(string(s.text), unicode.IsSpace)
			return source, nil
		case r == ';' && source.Line > 0:
			source.Text, source.Terminated = strings.TrimRightFunc(string(s.text[:len(s.text)-1]), unicode.IsSpace), true
			return source, nil
		case r == '\uFEFF' && line == 1 && column == 1: // a byte order mark
			s.column = 1
		case r != ';' && s.finishToken(r, dialect.Syntax, options) && source.Line == 0:
			source.Line, source.Column = line, column
		}
	}
}

// finishToken reads the rest of the quote or comment that r opens, if any,
// and reports whether the parser needs to see it.
func (s *Splitter) finishToken(r rune, syntax Syntax, options Options) bool {
	switch {
	case r == '`' || r == '"' && options.DoubleQuotedIdentifiers:
		s.finishQuote(r, false)
	case r == '\'' || r == '"':
		s.finishQuote(r, !syntax.RawStrings || !s.afterRawPrefix())
	case r == '#' && syntax.HashComments, r == '-' && s.at("-") && (!syntax.SpaceAfterDashes || s.spaceAfterDash()):
		s.finishLine(syntax)
		return false
	case r == '/' && s.at("*"):
		s.read()
		code := syntax.CodeComments && s.at("!")
		return !s.finishComment(syntax) || code
	}
	return !unicode.IsSpace(r)
}

// afterRawPrefix reports whether the quote just read follows an "r" that is a word of its own.
func (s *Splitter) afterRawPrefix() bool {
	before := s.text[:len(s.text)-1]
	if len(before) == 0 || before[len(before)-1]|0x20 != 'r' {
		return false
	}
	r, _ := utf8.DecodeLastRune(before[:len(before)-1])
	return !InWord(r)
}

func (s *Splitter) finishQuote(quote rune, escapes bool) {
	for r, ok := s.read(); ok && r != quote; r, ok = s.read() {
		if r == '\\' && escapes {
			s.read()
		}
	}
}

func (s *Splitter) finishLine(syntax Syntax) {
	for r, ok := s.read(); ok && r != '\n' && r != '\r'; r, ok = s.read() {
		if r == '\\' && syntax.ContinuedLines && s.at("\n") {
			s.read()
		}
	}
}

func (s *Splitter) finishComment(syntax Syntax) (closed bool) {
	for depth := 1; depth > 0; {
		switch r, ok := s.read(); {
		case !ok:
			return false
		case r == '*' && s.at("/"):
			s.read()
			depth--
		case r == '/' && syntax.NestedComments && s.at("*") && !s.at("*+"):
			s.read()
			depth++
		}
	}
	return true
}

func (s *Splitter) spaceAfterDash() bool {
	next := s.peek(2)
	return len(next) < 2 || next[1] <= ' '
}

func (s *Splitter) at(prefix string) bool { return string(s.peek(len(prefix))) == prefix }

func (s *Splitter) peek(size int) []byte {
	if s.err != nil {
		size = min(size, s.input.Buffered())
	}
	next, err := s.input.Peek(size)
	if err != nil {
		s.err = err
	}
	return next
}

// read adds the next character to the text. A byte that is no UTF-8 stays as it is.
func (s *Splitter) read() (rune, bool) {
	if err := spark.CheckLength(len(s.text)); err != nil {
		s.err = err
		return 0, false
	}
	next := s.peek(1)
	if len(next) == 0 {
		return 0, false
	}
	for size := 2; !utf8.FullRune(next) && size <= utf8.UTFMax; size++ {
		next = s.peek(size)
	}
	r, size := utf8.DecodeRune(next)
	s.text = append(s.text, next[:size]...)
	_, _ = s.input.Discard(size) // cannot fail: the bytes are buffered
	if s.column++; r == '\n' {
		s.line, s.column = s.line+1, 1
	}
	return r, true
}
