package mysql

import (
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/planner/spec"
)

func (l *lowerer) statement(statement sqlparser.Statement) spec.Statement {
	switch s := statement.(type) {
	case sqlparser.TableStatement:
		return &spec.Query{Relation: l.query(s)}
	case *sqlparser.Insert:
		return l.insert(s)
	case *sqlparser.CreateView:
		l.host = nil // A view outlasts what the host says now.
		l.refuseIf(s.Algorithm != "", "ALGORITHM")
		l.refuseIf(s.Definer != nil, "DEFINER")
		l.refuseIf(s.Security != "", "SQL SECURITY")
		l.refuseIf(s.CheckOption != "", "WITH CHECK OPTION")
		return &spec.CreateView{Name: tableName(s.ViewName), Columns: columnNames(s.Columns), Query: l.query(s.Select), Text: sqlparser.String(s.Select), Replace: s.IsReplace}
	case *sqlparser.CreateTable:
		return l.createTable(s)
	case *sqlparser.DropTable:
		l.refuseIf(s.Temp, "DROP TEMPORARY TABLE")
		return l.drop(s.FromTables, &spec.Drop{IfExists: s.IfExists})
	case *sqlparser.DropView:
		return l.drop(s.FromTables, &spec.Drop{View: true, IfExists: s.IfExists})
	case *sqlparser.ExplainStmt:
		l.refuseIf(s.Type == sqlparser.AnalyzeType, "EXPLAIN ANALYZE")
		l.refuseIf(s.Type != sqlparser.EmptyType && s.Type != sqlparser.TreeType, "EXPLAIN FORMAT="+strings.ToUpper(s.Type.ToString()))
		return &spec.Explain{Statement: l.statement(s.Statement)}
	case *sqlparser.ExplainTab:
		l.refuseIf(s.Wild != "", "DESCRIBE of a column")
		return &spec.DescribeTable{Name: tableName(s.Table)}
	case *sqlparser.Show:
		if show, ok := s.Internal.(*sqlparser.ShowBasic); ok && (show.Command == sqlparser.Table || show.Command == sqlparser.Column) {
			return l.show(show)
		} else if ok && show.Command == sqlparser.Database && show.Filter == nil {
			return &spec.ShowDatabases{Pattern: "*"}
		}
	case *sqlparser.Set:
		l.refuse("SET of a variable, as opposed to a setting such as spark.sql.session.timeZone,")
	case *sqlparser.CommentOnly:
		l.fail(l.syntaxError(sqlparser.ErrEmpty))
	case *sqlparser.Use:
		return &spec.Use{Database: spec.Name{s.DBName.String()}}
	case *sqlparser.CreateDatabase:
		l.refuseIf(len(s.CreateOptions) > 0, "options of a database")
		return &spec.CreateDatabase{Name: spec.Name{s.DBName.String()}, IfNotExists: s.IfNotExists}
	case *sqlparser.DropDatabase:
		return &spec.DropDatabase{Name: spec.Name{s.DBName.String()}, IfExists: s.IfExists, Cascade: true}
	case *sqlparser.TruncateTable:
		return &spec.Truncate{Table: tableName(s.Table)}
	case *sqlparser.Update, *sqlparser.Delete, *sqlparser.CallProc:
		l.refuse("the command " + outline(statement))
	}
	var words []string
	for _, t := range l.tokens[:min(len(l.tokens), 2)] {
		words = append(words, strings.ToUpper(t.word))
	}
	l.refuse("the command " + strings.TrimSpace(strings.Join(words, " ")))
	return &spec.Query{}
}

func (l *lowerer) insert(s *sqlparser.Insert) spec.Statement {
	l.refuseIf(s.Action != sqlparser.InsertAct, "the command REPLACE")
	l.refuseIf(bool(s.Ignore), "INSERT IGNORE")
	l.refuseIf(len(s.Partitions) > 0, "PARTITION")
	l.refuseIf(s.OnDup != nil, "ON DUPLICATE KEY UPDATE")
	l.refuseIf(s.RowAlias != nil, "an alias for the inserted row")
	name, err := s.Table.TableName()
	l.fail(err)
	insert := &spec.Insert{Table: tableName(name), Columns: columnNames(s.Columns)}
	switch rows := s.Rows.(type) {
	case sqlparser.Values:
		insert.Query = l.values(rows)
	case sqlparser.TableStatement:
		insert.Query = l.query(rows)
	default:
		l.refuse(outline(rows))
	}
	return insert
}

func (l *lowerer) createTable(s *sqlparser.CreateTable) spec.Statement {
	l.refuseIf(s.Temp, "CREATE TEMPORARY TABLE")
	l.refuseIf(s.OptLike != nil, "CREATE TABLE LIKE")
	l.refuseIf(s.IgnoreOrReplace != sqlparser.NoIgnoreOrReplace, "IGNORE or REPLACE in CREATE TABLE")
	table := &spec.CreateTable{Name: tableName(s.Table), IfNotExists: s.IfNotExists}
	if s.Select != nil {
		table.Query = l.query(s.Select)
	}
	if definition := s.TableSpec; definition != nil {
		l.refuseIf(len(definition.Indexes) > 0, "keys and indexes")
		l.refuseIf(len(definition.Constraints) > 0, "table constraints")
		l.refuseIf(definition.PartitionOption != nil, "PARTITION BY")
		l.refuseIf(len(definition.Columns) > 0 && s.Select != nil, "column definitions in CREATE TABLE AS SELECT")
		for _, column := range definition.Columns {
			table.Columns = append(table.Columns, l.columnDefinition(column))
		}
		for _, option := range definition.Options {
			if strings.EqualFold(option.Name, "comment") && option.Value != nil {
				table.Comment = option.Value.Val
			} else {
				l.refuse("the table option " + strings.ToUpper(option.Name))
			}
		}
	}
	l.refuseIf(table.Columns == nil && table.Query == nil, "a table without columns")
	return table
}

func (l *lowerer) drop(names sqlparser.TableNames, drop *spec.Drop) spec.Statement {
	l.refuseIf(len(names) > 1, "DROP of several tables or views at once")
	drop.Name = tableName(names[0])
	return drop
}

// show lowers SHOW TABLES and SHOW COLUMNS.
func (l *lowerer) show(s *sqlparser.ShowBasic) spec.Statement {
	l.refuseIf(s.Full, "SHOW FULL")
	l.refuseIf(s.Limit != nil, "SHOW ... LIMIT")
	if s.Command == sqlparser.Column {
		l.refuseIf(s.Filter != nil, "SHOW COLUMNS with LIKE or WHERE")
		if !s.DbName.IsEmpty() {
			s.Tbl.Qualifier = s.DbName
		}
		return &spec.DescribeTable{Name: tableName(s.Tbl)}
	}
	show := &spec.ShowTables{Database: tableName(sqlparser.TableName{Name: s.DbName}), Pattern: "*"}
	if s.Filter != nil {
		l.refuseIf(s.Filter.Filter != nil, "SHOW TABLES WHERE")
		l.refuseIf(strings.ContainsAny(s.Filter.Like, "*|."), "*, | or . in the pattern of SHOW TABLES")
		show.Pattern = strings.NewReplacer(`\_`, "_", `\%`, "%", "%", "*", "_", ".").Replace(s.Filter.Like)
	}
	return show
}
