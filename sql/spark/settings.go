package spark

import (
	"fmt"
	"strings"
	"time"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

// set reads SET [key [= value]]. A value is raw text, quotes and all.
func (p *parser) set() spec.Statement {
	start := p.next().start
	switch {
	case p.accept("TIME", "ZONE"):
		zone := p.timeZone()
		return &spec.Set{At: p.since(start), Key: "spark.sql.session.timeZone", Value: zone}
	case p.atAny("VAR", "VARIABLE") && (isIdentifier(p.peek(1)) || p.peek(1).key == "("):
		return p.setVariables(start)
	case p.accept("CATALOG", "SPARK_CATALOG"):
		return &spec.Use{At: p.since(start), Database: spec.Name{"spark_catalog"}}
	case p.atAny("CATALOG", "ROLE") && (isIdentifier(p.peek(1)) || p.peek(1).key == "(" || p.peek(1).kind == stringToken):
		p.refuseCommand(start, 1)
	case p.at("-", "V"):
		p.refuse("SET -v")
	}
	key := p.settingKey()
	if p.atStatementEnd() {
		return &spec.ShowSettings{At: p.since(start), Key: key}
	}
	if key == "" || !strings.HasPrefix(p.peek(0).key, "=") {
		p.fail(p.peek(0).span(), sqlerr.New("INVALID_SET_SYNTAX", "Expected format is 'SET', 'SET key', or 'SET key=value'. "+
			"To include special characters in a key, or a semicolon in a value, use backquotes: SET `key`=`value`."))
		return &spec.Set{}
	}
	valueStart := p.next().start + 1
	first, count := p.peek(0), 0
	for ; !p.atStatementEnd(); count++ {
		p.next()
	}
	// What looks like a comment belongs to the value, as in a glob such as /data/*/*.
	value := strings.TrimSpace(p.text[valueStart:p.start()])
	if count == 1 && first.kind == quotedToken && value == p.source(first) {
		value = unquoteIdentifier(value)
	}
	return &spec.Set{At: p.since(start), Key: key, Value: value}
}

func (p *parser) reset() spec.Statement {
	start := p.next().start
	key := p.settingKey()
	return &spec.Reset{At: p.since(start), Key: key}
}

func (p *parser) atStatementEnd() bool { return p.peek(0).kind == endToken || p.at(";") }

// settingKey reads a quoted name, or words, dots and colons with no space between them.
func (p *parser) settingKey() string {
	if p.peek(0).kind == quotedToken {
		return p.identifier()
	}
	start := p.start()
	end := start
	for t := p.peek(0); t.start == end && (t.kind == wordToken || t.kind == numberToken || p.atAny(".", ":")); t = p.peek(0) {
		end = p.next().end
	}
	return p.text[start:end]
}

func (p *parser) timeZone() string {
	if p.accept("LOCAL") {
		return spec.LocalTimeZone
	}
	if !p.at("INTERVAL") {
		return p.stringValue()
	}
	start := p.start()
	var offset time.Duration
	interval, ok := p.primary().(*spec.Literal)
	if ok = ok && interval.Type.Kind == types.KindDayTime; ok {
		const limit = int64(18 * time.Hour / time.Microsecond)
		offset = time.Duration(interval.Int) * time.Microsecond
		ok = -limit <= interval.Int && interval.Int <= limit && offset%time.Second == 0
	}
	if !ok {
		p.fail(p.since(start), sqlerr.New("INVALID_INTERVAL_FORMAT.TIMEZONE_INTERVAL_OUT_OF_RANGE",
			"A time zone's offset must be whole seconds between -18 and +18 hours."))
	}
	if offset == 0 {
		return "Z"
	}
	sign, seconds := "+", int(offset.Abs().Seconds())
	if offset < 0 {
		sign = "-"
	}
	return strings.TrimSuffix(fmt.Sprintf("%s%02d:%02d:%02d", sign, seconds/3600, seconds/60%60, seconds%60), ":00")
}
