package spark

import "github.com/gosql/gosql/planner/spec"

func (p *parser) insert(query func() spec.Relation) spec.Statement {
	start := p.next().start
	insert := &spec.Insert{Overwrite: p.accept("OVERWRITE")}
	if !insert.Overwrite {
		p.expect("INTO")
	} else if p.accept("LOCAL", "DIRECTORY") || p.accept("DIRECTORY") { // A path without a scheme is always local.
		return p.insertDirectory(start, query)
	}
	p.accept("TABLE")
	insert.Table = p.name()
	insert.At = p.since(start)
	if p.at("WITH", "(") {
		p.next()
		insert.Options = p.options()
	}
	insert.Partition = p.partition()
	for _, keys := range [][]string{{"IF", "NOT", "EXISTS"}, {"REPLACE", "WHERE"}} {
		p.refuseKeywords(keys...)
	}
	if insert.ByName = p.accept("BY", "NAME"); !insert.ByName && p.at("(") && !p.peek(0).opensQuery {
		insert.Columns = p.enclosedList(p.plainIdentifier)
	}
	insert.Query = query()
	return insert
}

// atInserts reports whether the statement goes on as FROM ... INSERT.
func (p *parser) atInserts() bool {
	for i := p.pos; p.at("FROM") && i+1 < len(p.tokens); i++ {
		if next := p.tokens[i+1].key; p.tokens[i].key == "INSERT" && (next == "INTO" || next == "OVERWRITE") {
			return true
		}
	}
	return false
}

func (p *parser) inserts(start int, tables *spec.With) spec.Statement {
	p.next()
	input, inserts := p.from(), &spec.Inserts{}
	for more := true; more; more = p.at("INSERT") {
		if !p.at("INSERT") {
			p.unexpected("INSERT")
		}
		inserts.List = append(inserts.List, p.insert(func() spec.Relation {
			if !p.at("SELECT") {
				p.unexpected("SELECT")
			}
			first, windows := p.start(), len(p.windows)
			return p.with(start, tables, p.resultClauses(first, windows, p.selectQuery(input)))
		}))
	}
	inserts.At = p.since(start)
	return inserts
}

func (p *parser) insertDirectory(start int, query func() spec.Relation) spec.Statement {
	save := &spec.Save{Mode: spec.SaveOverwrite}
	if p.peek(0).kind == stringToken {
		save.Path = p.stringValue()
	}
	save.At = p.since(start)
	if !p.accept("USING") {
		p.refuse("INSERT OVERWRITE DIRECTORY without USING")
	}
	save.Format = p.format()
	if p.accept("OPTIONS") {
		save.Options = p.options()
	}
	if path, given := save.Options["path"]; given == (save.Path != "") {
		p.fail(save.At, errInvalidCommand("either a path or the option 'path' must name the folder"))
	} else if given {
		save.Path = path
		delete(save.Options, "path")
	}
	save.Query = query()
	return save
}

// partition reads "PARTITION (a = 1, b)", if it comes next.
func (p *parser) partition() spec.Partition {
	if !p.at("PARTITION", "(") {
		return nil
	}
	p.next()
	return p.enclosedList(func() spec.PartitionValue {
		item := spec.PartitionValue{Column: p.plainIdentifier()}
		if p.accept("=") {
			item.Value = p.expr()
		}
		return item
	})
}

func (p *parser) truncate() spec.Statement {
	start := p.next().start
	p.expect("TABLE")
	truncate := &spec.Truncate{Table: p.name(), Partition: p.partition()}
	truncate.At = p.since(start)
	return truncate
}
