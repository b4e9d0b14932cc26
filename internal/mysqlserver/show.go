package mysqlserver

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

const variableColumns = "Variable_name=VARIABLE_NAME Value=VARIABLE_VALUE"

// listings are the kinds of SHOW that name no table and no database.
var listings = map[sqlparser.ShowCommandType]systemTable{
	sqlparser.Database:    {"Database=SCHEMA_NAME", (*host).databaseRows},
	sqlparser.ProcessList: {"Id=ID# User=USER Host=HOST db=DB Command=COMMAND Time=TIME# State=STATE Info=INFO", (*host).processRows},
	sqlparser.Engines:     {"Engine=ENGINE Support=SUPPORT Comment=COMMENT Transactions=TRANSACTIONS XA Savepoints=SAVEPOINTS", informationSchema["engines"].rows},
	sqlparser.Charset:     {"Charset=CHARACTER_SET_NAME Description=DESCRIPTION Default_collation=DEFAULT_COLLATE_NAME Maxlen=MAXLEN#", informationSchema["character_sets"].rows},
	sqlparser.Collation: {"Collation=COLLATION_NAME Charset=CHARACTER_SET_NAME Id=ID# Default=IS_DEFAULT Compiled=IS_COMPILED Sortlen=SORTLEN# Pad_attribute=PAD_ATTRIBUTE",
		informationSchema["collations"].rows},
	sqlparser.VariableSession: {variableColumns, func(h *host) ([]row, error) { return variableRows(h.variable), nil }},
	sqlparser.VariableGlobal:  {variableColumns, func(h *host) ([]row, error) { return variableRows(h.initialValue), nil }},
	sqlparser.StatusSession:   {variableColumns, (*host).statusRows},
	sqlparser.StatusGlobal:    {variableColumns, (*host).statusRows},

	sqlparser.Warnings:  {columns: "Level Code# Message"},
	sqlparser.Plugins:   {columns: "Name Status Type Library License"},
	sqlparser.Trigger:   {columns: "Trigger Event Table Statement Timing Created sql_mode Definer"},
	sqlparser.Events:    {columns: "Db Name Definer Type Status"},
	sqlparser.Procedure: {columns: "Db Name Type Definer Modified Created Security_type Comment"},
	sqlparser.Function:  {columns: "Db Name Type Definer Modified Created Security_type Comment"},
}

// show turns SHOW into a query of an inline table, or returns nil for a kind that it does not know.
func (h *host) show(internal sqlparser.ShowInternal, lower func(sqlparser.Expr) spec.Expr) (spec.Statement, error) {
	if create, ok := internal.(*sqlparser.ShowCreate); ok && (create.Command == sqlparser.CreateTbl || create.Command == sqlparser.CreateV) {
		return h.showCreate(create.Op)
	}
	show, ok := internal.(*sqlparser.ShowBasic)
	if !ok {
		return nil, nil
	}
	columns, rows, err := h.shown(show)
	if err != nil || columns == "" {
		return nil, err
	}
	table := inline(columns, rows)
	var condition spec.Expr
	switch filter := cmp.Or(show.Filter, &sqlparser.ShowFilter{}); {
	case filter.Filter != nil:
		condition = lower(filter.Filter)
	case filter.Like != "":
		condition = &spec.Call{Name: "ilike", Args: []spec.Expr{&spec.Column{Name: spec.Name{table.Schema[0].Name}}, stringLiteral(filter.Like)}}
	default:
		return &spec.Query{Relation: table}, nil
	}
	return &spec.Query{Relation: &spec.Filter{Input: table, Condition: condition}}, nil
}

func (h *host) shown(show *sqlparser.ShowBasic) (columns string, rows []row, err error) {
	database := strings.ToLower(cmp.Or(show.DbName.String(), h.engine.Database()))
	switch show.Command {
	case sqlparser.Table:
		if columns = "Tables_in_" + database + "=TABLE_NAME"; show.Full {
			columns += " Table_type=TABLE_TYPE"
		}
		rows, err = h.tablesIn(database)
	case sqlparser.TableStatus:
		columns = "Name=TABLE_NAME Engine=ENGINE Version# Row_format Rows# Avg_row_length# Data_length# Max_data_length# Index_length# Data_free# " +
			"Auto_increment# Create_time Update_time Check_time Collation=TABLE_COLLATION Checksum# Create_options=CREATE_OPTIONS Comment=TABLE_COMMENT"
		rows, err = h.tablesIn(database)
	case sqlparser.Column:
		if columns = "Field=COLUMN_NAME Type=COLUMN_TYPE Null=IS_NULLABLE Key=COLUMN_KEY Default=COLUMN_DEFAULT Extra=EXTRA"; show.Full {
			columns = strings.Replace(columns, " Null", " Collation=COLLATION_NAME Null", 1) + " Privileges=PRIVILEGES Comment=COLUMN_COMMENT"
		}
		var d *catalog.Definition
		if d, err = h.definition(show.Tbl, show.DbName); err == nil {
			rows = columnRows(d)
		}
	case sqlparser.Index:
		columns = "Table Non_unique# Key_name Seq_in_index# Column_name Collation Cardinality# Sub_part# Packed Null Index_type Comment Index_comment Visible Expression"
		_, err = h.definition(show.Tbl, show.DbName)
	default:
		columns = listings[show.Command].columns
		rows, err = listings[show.Command].read(h)
	}
	return columns, rows, err
}

func (h *host) tablesIn(database string) ([]row, error) {
	databases, err := h.databaseRows()
	if err != nil {
		return nil, err
	} else if !slices.ContainsFunc(databases, func(r row) bool { return r["SCHEMA_NAME"] == database }) {
		return nil, sqlerr.New("SCHEMA_NOT_FOUND", "The schema %s cannot be found.", spec.Name{database})
	}
	rows, err := forEachTable(tableRows)(h)
	return slices.DeleteFunc(rows, func(r row) bool { return r["TABLE_SCHEMA"] != database }), err
}

func (h *host) definition(table sqlparser.TableName, database sqlparser.IdentifierCS) (*catalog.Definition, error) {
	name := spec.Name{table.Name.String()}
	if qualifier := cmp.Or(database.String(), table.Qualifier.String()); qualifier != "" {
		name = slices.Insert(name, 0, qualifier)
	}
	return h.engine.Definition(h.ctx, h.reachable(name))
}

func (h *host) statusRows() ([]row, error) {
	return []row{
		{"VARIABLE_NAME": "Threads_connected", "VARIABLE_VALUE": strconv.Itoa(len(h.server.connected()))},
		{"VARIABLE_NAME": "Uptime", "VARIABLE_VALUE": secondsSince(h.server.started)},
	}, nil
}

// showCreate lays a definition out as MySQL does, since tools learn a table's columns by parsing it.
func (h *host) showCreate(table sqlparser.TableName) (spec.Statement, error) {
	d, err := h.definition(table, sqlparser.IdentifierCS{})
	if err != nil {
		return nil, err
	}
	name := strings.ToLower(table.Name.String())
	kind, text := "Table", createTable(name, d)
	if d.View != nil {
		kind, text = "View", fmt.Sprintf("CREATE ALGORITHM=UNDEFINED VIEW %s AS %s", spec.Name{name}, d.View.SQL)
	}
	shown := inline(kind+"=name text", []row{{"name": name, "text": text}})
	shown.Schema[1].Name = "Create " + kind
	return &spec.Query{Relation: shown}, nil
}

func createTable(name string, d *catalog.Definition) string {
	columns := make([]string, len(d.Columns))
	for i, column := range d.Columns {
		if columns[i] = fmt.Sprintf("  %s %s DEFAULT %s", spec.Name{column.Name}, typeName(column), cmp.Or(column.Default, "NULL")); column.Comment != "" {
			columns[i] += " COMMENT " + quote(column.Comment)
		}
	}
	text := fmt.Sprintf("CREATE TABLE %s (\n%s\n)", spec.Name{name}, strings.Join(columns, ",\n"))
	if d.Comment != "" {
		text += " COMMENT=" + quote(d.Comment)
	}
	return text
}

func quote(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", "''", "\n", `\n`).Replace(text) + "'"
}
