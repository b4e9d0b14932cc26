package spark

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gosql/gosql/internal/sqlerr"
)

type tokenKind uint8

const (
	endToken    tokenKind = iota
	wordToken             // a keyword or a bare identifier: Spark reserves almost no words
	quotedToken           // an identifier in quotes
	stringToken
	numberToken
	symbolToken // an operator, or any character that starts no other token
	hintToken
	spelledToken // a part of the name that IDENTIFIER gives
)

type token struct {
	key        string // a word in upper case, or a symbol; otherwise empty
	start, end int
	closer     int32 // for "(", the index of its ")" or of the end; for "?" or a spelledToken, its number
	kind       tokenKind
	opensQuery bool // for "(", whether it encloses a query
}

func (t *token) span() sqlerr.Span { return sqlerr.Span{Start: t.start, End: t.end} }

// longSymbols lists the symbols of several characters, each before its own prefixes.
var longSymbols = [...]string{"<=>", ">>>", "<>", "<=", "<<", ">=", ">>", "==", "=>", "!=", "!>", "!<", "||", "|>", "::", "->"}

// tokenize splits text into tokens, the last of which is an endToken.
func tokenize(text string, options Options) ([]token, error) {
	tokens := make([]token, 0, min(len(text)/4+2, 1024))
	for start := 0; start < len(text); {
		rest := text[start:]
		t := token{start: start, kind: symbolToken}
		first, size := utf8.DecodeRuneInString(rest)
		switch {
		case unicode.IsSpace(first):
			start += size
			continue
		case strings.HasPrefix(rest, "--"):
			start += lineCommentSize(rest)
			continue
		case strings.HasPrefix(rest, "/*"):
			if size = blockCommentSize(rest); size == 0 {
				return nil, sqlerr.Place(sqlerr.New("UNCLOSED_BRACKETED_COMMENT",
					"Found an unclosed bracketed comment. Append */ at the end of the comment."), sqlerr.Span{Start: start, End: start + 2})
			}
			if rest[2] != '+' || len(tokens) == 0 || tokens[len(tokens)-1].key != "SELECT" {
				start += size
				continue
			}
			t.kind = hintToken
		case first == '`' || first == '"' && options.DoubleQuotedIdentifiers:
			if n := quotedSize(rest, false); n > 0 {
				t.kind, size = quotedToken, n
			}
		case first == '\'' || first == '"':
			if n := quotedSize(rest, true); n > 0 {
				t.kind, size = stringToken, n
			}
		default:
			t.kind, size = scanBare(rest, size)
		}
		switch t.kind {
		case wordToken:
			t.key = strings.ToUpper(rest[:size])
		case symbolToken:
			t.key = rest[:size]
		}
		start += size
		t.end = start
		tokens = append(tokens, t)
	}
	return append(tokens, token{start: len(text), end: len(text)}), nil
}

// scanBare measures the raw string, number, word or symbol at the start of text.
func scanBare(text string, firstSize int) (tokenKind, int) {
	if len(text) > 2 && text[0]|0x20 == 'r' && (text[1] == '\'' || text[1] == '"') {
		if n := strings.IndexByte(text[2:], text[1]); n >= 0 {
			return stringToken, n + 3
		}
	}
	if n := numberSize(text); n > 0 {
		return numberToken, n
	}
	if n := wordSize(text); n > 0 {
		return wordToken, n
	}
	for _, symbol := range longSymbols {
		if symbol[0] == text[0] && strings.HasPrefix(text, symbol) {
			return symbolToken, len(symbol)
		}
	}
	return symbolToken, firstSize
}

func wordSize(text string) int {
	for i, r := range text {
		if r != '_' && !unicode.IsLetter(r) && (r < '0' || r > '9') {
			return i
		}
	}
	return len(text)
}

func skipDigits(text string, i int) int {
	for i < len(text) && '0' <= text[i] && text[i] <= '9' {
		i++
	}
	return i
}

// numberSize is 0 unless a whole number starts text: "1a" is a word.
func numberSize(text string) int {
	whole := skipDigits(text, 0)
	end := whole
	if end < len(text) && text[end] == '.' {
		end = skipDigits(text, end+1)
	}
	if whole == 0 && end <= 1 {
		return 0
	}
	if end+1 < len(text) && text[end]|0x20 == 'e' {
		digits := end + 1
		if text[digits] == '+' || text[digits] == '-' {
			digits++
		}
		if after := skipDigits(text, digits); after > digits {
			end = after
		}
	}
	suffix := text[end : end+wordSize(text[end:])]
	switch strings.ToUpper(suffix) {
	case "", "F", "D", "BD":
		return end + len(suffix)
	case "Y", "S", "L":
		if end == whole {
			return end + len(suffix)
		}
	}
	return 0
}

// quotedSize measures up to the closing quote, or gives 0 if there is none.
func quotedSize(text string, backslashEscapes bool) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\\' && backslashEscapes:
			i++
		case text[i] != text[0]:
		case i+1 < len(text) && text[i+1] == text[0]:
			i++
		default:
			return i + 1
		}
	}
	return 0
}

// lineCommentSize measures up to the first line break that no backslash precedes.
func lineCommentSize(text string) int {
	for i := 2; i < len(text); i++ {
		if text[i] == '\r' || text[i] == '\n' && text[i-1] != '\\' {
			return i
		}
	}
	return len(text)
}

// blockCommentSize measures a comment and those nested in it, or gives 0 if it never closes.
func blockCommentSize(text string) int {
	depth := 1
	for i := 2; i+1 < len(text); i++ {
		switch {
		case text[i:i+2] == "*/":
			if i, depth = i+1, depth-1; depth == 0 {
				return i + 1
			}
		case text[i:i+2] == "/*" && !strings.HasPrefix(text[i:], "/*+"):
			i, depth = i+1, depth+1
		}
	}
	return 0
}
