package spark

import (
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
)

// Argument is the value of a parameter marker. It never becomes text.
type Argument struct {
	Name  string         // empty if only its position names it
	Value *vector.Vector // flat, of one row
}

func (p *parser) atMarker() bool { return p.at("?") || p.at(":") && isIdentifier(p.peek(1)) }

// stringOrMarker reads strings and parameter markers, which are joined if there are several.
func (p *parser) stringOrMarker() spec.Expr {
	var parts []spec.Expr
	start := p.start()
	for {
		switch next := p.start(); {
		case p.peek(0).kind == stringToken:
			text := p.stringValue()
			parts = append(parts, spec.NewString(p.since(next), text))
		case p.atMarker():
			parts = append(parts, p.marker())
		case len(parts) == 1:
			return parts[0]
		default:
			return p.call(start, "concat", parts...)
		}
	}
}

func (p *parser) marker() spec.Expr {
	t, arguments := p.next(), p.given.Arguments
	position := int(t.closer)
	if t.key == ":" {
		name := p.identifier()
		position = len(arguments)
		if p.positionalMarkers > 0 {
			p.fail(p.since(t.start), sqlerr.New("INVALID_QUERY_MIXED_QUERY_PARAMETERS", "A statement cannot have both ? and :name."))
		}
		for i, argument := range arguments {
			if argument.Name == "" {
				p.fail(p.since(t.start), sqlerr.New("ALL_PARAMETERS_MUST_BE_NAMED", "The statement names its parameters, but argument %d has no name.", i+1))
			} else if strings.EqualFold(argument.Name, name) {
				position = i
			}
		}
	}
	at := p.since(t.start)
	if position >= len(arguments) {
		p.fail(at, sqlerr.New("UNBOUND_SQL_PARAMETER", "The parameter %s has no value.", p.text[at.Start:at.End]))
		return &spec.Literal{}
	}
	return &spec.Value{At: at, Value: arguments[position].Value}
}

// spellIdentifiers replaces each IDENTIFIER(constant) by the tokens of the name, so that it can stand wherever a name can.
func (p *parser) spellIdentifiers() {
	var spelled []token
	copied := 0
	for p.peek(0).kind != endToken {
		if !p.at("IDENTIFIER", "(") {
			p.next()
			continue
		}
		spelled = append(spelled, p.tokens[copied:p.pos]...)
		start := p.start()
		p.skip(2)
		written := p.expr()
		if p.expect(")"); p.err != nil {
			return
		}
		at := p.since(start)
		name, err := p.nameIn(written)
		p.fail(at, err)
		for i, part := range name {
			if i > 0 {
				spelled = append(spelled, token{key: ".", kind: symbolToken, start: at.Start, end: at.End})
			}
			spelled = append(spelled, token{kind: spelledToken, closer: int32(len(p.spelled)), start: at.Start, end: at.End})
			p.spelled = append(p.spelled, part)
		}
		copied = p.pos
	}
	if p.pos = 0; copied > 0 {
		p.tokens = append(spelled, p.tokens[copied:]...)
		p.matchParentheses()
	}
}

func (p *parser) nameIn(written spec.Expr) (spec.Name, error) {
	var text string
	if literal, ok := written.(*spec.Literal); ok && literal.Type.Kind == types.KindString {
		text = literal.Text
	} else if p.given.Constant == nil {
		return nil, sqlerr.Unsupported("IDENTIFIER of anything but a string literal here")
	} else {
		switch value, err := p.given.Constant(written); {
		case err != nil:
			return nil, err
		case value == nil:
			return nil, sqlerr.New("NOT_A_CONSTANT_STRING.NOT_CONSTANT", "IDENTIFIER takes a constant string, which reads no column and has no subquery.")
		case value.Type.Kind != types.KindString || value.IsNull(0):
			return nil, sqlerr.New("NOT_A_CONSTANT_STRING.WRONG_TYPE", "IDENTIFIER takes a string that is not NULL.")
		default:
			text = string(value.Bytes(0))
		}
	}
	// The text is only ever a name: it is not searched for further clauses.
	inner, err := newParser(text, Options{Settings: p.given.Settings})
	if err == nil {
		if name := inner.name(); inner.err == nil && inner.peek(0).kind == endToken {
			return name, nil
		}
	}
	return nil, sqlerr.New("PARSE_SYNTAX_ERROR", "IDENTIFIER takes a name, but got '%s'. Put backquotes around a part with other characters than letters, digits and _.", text)
}

func (p *parser) executeImmediate() spec.Statement {
	start := p.next().start
	p.expect("IMMEDIATE")
	execute := &spec.ExecuteImmediate{Text: p.expr()}
	if p.accept("INTO") {
		execute.Into = p.list(p.name)
	}
	if p.accept("USING") {
		if p.at("(") && !p.peek(0).opensQuery && p.peek(p.pastParentheses(0)).key != "," && endsItem(p.peek(p.pastParentheses(0))) {
			execute.Using = p.enclosedList(p.namedExpr)
		} else {
			execute.Using = p.list(p.namedExpr)
		}
	}
	execute.At = p.since(start)
	return execute
}
