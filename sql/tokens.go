package sql

import (
	"iter"
	"strings"
	"unicode"
)

// TokenKind is what a piece of text looks like, before it is parsed.
type TokenKind uint8

// The kinds of token.
const (
	Symbol TokenKind = iota // or a space
	Word
	Number
	String
	QuotedName
	Comment
)

// Tokens cuts any text into pieces, as an editor needs it. A quote or comment may be open at the end.
func Tokens(text string, dialect *Dialect, options Options) iter.Seq2[TokenKind, string] {
	return func(yield func(TokenKind, string) bool) {
		s := NewSplitter(strings.NewReader(text))
		for start := 0; start < len(text); start = len(s.text) {
			first, _ := s.read()
			kind := Symbol
			switch code := s.finishToken(first, dialect.Syntax, options); {
			case first == '`' || first == '"' && options.DoubleQuotedIdentifiers:
				kind = QuotedName
			case first == '\'' || first == '"':
				kind = String
			case InWord(first):
				if kind = Word; unicode.IsDigit(first) {
					kind = Number
				}
				for _, r := range text[len(s.text):] {
					if !InWord(r) && (kind != Number || r != '.') {
						break
					}
					s.read()
				}
			case !code && !unicode.IsSpace(first), first == '/' && len(s.text) > start+1:
				kind = Comment
			}
			if !yield(kind, text[start:len(s.text)]) {
				return
			}
		}
	}
}

// InWord reports whether a character can be part of a name without quotes.
func InWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
