package mysqlserver

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
)

const engineName = "gosql"

// row has values by the names of information_schema's columns. What it lacks is NULL.
type row map[string]string

// inline returns rows as a table. Spaces part the columns. NAME# holds numbers, and Heading=NAME has another name.
func inline(columns string, rows []row) *spec.Local {
	table := &spec.Local{Rows: &vector.Batch{Len: len(rows)}}
	for column := range strings.FieldsSeq(columns) {
		column, isNumber := strings.CutSuffix(column, "#")
		heading, key, _ := strings.Cut(column, "=")
		values := vector.Nulls(types.String, len(rows))
		if isNumber {
			values = vector.Nulls(types.Long, len(rows))
		}
		for i, row := range rows {
			text, ok := row[cmp.Or(key, heading)]
			if !ok {
				continue
			}
			if values.Validity().Set(i); isNumber {
				values.Values[int64]()[i], _ = strconv.ParseInt(text, 10, 64)
			} else {
				values.SetBytes(i, []byte(text))
			}
		}
		table.Schema, table.Rows.Columns = append(table.Schema, types.Field{Name: heading, Type: values.Type}), append(table.Rows.Columns, values)
	}
	return table
}

// systemTable is a table of information_schema.
type systemTable struct {
	columns string // for inline
	rows    func(*host) ([]row, error)
}

func (t systemTable) read(h *host) ([]row, error) {
	if t.rows == nil {
		return nil, nil
	}
	return t.rows(h)
}

func always(rows ...row) func(*host) ([]row, error) {
	return func(*host) ([]row, error) { return rows, nil }
}

const (
	tableKey      = "TABLE_CATALOG TABLE_SCHEMA TABLE_NAME "
	constraintKey = "CONSTRAINT_CATALOG CONSTRAINT_SCHEMA CONSTRAINT_NAME "
	typeColumns   = "DATA_TYPE CHARACTER_MAXIMUM_LENGTH# CHARACTER_OCTET_LENGTH# NUMERIC_PRECISION# NUMERIC_SCALE# DATETIME_PRECISION# CHARACTER_SET_NAME COLLATION_NAME "
)

// informationSchema has the tables that tools ask for. Those of what gosql lacks, such as keys, are empty.
var informationSchema = map[string]systemTable{
	"schemata": {"CATALOG_NAME SCHEMA_NAME DEFAULT_CHARACTER_SET_NAME DEFAULT_COLLATION_NAME SQL_PATH DEFAULT_ENCRYPTION", (*host).databaseRows},
	"tables": {tableKey + "TABLE_TYPE ENGINE VERSION# ROW_FORMAT TABLE_ROWS# AVG_ROW_LENGTH# DATA_LENGTH# MAX_DATA_LENGTH# INDEX_LENGTH# DATA_FREE# " +
		"AUTO_INCREMENT# CREATE_TIME UPDATE_TIME CHECK_TIME TABLE_COLLATION CHECKSUM# CREATE_OPTIONS TABLE_COMMENT", forEachTable(tableRows)},
	"columns": {tableKey + "COLUMN_NAME ORDINAL_POSITION# COLUMN_DEFAULT IS_NULLABLE " + typeColumns +
		"COLUMN_TYPE COLUMN_KEY EXTRA PRIVILEGES COLUMN_COMMENT GENERATION_EXPRESSION SRS_ID#", forEachTable(columnRows)},
	"views":       {tableKey + "VIEW_DEFINITION CHECK_OPTION IS_UPDATABLE DEFINER SECURITY_TYPE CHARACTER_SET_CLIENT COLLATION_CONNECTION", forEachTable(viewRows)},
	"processlist": {"ID# USER HOST DB COMMAND TIME# STATE INFO", (*host).processRows},
	"engines": {"ENGINE SUPPORT COMMENT TRANSACTIONS XA SAVEPOINTS",
		always(row{"ENGINE": engineName, "SUPPORT": "DEFAULT", "COMMENT": "Tables of files", "TRANSACTIONS": "NO", "XA": "NO", "SAVEPOINTS": "NO"})},
	"character_sets": {"CHARACTER_SET_NAME DEFAULT_COLLATE_NAME DESCRIPTION MAXLEN#",
		always(row{"CHARACTER_SET_NAME": charset, "DEFAULT_COLLATE_NAME": collation, "DESCRIPTION": "UTF-8", "MAXLEN": "4"})},
	"collations": {"COLLATION_NAME CHARACTER_SET_NAME ID# IS_DEFAULT IS_COMPILED SORTLEN# PAD_ATTRIBUTE",
		always(row{"COLLATION_NAME": collation, "CHARACTER_SET_NAME": charset, "ID": strconv.Itoa(collationID), "IS_DEFAULT": "Yes", "IS_COMPILED": "Yes", "SORTLEN": "1", "PAD_ATTRIBUTE": "NO PAD"})},

	"keywords": {columns: "WORD RESERVED#"},
	"statistics": {columns: tableKey + "NON_UNIQUE# INDEX_SCHEMA INDEX_NAME SEQ_IN_INDEX# COLUMN_NAME COLLATION CARDINALITY# SUB_PART# PACKED NULLABLE " +
		"INDEX_TYPE COMMENT INDEX_COMMENT IS_VISIBLE EXPRESSION"},
	"key_column_usage": {columns: constraintKey + tableKey + "COLUMN_NAME ORDINAL_POSITION# POSITION_IN_UNIQUE_CONSTRAINT# " +
		"REFERENCED_TABLE_SCHEMA REFERENCED_TABLE_NAME REFERENCED_COLUMN_NAME"},
	"table_constraints": {columns: constraintKey + "TABLE_SCHEMA TABLE_NAME CONSTRAINT_TYPE ENFORCED"},
	"check_constraints": {columns: constraintKey + "CHECK_CLAUSE"},
	"referential_constraints": {columns: constraintKey + "UNIQUE_CONSTRAINT_CATALOG UNIQUE_CONSTRAINT_SCHEMA UNIQUE_CONSTRAINT_NAME MATCH_OPTION " +
		"UPDATE_RULE DELETE_RULE TABLE_NAME REFERENCED_TABLE_NAME"},
	"partitions": {columns: tableKey + "PARTITION_NAME SUBPARTITION_NAME PARTITION_ORDINAL_POSITION# SUBPARTITION_ORDINAL_POSITION# PARTITION_METHOD " +
		"SUBPARTITION_METHOD PARTITION_EXPRESSION SUBPARTITION_EXPRESSION PARTITION_DESCRIPTION TABLE_ROWS# PARTITION_COMMENT"},
	"routines": {columns: "SPECIFIC_NAME ROUTINE_CATALOG ROUTINE_SCHEMA ROUTINE_NAME ROUTINE_TYPE " + typeColumns +
		"DTD_IDENTIFIER ROUTINE_BODY ROUTINE_DEFINITION IS_DETERMINISTIC SECURITY_TYPE CREATED LAST_ALTERED ROUTINE_COMMENT DEFINER"},
	"parameters": {columns: "SPECIFIC_CATALOG SPECIFIC_SCHEMA SPECIFIC_NAME ORDINAL_POSITION# PARAMETER_MODE PARAMETER_NAME " + typeColumns + "DTD_IDENTIFIER ROUTINE_TYPE"},
	"triggers": {columns: "TRIGGER_CATALOG TRIGGER_SCHEMA TRIGGER_NAME EVENT_MANIPULATION EVENT_OBJECT_CATALOG EVENT_OBJECT_SCHEMA EVENT_OBJECT_TABLE " +
		"ACTION_ORDER# ACTION_STATEMENT ACTION_TIMING CREATED DEFINER"},
	"events":            {columns: "EVENT_CATALOG EVENT_SCHEMA EVENT_NAME DEFINER EVENT_DEFINITION EVENT_TYPE STATUS CREATED EVENT_COMMENT"},
	"table_privileges":  {columns: "GRANTEE " + tableKey + "PRIVILEGE_TYPE IS_GRANTABLE"},
	"column_privileges": {columns: "GRANTEE " + tableKey + "COLUMN_NAME PRIVILEGE_TYPE IS_GRANTABLE"},
}

func (h *host) databaseRows() (rows []row, err error) {
	all, err := h.engine.Definitions(h.ctx)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		rows = append(rows, row{"CATALOG_NAME": "def", "SCHEMA_NAME": name, "DEFAULT_CHARACTER_SET_NAME": charset, "DEFAULT_COLLATION_NAME": collation, "DEFAULT_ENCRYPTION": "NO"})
	}
	return rows, err
}

// forEachTable joins the rows that tell of each table and view, and says in each whose it is.
func forEachTable(rowsOf func(*catalog.Definition) []row) func(*host) ([]row, error) {
	return func(h *host) (rows []row, err error) {
		all, err := h.engine.Definitions(h.ctx)
		for _, database := range slices.Sorted(maps.Keys(all)) {
			for _, name := range slices.Sorted(maps.Keys(all[database])) {
				for _, r := range rowsOf(all[database][name]) {
					r["TABLE_CATALOG"], r["TABLE_SCHEMA"], r["TABLE_NAME"] = "def", database, name
					rows = append(rows, r)
				}
			}
		}
		return rows, err
	}
}

func tableRows(d *catalog.Definition) []row {
	if d.Table == nil {
		return []row{{"TABLE_TYPE": "VIEW", "TABLE_COMMENT": d.Comment}}
	}
	return []row{{"TABLE_TYPE": "BASE TABLE", "TABLE_COMMENT": d.Comment, "ENGINE": engineName, "TABLE_COLLATION": collation, "CREATE_OPTIONS": ""}}
}

func viewRows(d *catalog.Definition) []row {
	if d.Table != nil {
		return nil
	}
	r := row{"CHECK_OPTION": "NONE", "IS_UPDATABLE": "NO", "CHARACTER_SET_CLIENT": charset, "COLLATION_CONNECTION": collation}
	if d.View != nil {
		r["VIEW_DEFINITION"] = d.View.SQL
	}
	return []row{r}
}

func typeName(column catalog.Column) string {
	switch {
	case column.Padded:
		return fmt.Sprintf("char(%d)", column.MaxLength)
	case column.MaxLength > 0:
		return fmt.Sprintf("varchar(%d)", column.MaxLength)
	}
	return columnTypeOf(column.Type).name
}

func columnRows(d *catalog.Definition) (rows []row) {
	for i, column := range d.Columns {
		t, name := columnTypeOf(column.Type), typeName(column)
		bareName, _, _ := strings.Cut(name, "(")
		r := row{
			"COLUMN_NAME": column.Name, "ORDINAL_POSITION": strconv.Itoa(i + 1), "IS_NULLABLE": "YES", "DATA_TYPE": bareName, "COLUMN_TYPE": name,
			"COLUMN_KEY": "", "EXTRA": "", "PRIVILEGES": "select,insert", "COLUMN_COMMENT": column.Comment, "GENERATION_EXPRESSION": "",
		}
		if column.Default != "" {
			r["COLUMN_DEFAULT"] = column.Default
		}
		switch {
		case t.name == "text":
			length := cmp.Or(column.MaxLength, math.MaxUint16)
			r["CHARACTER_MAXIMUM_LENGTH"], r["CHARACTER_OCTET_LENGTH"] = strconv.Itoa(length), strconv.Itoa(4*length)
			r["CHARACTER_SET_NAME"], r["COLLATION_NAME"] = charset, collation
		case column.Type.IsFloating():
			r["NUMERIC_PRECISION"] = strconv.Itoa(t.digits)
		case t.digits > 0:
			r["NUMERIC_PRECISION"], r["NUMERIC_SCALE"] = strconv.Itoa(t.digits), strconv.Itoa(int(t.decimals))
		case t.decimals > 0:
			r["DATETIME_PRECISION"] = strconv.Itoa(int(t.decimals))
		}
		rows = append(rows, r)
	}
	return rows
}

func (h *host) processRows() (rows []row, _ error) {
	for _, c := range h.server.connected() {
		now := c.activity.Load()
		r := row{
			"ID": strconv.FormatInt(c.wire.ID(), 10), "USER": c.wire.User, "HOST": c.wire.RemoteAddr().String(), "DB": now.database,
			"COMMAND": "Sleep", "TIME": secondsSince(now.since), "STATE": "",
		}
		if now.interrupt != nil {
			r["COMMAND"], r["STATE"], r["INFO"] = "Query", "executing", now.text
		}
		rows = append(rows, r)
	}
	return rows, nil
}

func secondsSince(then time.Time) string { return strconv.Itoa(int(time.Since(then) / time.Second)) }
