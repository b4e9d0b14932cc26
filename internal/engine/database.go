package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/storage"
)

func (e *Engine) createDatabase(ctx context.Context, create *spec.CreateDatabase) error {
	name, err := e.catalog.DatabaseName(create.Name)
	if err != nil {
		return err
	}
	if err := catalog.CheckName(name); err != nil {
		return err
	}
	location := name + ".db"
	if create.Location != "" {
		if _, location, err = storage.Resolve(create.Location); err != nil {
			return err
		}
	}
	return e.catalog.Warehouse.Update(ctx, func(tx *catalog.Transaction) error {
		switch exists := tx.Databases[name] != nil || name == catalog.GlobalDatabase; {
		case exists && create.IfNotExists:
			return catalog.ErrUnchanged
		case exists:
			return sqlerr.New("SCHEMA_ALREADY_EXISTS", "Cannot create the schema %s because it already exists.", create.Name)
		}
		tx.Databases[name] = &catalog.Database{Location: strings.TrimSuffix(location, "/"), Comment: create.Comment, Properties: create.Properties}
		return nil
	})
}

func (e *Engine) alterDatabase(ctx context.Context, alter *spec.AlterDatabase) error {
	name, err := e.catalog.DatabaseName(alter.Name)
	if err != nil {
		return err
	}
	return e.catalog.Warehouse.Update(ctx, func(tx *catalog.Transaction) error {
		database, err := tx.Database(name)
		switch {
		case err != nil:
		case alter.Comment != nil:
			database.Comment = *alter.Comment
		case alter.Location != "": // Only new tables go there.
			_, database.Location, err = storage.Resolve(alter.Location)
			database.Location = strings.TrimSuffix(database.Location, "/")
		default:
			database.Properties = changed(database.Properties, alter.SetProperties, alter.UnsetProperties)
		}
		return err
	})
}

func (e *Engine) dropDatabase(ctx context.Context, drop *spec.DropDatabase) error {
	name, err := e.catalog.DatabaseName(drop.Name)
	if err != nil {
		return err
	}
	if name == "default" {
		return sqlerr.New("UNSUPPORTED_FEATURE.DROP_DATABASE", "The default database cannot be dropped.")
	}
	var location string
	err = e.catalog.Warehouse.Update(ctx, func(tx *catalog.Transaction) error {
		database, err := tx.Database(name)
		switch {
		case err != nil && drop.IfExists:
			return catalog.ErrUnchanged
		case err != nil:
			return err
		case len(database.Objects)+len(database.Functions) > 0 && !drop.Cascade:
			return sqlerr.New("SCHEMA_NOT_EMPTY", "Cannot drop the schema %s, which holds tables, views or functions. Add CASCADE to drop them too.", drop.Name)
		}
		for _, d := range database.Objects {
			if err := e.dropFiles(ctx, tx, d); err != nil {
				return err
			}
		}
		location = database.Location
		delete(tx.Databases, name)
		return nil
	})
	if files, folder, missing := storage.Resolve(e.catalog.Warehouse.Resolve(location)); err == nil && missing == nil && location != "" {
		_ = files.RemoveEmpty(ctx, folder) // The database is gone either way.
	}
	return err
}

// database returns the database of a name, or the current one for nil.
func (e *Engine) database(ctx context.Context, name spec.Name) (string, *catalog.Database, error) {
	key, err := e.catalog.DatabaseName(name)
	if err != nil {
		return "", nil, err
	}
	state, err := e.catalog.Warehouse.Read(ctx)
	if err != nil {
		return "", nil, err
	}
	database, err := state.Database(key)
	return key, database, err
}

func (e *Engine) use(ctx context.Context, name spec.Name) error {
	if len(name) == 1 && strings.EqualFold(name[0], e.catalog.Current()[0]) {
		return nil
	}
	key, _, err := e.database(ctx, name)
	if err == nil {
		e.catalog.Use(key)
	}
	return err
}

func (e *Engine) showDatabases(ctx context.Context, show *spec.ShowDatabases) (spec.Relation, error) {
	if show.Current {
		return textRows([]string{"catalog", "namespace"}, e.catalog.Current()), nil
	}
	pattern, err := compilePattern(show.Pattern)
	if err != nil {
		return nil, err
	}
	state, err := e.catalog.Warehouse.Read(ctx)
	if err != nil {
		return nil, err
	}
	heading, names := "namespace", slices.Sorted(maps.Keys(state.Databases))
	if show.Catalogs {
		heading, names = "catalog", e.catalog.Current()[:1]
	}
	return textColumn(heading, slices.DeleteFunc(names, func(name string) bool { return !pattern.MatchString(name) })), nil
}

func (e *Engine) describeDatabase(ctx context.Context, describe *spec.DescribeDatabase) (spec.Relation, error) {
	key, database, err := e.database(ctx, describe.Name)
	if err != nil {
		return nil, err
	}
	rows := [][]string{
		{"Catalog Name", e.catalog.Current()[0]}, {"Namespace Name", key}, {"Comment", database.Comment},
		{"Location", e.catalog.Warehouse.Resolve(database.Location)},
	}
	if describe.Extended {
		rows = append(rows, []string{"Properties", listProperties(database.Properties)})
	}
	return textRows([]string{"info_name", "info_value"}, rows...), nil
}
