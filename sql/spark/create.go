package spark

import (
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

func (p *parser) create() spec.Statement {
	start := p.next().start
	replace := p.accept("OR", "REPLACE")
	global := p.accept("GLOBAL")
	temporary := p.acceptAny("TEMPORARY", "TEMP")
	switch {
	case global && (!temporary || !p.at("VIEW")):
		p.unexpected("TEMPORARY VIEW")
	case p.accept("VIEW"):
		return p.createView(start, &spec.CreateView{Replace: replace, Temporary: temporary, Global: global})
	case p.accept("FUNCTION"):
		return p.createFunction(start, &spec.CreateFunction{Replace: replace, Temporary: temporary})
	case !replace && !temporary && p.acceptDatabase():
		return p.createDatabase(start)
	case temporary && p.accept("TABLE"):
		view := p.createView(start, &spec.CreateView{Replace: replace, Temporary: true})
		if _, isFiles := view.Query.(*spec.Files); !isFiles {
			p.fail(view.At, sqlerr.Unsupported("CREATE TEMPORARY TABLE with a query; CREATE TEMPORARY VIEW takes one"))
		}
		return view
	case p.accept("TABLE"):
		return p.createTable(start, &spec.CreateTable{Replace: replace})
	case p.accept("EXTERNAL", "TABLE"):
		table := p.createTable(start, &spec.CreateTable{Replace: replace})
		if table.Location == "" {
			p.fail(table.At, errInvalidCommand("CREATE EXTERNAL TABLE needs a LOCATION"))
		}
		return table
	}
	p.refuseObject(start)
	return &spec.CreateTable{}
}

func errInvalidCommand(reason string) error {
	return sqlerr.New("INVALID_STATEMENT_OR_CLAUSE", "The statement is not valid: %s.", reason)
}

func (p *parser) createView(start int, view *spec.CreateView) *spec.CreateView {
	view.IfNotExists = p.accept("IF", "NOT", "EXISTS")
	view.Name = p.name()
	view.At = p.since(start)
	switch {
	case view.IfNotExists && (view.Replace || view.Temporary):
		p.fail(view.At, errInvalidCommand("IF NOT EXISTS goes with neither OR REPLACE nor TEMPORARY"))
	case view.Temporary && len(view.Name) > 1:
		p.fail(view.At, sqlerr.New("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS",
			"A temporary view takes a name of one part, but got: %s.", strings.Join(view.Name, ".")))
	case view.Temporary && (p.at("USING") || p.at("(") && p.peek(p.pastParentheses(0)).key == "USING"):
		view.Query = p.files()
		return view
	case p.at("("):
		p.viewColumns(view)
	}
	if p.accept("COMMENT") {
		view.Comment = p.stringValue()
	}
	if p.accept("TBLPROPERTIES") {
		view.Properties = p.properties(false)
	}
	if !p.accept("WITH", "SCHEMA", "BINDING") {
		p.refuseKeywords("WITH", "SCHEMA")
	}
	p.refuseKeywords("DEFAULT", "COLLATION")
	p.expect("AS")
	view.Query, view.Text = p.queryAndText()
	return view
}

func (p *parser) viewColumns(view *spec.CreateView) {
	var comments []string
	view.Columns = p.enclosedList(func() string {
		name, comment := p.plainIdentifier(), ""
		if p.accept("COMMENT") {
			comment = p.stringValue()
		}
		comments = append(comments, comment)
		return name
	})
	if slices.Max(comments) != "" {
		view.ColumnComments = comments
	}
}

func (p *parser) exprText() string {
	start := p.start()
	p.expr()
	return p.text[start:p.since(start).End]
}

func (p *parser) queryAndText() (spec.Relation, string) {
	start := p.start()
	query := p.query()
	at := p.since(start)
	return query, p.text[at.Start:at.End]
}

// files reads "[(columns)] USING format [OPTIONS (...)]".
func (p *parser) files() spec.Relation {
	start := p.start()
	files := &spec.Files{}
	if p.at("(") {
		files.Schema = p.enclosedList(p.structField)
	}
	p.expect("USING")
	files.Format = p.format()
	if p.accept("OPTIONS") {
		files.Options = p.options()
	}
	if path, ok := files.Options["path"]; ok {
		files.Paths = []string{path}
		delete(files.Options, "path")
	}
	files.At = p.since(start)
	return files
}

func (p *parser) format() string { return strings.ToLower(strings.Join(p.name(), ".")) }

func (p *parser) options() map[string]string { return p.properties(true) }

func (p *parser) propertyKey() string {
	if p.peek(0).kind == stringToken {
		return unquoteString(p.source(p.next()), p.given.QuotesEndStrings)
	}
	return strings.Join(p.name(), ".")
}

// properties reads "(key = value, ...)".
func (p *parser) properties(foldKeys bool) map[string]string {
	options := map[string]string{}
	p.expect("(")
	for more := true; more; more = p.accept(",") {
		start := p.start()
		key := p.propertyKey()
		if foldKeys {
			key = strings.ToLower(key)
		}
		if _, repeated := options[key]; repeated {
			p.fail(p.since(start), sqlerr.New("DUPLICATE_KEY", "Found duplicate keys `%s`.", key))
		}
		p.accept("=")
		if p.peek(0).kind == numberToken || p.atAny("TRUE", "FALSE") {
			options[key] = strings.ToLower(p.source(p.next()))
		} else {
			options[key] = p.stringValue()
		}
	}
	p.expect(")")
	return options
}

func (p *parser) createTable(start int, table *spec.CreateTable) *spec.CreateTable {
	table.IfNotExists = p.accept("IF", "NOT", "EXISTS")
	table.Name = p.name()
	table.At = p.since(start)
	if p.accept("LIKE") {
		table.Like = p.name()
	} else if p.at("(") && !p.peek(0).opensQuery {
		table.Columns = p.enclosedList(p.columnDefinition)
	}
	if p.accept("USING") {
		table.Format = p.format()
	}
	p.tableClauses(table)
	if path, ok := table.Options["path"]; ok {
		if table.Location != "" {
			p.fail(table.At, errInvalidCommand("LOCATION and the option 'path' both give the table's place"))
		}
		table.Location = path
		delete(table.Options, "path")
	}
	if p.accept("AS") || p.at("(") || p.startsQuery(p.pos) {
		if table.Columns != nil || table.Like != nil {
			p.fail(table.At, errInvalidCommand("CREATE TABLE AS SELECT takes its columns from the query"))
		}
		table.Query = p.query()
	}
	return table
}

func (p *parser) tableClauses(table *spec.CreateTable) {
	var seen []string
	for {
		t := p.peek(0)
		switch {
		case p.accept("OPTIONS"):
			table.Options = p.options()
		case p.accept("LOCATION"):
			table.Location = p.location()
		case p.accept("COMMENT"):
			table.Comment = p.stringValue()
		case p.accept("PARTITIONED", "BY"):
			table.PartitionBy = p.enclosedList(func() string { return p.partitionColumn(table) })
		case p.accept("TBLPROPERTIES"):
			table.Properties = p.properties(false)
		case p.accept("STORED", "AS", "PARQUET"):
			table.Format = "parquet"
		case p.at("CLUSTERED", "BY"), p.at("CLUSTER", "BY"):
			p.clustering(table)
		case p.at("STORED", "AS"):
			p.refuse("STORED AS " + p.peek(2).key)
		case p.atAny("SKEWED", "ROW", "STORED", "DEFAULT"):
			p.refuse(t.key + " " + p.peek(1).key)
		default:
			return
		}
		if slices.Contains(seen, t.key) {
			p.fail(t.span(), sqlerr.New("DUPLICATE_CLAUSES", "Found duplicate clauses: %s. Remove one of them.", t.key))
		}
		seen = append(seen, t.key)
	}
}

func (p *parser) clustering(table *spec.CreateTable) {
	first := p.next()
	p.expect("BY")
	if table.ClusterColumns = p.enclosedList(p.plainIdentifier); first.key == "CLUSTERED" {
		if p.accept("SORTED", "BY") {
			table.ClusterColumns = append(table.ClusterColumns, p.enclosedList(func() string {
				defer p.accept("ASC")
				return p.plainIdentifier()
			})...)
		}
		p.expect("INTO")
		p.size()
		p.expect("BUCKETS")
	}
	table.Clustering = p.text[first.start:p.since(first.start).End]
}

// partitionColumn reads the name of a column, or the definition of a further one.
func (p *parser) partitionColumn(table *spec.CreateTable) string {
	if p.peek(1).key == "(" {
		p.refuse("partition transforms")
	}
	if endsItem(p.peek(1)) {
		return p.identifier()
	}
	column := p.columnDefinition()
	table.Columns = append(table.Columns, column)
	return column.Name
}

func (p *parser) columnDefinition() spec.ColumnDefinition {
	if p.at("CONSTRAINT") || p.at("PRIMARY", "KEY") || p.at("FOREIGN", "KEY") || p.at("CHECK", "(") || p.at("UNIQUE", "(") {
		p.refuse("table constraints")
	}
	column := p.columnType(p.plainIdentifier())
	for {
		switch {
		case p.accept("NOT", "NULL"):
			column.NotNull = true
		case p.accept("COMMENT"):
			column.Comment = p.stringValue()
		case p.accept("DEFAULT"):
			column.Default = p.exprText()
		case p.atAny("GENERATED", "CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "REFERENCES"):
			p.refuse(p.peek(0).key + " in a column's definition")
		default:
			return column
		}
	}
}

func (p *parser) columnType(name string) spec.ColumnDefinition {
	column := spec.ColumnDefinition{Name: name}
	if t := p.peek(0); p.acceptAny("CHAR", "CHARACTER", "VARCHAR") {
		column.Type, column.MaxLength, column.Padded = types.String, p.stringLength(t.start), t.key != "VARCHAR"
		if column.MaxLength == 0 {
			p.fail(p.since(t.start), sqlerr.Unsupported("%s(0)", t.key))
		}
	} else {
		first := p.pos
		column.Type = p.dataType()
		for i := first; i < p.pos; i++ {
			if t := &p.tokens[i]; (t.key == "CHAR" || t.key == "CHARACTER" || t.key == "VARCHAR") && p.tokens[i+1].key == "(" {
				p.fail(t.span(), sqlerr.Unsupported("%s within a nested column", t.key))
			}
		}
	}
	return column
}

func (p *parser) location() string {
	start := p.start()
	location := p.stringValue()
	if location == "" {
		p.fail(p.since(start), sqlerr.New("INVALID_EMPTY_LOCATION", "The location name cannot be an empty string."))
	}
	return location
}
