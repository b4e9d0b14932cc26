package spark

import "github.com/gosql/gosql/planner/spec"

func (p *parser) cache() spec.Statement {
	start := p.next().start
	lazy := p.accept("LAZY")
	p.expect("TABLE")
	cache := &spec.Cache{Lazy: lazy, Name: p.name()}
	cache.At = p.since(start)
	if p.accept("OPTIONS") {
		p.options() // Only the storage level.
	}
	if p.accept("AS") || !p.atStatementEnd() {
		cache.Query = p.query()
	}
	return cache
}

// refresh reads the commands that tend what Spark remembers of tables: rows, files, partitions and statistics.
func (p *parser) refresh() spec.Statement {
	start, refresh := p.start(), &spec.Refresh{}
	switch {
	case p.accept("CLEAR", "CACHE"):
	case p.accept("REFRESH", "TABLE"):
		refresh.Name = p.name()
	case p.accept("UNCACHE", "TABLE"):
		refresh.Uncache, refresh.IfExists = true, p.accept("IF", "EXISTS")
		refresh.Name = p.name()
	case p.accept("MSCK", "REPAIR", "TABLE"), p.accept("REPAIR", "TABLE"):
		if refresh.Name = p.name(); p.acceptAny("ADD", "DROP", "SYNC") {
			p.expect("PARTITIONS")
		}
	case p.accept("ANALYZE", "TABLE"):
		refresh.Name = p.name()
		p.partition()
		p.expect("COMPUTE", "STATISTICS")
		if p.accept("FOR", "COLUMNS") {
			p.list(p.name)
		} else if !p.accept("NOSCAN") {
			p.accept("FOR", "ALL", "COLUMNS")
		}
	default:
		p.refuseCommand(start, 2)
	}
	refresh.At = p.since(start)
	return refresh
}
