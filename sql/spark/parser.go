package spark

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// parser is a cursor over tokens. The first error sticks and moves the cursor
// to the end, so rules need no error checks: they run out of input and return
// a placeholder, which is never nil and is thrown away.
type parser struct {
	text    string
	tokens  []token
	pos     int
	depth   int
	err     error
	windows []*spec.Window // of the calls so far

	given             Options
	positionalMarkers int32
	spelled           []string
}

func newParser(text string, options Options) (*parser, error) {
	tokens, err := tokenize(text, options)
	if err != nil {
		return nil, err
	}
	p := &parser{text: text, tokens: tokens, given: options}
	for i := range tokens {
		if tokens[i].key == "?" {
			tokens[i].closer, p.positionalMarkers = p.positionalMarkers, p.positionalMarkers+1
		}
	}
	p.matchParentheses()
	return p, nil
}

// matchParentheses settles up front what would otherwise take backtracking:
// "((SELECT 1) UNION ...)" encloses a query, and "((SELECT 1) + 1)" does not.
func (p *parser) matchParentheses() {
	end := len(p.tokens) - 1
	var closers []int
	for i := end; i >= 0; i-- {
		switch t := &p.tokens[i]; t.key {
		case ")":
			closers = append(closers, i)
		case "(":
			t.closer = int32(end)
			if last := len(closers) - 1; last >= 0 {
				t.closer, closers = int32(closers[last]), closers[:last]
			}
			t.opensQuery = p.startsQuery(i + 1)
		}
	}
}

// peek returns the token that lies offset places ahead.
func (p *parser) peek(offset int) *token { return &p.tokens[min(p.pos+offset, len(p.tokens)-1)] }

// pastParentheses returns the offset of the token after the group that opens at offset.
func (p *parser) pastParentheses(offset int) int { return int(p.peek(offset).closer) + 1 - p.pos }

func (p *parser) next() *token {
	t := p.peek(0)
	p.skip(1)
	return t
}

func (p *parser) skip(count int) { p.pos = min(p.pos+count, len(p.tokens)-1) }

func (p *parser) source(t *token) string { return p.text[t.start:t.end] }

// start returns the place at which the next rule begins, for since.
func (p *parser) start() int { return p.peek(0).start }

// since returns the span from start to the end of the last token read.
func (p *parser) since(start int) sqlerr.Span {
	return sqlerr.Span{Start: start, End: max(start, p.tokens[max(p.pos-1, 0)].end)}
}

// at reports whether the given keywords or symbols come next, in order.
func (p *parser) at(keys ...string) bool {
	for i, key := range keys {
		if p.peek(i).key != key {
			return false
		}
	}
	return true
}

// atAny reports whether one of the given keywords or symbols comes next.
func (p *parser) atAny(keys ...string) bool { return slices.Contains(keys, p.peek(0).key) }

func (p *parser) accept(keys ...string) bool {
	found := p.at(keys...)
	if found {
		p.skip(len(keys))
	}
	return found
}

func (p *parser) acceptAny(keys ...string) bool {
	found := p.atAny(keys...)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(keys ...string) {
	for _, key := range keys {
		if !p.accept(key) {
			p.unexpected("'" + key + "'")
		}
	}
}

// fail records err, unless it is nil or an error came before.
func (p *parser) fail(at sqlerr.Span, err error) {
	if err != nil && p.err == nil {
		p.err = sqlerr.Place(err, at)
		p.pos = len(p.tokens) - 1
	}
}

// unexpected reports a syntax error at the next token.
func (p *parser) unexpected(expected string) {
	if p.err != nil {
		return
	}
	t, near := p.peek(0), "end of input"
	at := t.span()
	if t.kind != endToken {
		near = "'" + p.source(t) + "'"
	} else if p.pos > 0 {
		at = p.tokens[p.pos-1].span()
	}
	switch {
	case t.key == "'" || t.key == `"` || t.key == "`":
		near += ": the quote is never closed"
	case expected != "":
		near += ": expected " + expected
	}
	p.fail(at, sqlerr.New("PARSE_SYNTAX_ERROR", "Syntax error at or near %s.", near))
}

// refuse reports that the feature which starts at the next token is not supported.
func (p *parser) refuse(feature string) { p.fail(p.peek(0).span(), sqlerr.Unsupported("%s", feature)) }

// refuseKeywords refuses a feature, named by its keywords, if they come next.
func (p *parser) refuseKeywords(keys ...string) {
	if p.at(keys...) {
		p.refuse(strings.TrimSuffix(strings.Join(keys, " "), " ("))
	}
}

// descend counts a level of nesting. Each rule that can reach itself calls it, and defers ascend.
func (p *parser) descend() {
	if p.depth++; p.depth > MaxDepth {
		p.fail(p.peek(0).span(), sqlerr.New("FAILED_TO_PARSE_TOO_COMPLEX",
			"The statement nests more than %d levels deep. Divide it into several.", MaxDepth))
	}
}

func (p *parser) ascend() { p.depth-- }

// list reads one or more items with commas between them.
func (p *parser) list[T any](item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// enclosedList reads a list of one or more items in parentheses.
func (p *parser) enclosedList[T any](item func() T) []T {
	p.expect("(")
	items := p.list(item)
	p.expect(")")
	return items
}

func isIdentifier(t *token) bool {
	return t.kind == wordToken || t.kind == quotedToken || t.kind == spelledToken
}

func (p *parser) identifier() string {
	switch t := p.peek(0); t.kind {
	case wordToken:
		return p.source(p.next())
	case spelledToken:
		return p.spelled[p.next().closer]
	case quotedToken:
		return unquoteIdentifier(p.source(p.next()))
	}
	p.unexpected("a name")
	return ""
}

// plainIdentifier reads a name where no operator can follow, so a hyphen is a missing pair of quotes.
func (p *parser) plainIdentifier() string {
	start := p.start()
	name := p.identifier()
	if p.at("-") && isIdentifier(p.peek(1)) {
		p.skip(2)
		at := p.since(start)
		p.fail(at, sqlerr.New("INVALID_IDENTIFIER", "The unquoted identifier %[1]s is invalid and must be back quoted as: `%[1]s`.",
			p.text[at.Start:at.End]))
	}
	return name
}

func (p *parser) name() spec.Name {
	name := spec.Name{p.plainIdentifier()}
	for p.accept(".") {
		name = append(name, p.plainIdentifier())
	}
	return name
}

// stringValue reads a string, and joins to it any that follow.
func (p *parser) stringValue() string {
	if p.peek(0).kind != stringToken {
		p.unexpected("a string")
	}
	var parts []string
	for p.peek(0).kind == stringToken {
		parts = append(parts, unquoteString(p.source(p.next()), p.given.QuotesEndStrings))
	}
	return strings.Join(parts, "")
}

// size reads a type's parameter, such as a precision.
func (p *parser) size() int {
	value, err := strconv.ParseUint(p.source(p.peek(0)), 10, 31)
	if err != nil {
		p.unexpected("a whole number")
	}
	p.next()
	return int(value)
}
