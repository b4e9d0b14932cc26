package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql"
	"github.com/gosql/gosql/sql/spark"
)

func (e *Engine) createFunction(ctx context.Context, create *spec.CreateFunction) (err error) {
	s, name := e.settings.Load(), spec.Name{strings.ToLower(create.Name[0])}
	if !create.Temporary {
		if name, err = e.catalog.Qualify(create.Name); err != nil {
			return err
		}
	}
	last := name[len(name)-1]
	errExists := sqlerr.New("ROUTINE_ALREADY_EXISTS", "Cannot create the function %s because it already exists. Drop it, or replace it.", name)
	if create.Temporary && analyzer.IsBuiltin(last) {
		return sqlerr.New("ROUTINE_ALREADY_EXISTS", "Cannot create the function %s because it is built in. Choose another name.", name)
	} else if strings.Contains(last, ".") {
		return sqlerr.Unsupported("a dot in a function's name")
	}
	f := &catalog.Function{Function: create.Function, Name: name, Text: create.Text, ANSI: s.ansi, TimeZone: s.timeZone, Qualified: map[string]spec.Name{}}
	names := defining{Catalog: e.catalog, view: &catalog.Entry{Name: name, Qualified: f.Qualified}, function: true}
	if err := analyzer.CheckFunction(catalog.ForStatement(ctx), f, names, e.env()); err != nil {
		return err
	}
	if create.Temporary {
		if e.catalog.TemporaryFunctions()[last] != nil && !create.Replace {
			return errExists
		}
		e.catalog.PutFunction(last, f)
		return nil
	}
	stored := &catalog.View{SQL: create.Text, Dialect: sql.DefaultDialect, Syntax: s.syntax(), ANSI: s.ansi, TimeZone: s.timeZone, Qualified: f.Qualified}
	if _, err := spark.ParseFunction(stored.SQL, spark.Options{Settings: stored.Syntax}); err != nil {
		return sqlerr.Unsupported("a parameter marker or a computed IDENTIFIER in a lasting function")
	}
	return e.catalog.Warehouse.Update(ctx, func(tx *catalog.Transaction) error {
		database, err := tx.Database(name[1])
		switch {
		case err != nil:
			return err
		case database.Functions == nil:
			database.Functions = map[string]*catalog.View{}
		case database.Functions[last] != nil && create.IfNotExists:
			return catalog.ErrUnchanged
		case database.Functions[last] != nil && !create.Replace:
			return errExists
		}
		database.Functions[last] = stored
		return nil
	})
}

// RegisterFunction gives a function a name, in lower case, for the rest of the session. It replaces any other.
func (e *Engine) RegisterFunction(name string, definition *spec.Function) error {
	if analyzer.IsBuiltin(name) || name == "" || strings.Contains(name, ".") {
		return sqlerr.New("ROUTINE_ALREADY_EXISTS", "A function cannot be named %s, which is built in or has a dot.", spec.Name{name})
	}
	s := e.settings.Load()
	e.catalog.PutFunction(name, &catalog.Function{Function: definition, Name: spec.Name{name}, Text: "a Go function", ANSI: s.ansi, TimeZone: s.timeZone})
	return nil
}

func (e *Engine) dropFunction(ctx context.Context, drop *spec.DropFunction) error {
	var missing error
	if !drop.IfExists {
		missing = sqlerr.New("ROUTINE_NOT_FOUND", "The function %s cannot be found.", drop.Name)
	}
	if short := strings.ToLower(drop.Name[0]); drop.Temporary {
		if len(drop.Name) > 1 || e.catalog.TemporaryFunctions()[short] == nil {
			return missing
		}
		e.catalog.PutFunction(short, nil)
		return nil
	}
	name, err := e.catalog.Qualify(drop.Name)
	if err != nil {
		return err
	}
	return e.catalog.Warehouse.Update(ctx, func(tx *catalog.Transaction) error {
		if database := tx.Databases[name[1]]; database != nil && database.Functions[name[2]] != nil {
			delete(database.Functions, name[2])
			return nil
		} else if missing != nil {
			return missing
		}
		return catalog.ErrUnchanged
	})
}

func (e *Engine) showFunctions(ctx context.Context, show *spec.ShowFunctions) (spec.Relation, error) {
	key, database, err := e.database(ctx, show.Database)
	if err != nil {
		return nil, err
	}
	var names []string
	if show.System {
		names = slices.Collect(maps.Keys(function.Documented()))
	}
	if show.User {
		names = slices.AppendSeq(names, maps.Keys(e.catalog.TemporaryFunctions()))
		for _, name := range database.FunctionNames() {
			names = append(names, e.catalog.Current()[0]+"."+key+"."+name)
		}
	}
	slices.Sort(names)
	var rows [][]string
	pattern, err := compilePattern(cmp.Or(show.Pattern, "*"))
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if pattern.MatchString(name[strings.LastIndex(name, ".")+1:]) {
			rows = append(rows, []string{name})
		}
	}
	return textRows([]string{"function"}, rows...), nil
}

func (e *Engine) describeFunction(ctx context.Context, name spec.Name) (spec.Relation, error) {
	columns, short := []string{"function_desc"}, strings.ToLower(strings.Join(name, "."))
	if builtin := function.Documented()[short]; builtin != nil {
		rows := [][]string{{"Function: " + short}, {"Usage: " + builtin.Doc}}
		for _, example := range builtin.Examples {
			rows = append(rows, []string{"Example: SELECT " + example.SQL + " gives " + example.Result})
		}
		return textRows(columns, rows...), nil
	}
	f, err := e.catalog.Function(ctx, name)
	if err != nil {
		return nil, err
	} else if f == nil {
		return nil, sqlerr.New("UNRESOLVED_ROUTINE", "Cannot resolve routine %s.", name)
	}
	return textRows(columns, []string{"Function: " + strings.Join(f.Name, ".")}, []string{"Definition: " + f.Text}), nil
}
