package mysqlserver

import (
	"slices"

	"vitess.io/vitess/go/mysql"
	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/planner/spec"
)

// transaction is what a client takes for one. Each statement commits by itself, but most drivers cannot
// do without BEGIN, COMMIT and ROLLBACK. So those pass, unless a ROLLBACK would have to undo something.
type transaction struct{ begun, readOnly, wrote bool }

func (c *connection) isOn(name string) bool { return c.variable(name) == on }

func (c *connection) status() (flags uint16) {
	if c.isOn("autocommit") {
		flags |= mysql.ServerStatusAutocommit
	}
	if c.transaction.begun || c.transaction.wrote {
		flags |= mysql.ServerStatusInTrans
	}
	return flags
}

func (c *connection) begin(modes []sqlparser.TxAccessMode) error {
	chosenBefore := c.transaction.readOnly && !c.transaction.begun && !slices.Contains(modes, sqlparser.ReadWrite)
	c.transaction = transaction{begun: true, readOnly: chosenBefore || slices.Contains(modes, sqlparser.ReadOnly)}
	return nil
}

func (c *connection) commit() error {
	c.transaction = transaction{}
	return nil
}

func (c *connection) rollBack() error {
	wrote := c.transaction.wrote
	if c.transaction = (transaction{}); wrote {
		return newError(incompleteRollback, "Cannot roll back: gosql commits each statement by itself, so the inserted rows stay.")
	}
	return nil
}

func (c *connection) checkWritable(statement spec.Statement) error {
	if !onlyReads(statement) && (c.transaction.readOnly || c.isOn("transaction_read_only")) {
		return newError(readOnlyTransaction, "Cannot run this statement in a READ ONLY transaction.")
	}
	return nil
}

// noteDone follows MySQL, in which a change to the catalog ends a transaction.
func (c *connection) noteDone(statement spec.Statement) {
	_, inserts := statement.(*spec.Insert)
	_, insertsSeveral := statement.(*spec.Inserts)
	switch open := c.transaction.begun || !c.isOn("autocommit"); {
	case open && (inserts || insertsSeveral):
		c.transaction.wrote = true
	case !open || !onlyReads(statement):
		c.transaction = transaction{}
	}
}

// onlyReads reports whether a statement changes nothing beyond its session.
func onlyReads(statement spec.Statement) bool {
	switch s := statement.(type) {
	case *spec.CreateView:
		return s.Temporary
	case *spec.Query, *spec.Explain, *spec.Use, *spec.Set, *spec.Reset, *spec.Cache, *spec.Refresh, *spec.DeclareVariable, *spec.SetVariables, *spec.DropVariable,
		*spec.DescribeQuery, *spec.DescribeTable, *spec.DescribeDatabase, *spec.DescribeFunction,
		*spec.ShowSettings, *spec.ShowTables, *spec.ShowTable, *spec.ShowDatabases, *spec.ShowFunctions:
		return true
	}
	return false
}
