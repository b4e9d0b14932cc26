package engine

import (
	"context"
	"fmt"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// Execute carries out a command and returns its result, which has no columns if there is nothing
// to tell. Of a query it only returns the relation, for Analyze.
func (e *Engine) Execute(ctx context.Context, statement spec.Statement) (spec.Relation, error) {
	result, err := e.execute(ctx, statement)
	if err != nil {
		return nil, sqlerr.Place(err, statement.Span())
	}
	return result, nil
}

func (e *Engine) execute(ctx context.Context, statement spec.Statement) (spec.Relation, error) {
	switch s := statement.(type) {
	case *spec.Query:
		return s.Relation, nil
	case *spec.Set:
		if e.catalog.Variable(strings.Split(s.Key, ".")) != nil {
			return nil, sqlerr.New("UNSUPPORTED_FEATURE.SET_VARIABLE_USING_SET", "%s is a variable. Change it with SET VAR.", s.Key)
		}
		value := s.Value
		if s.Key == timeZoneKey && value == spec.LocalTimeZone {
			value = systemTimeZone()
		}
		return textRows(settingColumns, []string{s.Key, redact(s.Key, value)}), e.Set(s.Key, value)
	case *spec.ShowSettings:
		return e.showSettings(s.Key), nil
	case *spec.Reset:
		if s.Key != "" {
			return textRows(nil), e.Reset(s.Key)
		}
		e.resetAll()
		return textRows(nil), nil
	case *spec.ExecuteImmediate:
		return e.executeImmediate(ctx, s)
	case *spec.ShowFunctions:
		return e.showFunctions(ctx, s)
	case *spec.DescribeFunction:
		return e.describeFunction(ctx, s.Name)
	case *spec.Explain:
		return e.explain(ctx, s)
	case *spec.DescribeQuery:
		query, err := e.Analyze(ctx, s.Query)
		if err != nil {
			return nil, err
		}
		columns := query.columns()
		for i := range columns { // To a query, CHAR and VARCHAR are STRING.
			columns[i].MaxLength, columns[i].Padded = 0, false
		}
		return new(description).addColumns(columns).relation(), nil
	case *spec.DescribeTable:
		return e.describeTable(ctx, s)
	case *spec.ShowTables:
		return e.showTables(ctx, s)
	case *spec.ShowTable:
		return e.showTable(ctx, s)
	case *spec.ShowDatabases:
		return e.showDatabases(ctx, s)
	case *spec.DescribeDatabase:
		return e.describeDatabase(ctx, s)
	}
	return textRows(nil), e.perform(ctx, statement)
}

// perform carries out a command that has no result.
func (e *Engine) perform(ctx context.Context, statement spec.Statement) error {
	switch s := statement.(type) {
	case *spec.CreateView:
		return e.createView(ctx, s)
	case *spec.CreateTable:
		return e.createTable(ctx, s)
	case *spec.Drop:
		e.uncache(s.Name)
		return e.drop(ctx, s)
	case *spec.Insert:
		return e.insert(ctx, s)
	case *spec.Inserts:
		return e.insertEach(ctx, s.List)
	case *spec.AlterDatabase:
		return e.alterDatabase(ctx, s)
	case *spec.Save:
		return e.save(ctx, s)
	case *spec.Truncate:
		return e.truncate(ctx, s)
	case *spec.Alter:
		return e.alter(ctx, s)
	case *spec.CreateDatabase:
		return e.createDatabase(ctx, s)
	case *spec.DropDatabase:
		return e.dropDatabase(ctx, s)
	case *spec.Use:
		return e.use(ctx, s.Database)
	case *spec.CreateFunction:
		return e.createFunction(ctx, s)
	case *spec.DropFunction:
		return e.dropFunction(ctx, s)
	case *spec.DeclareVariable:
		return e.declare(ctx, s)
	case *spec.SetVariables:
		return e.setVariables(ctx, s)
	case *spec.DropVariable:
		return e.dropVariable(s)
	case *spec.Cache:
		return e.cache(ctx, s)
	case *spec.Refresh:
		return e.refresh(ctx, s)
	}
	return fmt.Errorf("engine: unknown statement %T", statement)
}

func (e *Engine) explain(ctx context.Context, explain *spec.Explain) (spec.Relation, error) {
	statement, ok := explain.Statement.(*spec.Query)
	if !ok {
		return nil, sqlerr.Unsupported("EXPLAIN of a command")
	}
	query, err := e.Analyze(ctx, statement.Relation)
	if err != nil {
		return nil, err
	}
	text, err := query.Explain(ctx, explain.Mode)
	return textRows([]string{"plan"}, []string{strings.TrimSuffix(text, "\n")}), err
}
