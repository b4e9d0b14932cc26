package mysqlserver

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"

	"vitess.io/vitess/go/mysql"
	"vitess.io/vitess/go/sqltypes"
	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql"
	dialect "github.com/gosql/gosql/sql/mysql"
)

// connection is one client's session.
type connection struct {
	server   *Server
	wire     *mysql.Conn
	socket   *socket
	activity atomic.Pointer[activity]

	// Other connections do not touch the rest.
	engine        *engine.Engine
	variables     map[string]string         // the system variables that were set
	userVariables map[string]*vector.Vector // @name, in lower case
	transaction   transaction
}

// activity is what a connection is doing. It never changes.
type activity struct {
	database, text string
	since          time.Time
	interrupt      context.CancelCauseFunc // nil between statements
}

// reset begins a new session, in the database of the one before.
func (c *connection) reset() {
	old := c.engine
	c.engine, c.variables, c.userVariables, c.transaction = c.server.root.Sibling(), map[string]string{}, map[string]*vector.Vector{}, transaction{}
	c.applySettings("")
	if old != nil {
		_, _ = c.engine.Execute(c.socket.ctx, &spec.Use{Database: spec.Name{old.Database()}}) // It may have been dropped.
		old.Close()
	}
	c.rest()
}

// ownSettings stand in for the server's. Drivers write parameters into the text, where ${name} must stay as it is.
var ownSettings = map[string]string{engine.DialectKey: "mysql", "spark.sql.variable.substitute": "false"}

// applySettings applies one of ownSettings, or all for "".
func (c *connection) applySettings(only string) {
	for key, value := range ownSettings {
		if only == "" || only == key {
			_ = c.engine.Set(key, value) // They are valid.
		}
	}
}

func (c *connection) rest() {
	c.wire.StatusFlags = c.status()
	c.activity.Store(&activity{database: c.engine.Database(), since: time.Now()})
}

// attend does the work of one statement, which others can see and interrupt, and words its error for the client.
func (c *connection) attend(text string, work func(context.Context) error) (err error) {
	ctx, interrupt := context.WithCancelCause(engine.WithDescription(c.socket.ctx, text))
	c.activity.Store(&activity{database: c.engine.Database(), text: text, since: time.Now(), interrupt: interrupt})
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintf(os.Stderr, "MySQL connection %d: %v\n%s", c.wire.ID(), fault, debug.Stack())
			err = newError(unknownError, "[INTERNAL_ERROR] %v", fault)
		}
		interrupt(nil)
		c.rest()
	}()
	if err = work(ctx); err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return clientError(err)
}

func (c *connection) parse(ctx context.Context, text string, arguments []sql.Argument) (spec.Statement, error) {
	chosen, options := c.engine.Dialect()
	if chosen.Name != "mysql" && !isControl(text) {
		statement, _, err := c.engine.Parse(text, arguments...)
		return statement, err
	}
	options.Arguments = arguments
	return dialect.ParseOn(&host{c, ctx}, text, options)
}

// isControl reports whether a statement is one that drivers send by themselves, whatever the dialect.
func isControl(text string) bool {
	kind := sqlparser.Preview(text)
	return kind == sqlparser.StmtBegin || kind == sqlparser.StmtCommit || kind == sqlparser.StmtRollback || kind == sqlparser.StmtKill
}

// run answers a statement. If it was prepared, that holds its parameters.
func (c *connection) run(text string, prepared *mysql.PrepareData, send func(*sqltypes.Result) error) error {
	return c.attend(text, func(ctx context.Context) error {
		arguments, err := c.arguments(ctx, prepared)
		if err != nil {
			return err
		}
		statement, err := c.parse(ctx, text, arguments)
		if err != nil {
			return err
		}
		var written int64
		relation, err := c.execute(engine.WithWriteCount(ctx, &written), statement)
		if c.wire.StatusFlags = c.status(); err != nil {
			return err
		}
		if relation != nil {
			if query, err := c.engine.Analyze(ctx, c.limited(relation)); err != nil {
				return err
			} else if len(query.Schema()) > 0 {
				return c.sendInTime(ctx, query, send)
			}
		}
		return send(&sqltypes.Result{RowsAffected: uint64(written)})
	})
}

// execute carries out a statement, and returns its result or nil.
func (c *connection) execute(ctx context.Context, statement spec.Statement) (spec.Relation, error) {
	if own, ok := statement.(action); ok {
		return nil, own.perform()
	}
	if err := c.checkWritable(statement); err != nil {
		return nil, err
	}
	relation, err := c.engine.Execute(ctx, statement)
	if err != nil {
		return nil, err
	}
	if reset, ok := statement.(*spec.Reset); ok {
		c.applySettings(reset.Key)
	}
	c.noteDone(statement)
	return relation, nil
}

// limited applies sql_select_limit, by which JDBC sets the most rows.
func (c *connection) limited(relation spec.Relation) spec.Relation {
	outer := relation
	if with, ok := outer.(*spec.With); ok {
		outer = with.Input
	}
	_, hasOwn := outer.(*spec.Limit)
	if most, ok := c.number("sql_select_limit"); ok && !hasOwn {
		return &spec.Limit{Input: relation, Count: &spec.Literal{Type: types.Int, Int: most}}
	}
	return relation
}

func (c *connection) sendInTime(ctx context.Context, query *engine.Query, send func(*sqltypes.Result) error) error {
	if most, _ := c.number("max_execution_time"); most > 0 {
		interrupt := c.activity.Load().interrupt
		defer time.AfterFunc(time.Duration(most)*time.Millisecond, func() { interrupt(errTimeout) }).Stop()
	}
	return sendRows(ctx, query, send)
}
