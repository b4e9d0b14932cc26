package spark

import (
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

// ParseFunction reads what follows the name in CREATE FUNCTION.
func ParseFunction(text string, options Options) (*spec.Function, error) {
	return parse(text, options, (*parser).function)
}

func (p *parser) createFunction(start int, create *spec.CreateFunction) spec.Statement {
	create.IfNotExists = p.accept("IF", "NOT", "EXISTS")
	create.Name = p.name()
	create.At = p.since(start)
	switch {
	case create.IfNotExists && (create.Replace || create.Temporary):
		p.fail(create.At, sqlerr.New("INVALID_SQL_SYNTAX.CREATE_ROUTINE_WITH_IF_NOT_EXISTS_AND_REPLACE", "IF NOT EXISTS goes with neither OR REPLACE nor TEMPORARY."))
	case create.Temporary && len(create.Name) > 1:
		p.fail(create.At, sqlerr.New("INVALID_SQL_SYNTAX.CREATE_TEMP_FUNC_WITH_DATABASE", "A temporary function takes a name of one part, but got %s.", create.Name))
	case p.at("AS"):
		p.refuse("functions from Java classes")
	}
	start = p.start()
	create.Function = p.function()
	at := p.since(start)
	create.Text = p.text[at.Start:at.End]
	return create
}

func (p *parser) function() *spec.Function {
	f, table := &spec.Function{}, false
	if !p.accept("(", ")") {
		f.Parameters = p.parameters("DUPLICATE_ROUTINE_PARAMETER_NAMES")
	}
	if p.accept("RETURNS") {
		if table = p.accept("TABLE"); !table {
			f.Returns = types.Schema{{Type: p.parameterType()}}
		} else if p.at("(") {
			for _, column := range p.parameters("DUPLICATE_ROUTINE_RETURNS_COLUMNS") {
				f.Returns = append(f.Returns, types.Field{Name: column.Name, Type: column.Type})
			}
		}
	}
	p.characteristics(f)
	p.expect("RETURN")
	start := p.start()
	switch isQuery := p.startsQuery(p.pos) || p.peek(0).opensQuery && endsItem(p.peek(p.pastParentheses(0))); {
	case table && !isQuery:
		p.fail(p.peek(0).span(), sqlerr.New("USER_DEFINED_FUNCTIONS.SQL_TABLE_UDF_BODY_MUST_BE_A_QUERY", "A function that returns a table needs a query after RETURN."))
	case table:
		f.Query = p.query()
	case isQuery:
		query := p.query()
		f.Expr = &spec.Subquery{At: p.since(start), Kind: spec.ScalarSubquery, Query: query}
	default:
		f.Expr = p.expr()
	}
	return f
}

func (p *parser) characteristics(f *spec.Function) {
	for {
		switch {
		case p.accept("COMMENT"):
			p.stringValue()
		case p.accept("CONTAINS", "SQL"):
			f.ReadsNoData = true
		case p.accept("READS", "SQL", "DATA"):
			f.ReadsData = true
		case p.accept("LANGUAGE", "SQL"), p.accept("DETERMINISTIC"), p.accept("NOT", "DETERMINISTIC"), p.accept("CALLED", "ON", "NULL", "INPUT"):
		case p.atAny("LANGUAGE", "SPECIFIC", "SQL", "NO", "MODIFIES"):
			p.refuseCommand(p.start(), 2)
		default:
			return
		}
	}
}

func (p *parser) parameters(duplicate string) []spec.Parameter {
	seen, defaults := map[string]bool{}, false
	return p.enclosedList(func() spec.Parameter {
		start := p.start()
		parameter := spec.Parameter{Name: p.plainIdentifier(), Type: p.parameterType()}
		if p.accept("DEFAULT") {
			parameter.Default = p.expr()
		}
		if p.accept("COMMENT") {
			p.stringValue()
		}
		switch name, at := strings.ToLower(parameter.Name), p.since(start); {
		case seen[name]:
			p.fail(at, sqlerr.New(duplicate, "The name %s stands twice.", spec.Name{parameter.Name}))
		case p.at("NOT", "NULL"):
			p.fail(at, sqlerr.New("USER_DEFINED_FUNCTIONS.NOT_NULL_ON_FUNCTION_PARAMETERS", "A parameter cannot be NOT NULL."))
		case p.atAny("GENERATED", "UNIQUE", "CHECK", "PRIMARY", "REFERENCES", "CONSTRAINT"):
			p.fail(at, sqlerr.New("INVALID_SQL_SYNTAX.CREATE_FUNC_WITH_COLUMN_CONSTRAINTS", "A parameter cannot have %s.", p.peek(0).key))
		case defaults && parameter.Default == nil:
			p.fail(at, sqlerr.New("USER_DEFINED_FUNCTIONS.NOT_A_VALID_DEFAULT_PARAMETER_POSITION", "%s needs a DEFAULT, since the parameter before it has one.", spec.Name{parameter.Name}))
		default:
			seen[name], defaults = true, parameter.Default != nil
		}
		return parameter
	})
}

func (p *parser) parameterType() types.Type {
	if p.atAny("CHAR", "CHARACTER", "VARCHAR") {
		p.fail(p.peek(0).span(), sqlerr.New("UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING", "Only a table's columns can be CHAR or VARCHAR. Use STRING."))
	}
	return p.dataType()
}

func (p *parser) dropFunction(start int) spec.Statement {
	drop := &spec.DropFunction{Temporary: p.acceptAny("TEMPORARY", "TEMP")}
	p.expect("FUNCTION")
	drop.IfExists, drop.Name = p.accept("IF", "EXISTS"), p.name()
	drop.At = p.since(start)
	return drop
}

func (p *parser) showFunctions() spec.Statement {
	start := p.next().start
	show := &spec.ShowFunctions{System: !p.at("USER"), User: !p.at("SYSTEM")}
	p.acceptAny("ALL", "USER", "SYSTEM")
	if p.expect("FUNCTIONS"); p.acceptAny("FROM", "IN") {
		show.Database = p.name()
	}
	if p.accept("LIKE"); isIdentifier(p.peek(0)) {
		show.Pattern = p.identifier()
	} else if !p.atStatementEnd() {
		show.Pattern = p.stringValue()
	}
	show.At = p.since(start)
	return show
}

func (p *parser) describeFunction() spec.Statement {
	start := p.next().start
	p.expect("FUNCTION")
	p.accept("EXTENDED")
	describe := &spec.DescribeFunction{}
	switch t := p.peek(0); t.kind {
	case stringToken:
		describe.Name = spec.Name{p.stringValue()}
	case symbolToken:
		describe.Name = spec.Name{p.next().key}
	default:
		describe.Name = p.name()
	}
	describe.At = p.since(start)
	return describe
}

// builtinParameters has the built-in functions that take arguments by name.
func builtinParameters(function string) []spec.Parameter {
	text := func(value string) spec.Expr { return spec.NewString(sqlerr.Span{}, value) }
	switch strings.TrimSuffix(function, "_outer") {
	case "explode", "posexplode":
		return []spec.Parameter{{Name: "collection"}}
	case "inline", "variant_explode":
		return []spec.Parameter{{Name: "input"}}
	case "mask":
		return []spec.Parameter{
			{Name: "str"}, {Name: "upperChar", Default: text("X")}, {Name: "lowerChar", Default: text("x")},
			{Name: "digitChar", Default: text("n")}, {Name: "otherChar", Default: &spec.Literal{}},
		}
	}
	return nil
}

// arranged puts the named arguments of a built-in function in their places.
func (p *parser) arranged(start int, function string, args []spec.Expr) []spec.Expr {
	if !spec.HasNamedArgument(args) || builtinParameters(function) == nil {
		return args
	}
	args, err := spec.Arrange(function, builtinParameters(function), args)
	p.fail(p.since(start), err)
	return args
}
