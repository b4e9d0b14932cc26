package engine

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/dataset"
)

// save writes a query's rows to a folder that no catalog knows, or to a table.
func (e *Engine) save(ctx context.Context, save *spec.Save) error {
	if save.Table != nil {
		return e.saveTable(ctx, save)
	}
	_, path, err := storage.Resolve(save.Path)
	if err != nil {
		return err
	}
	defer e.caches.writes.add(path)
	query, err := e.Analyze(ctx, save.Query)
	if err != nil {
		return err
	}
	t := &table{name: spec.Name{path}, Definition: &catalog.Definition{Table: &catalog.Table{
		Format: save.Format, Options: save.Options, Location: strings.TrimSuffix(path, "/"), PartitionColumns: len(save.PartitionBy),
	}}}
	if t.Columns, err = partitionLast(columnsOf(query.Schema()), save.PartitionBy, t.name); err != nil {
		return err
	}
	if save.Mode == spec.SaveOverwrite && (t.Table.Location == "" || holdsWorkingFolder(path)) {
		return sqlerr.New("UNSUPPORTED_OVERWRITE.PATH", "Cannot overwrite %s, which holds the working folder.", path)
	}
	if t.folder, err = e.folderOf(ctx, &catalog.State{}, t.Definition); err != nil {
		return err
	}
	exists, err := t.folder.Exists(ctx)
	switch {
	case err != nil:
		return err
	case exists && (save.Mode == spec.SaveIgnore || save.Mode == spec.SaveErrorIfExists):
		return refuseExisting(save.Mode, path)
	}
	dynamic, err := e.isDynamic(save.Options)
	if err != nil {
		return err
	}
	if query, err = e.assign(query, t, nil, &spec.Insert{ByName: true}); err != nil {
		return err
	}
	staging, files, err := e.stage(ctx, t, query, !exists || save.Mode == spec.SaveOverwrite)
	if err != nil {
		return err
	}
	claim := dataset.Exclusive
	if save.Mode == spec.SaveAppend {
		claim = dataset.Shared
	}
	return staging.CommitAlone(ctx, claim, !exists, func() (*dataset.Change, error) {
		change := &dataset.Change{Add: files}
		switch save.Mode {
		case spec.SaveAppend:
			return change, nil
		case spec.SaveOverwrite:
			return change, overwrite(ctx, t.folder, change, make(dataset.Selection, len(save.PartitionBy)), dynamic)
		}
		if overtaken, err := t.folder.HasFiles(ctx); err != nil || !overtaken {
			return change, err
		}
		return nil, refuseExisting(save.Mode, path)
	})
}

func refuseExisting(mode spec.SaveMode, path string) error {
	if mode == spec.SaveIgnore {
		return nil
	}
	return sqlerr.New("PATH_ALREADY_EXISTS", "Path %s already exists. Write to another, or choose the mode overwrite or append.", path)
}

func holdsWorkingFolder(path string) bool {
	working, err := os.Getwd()
	return err == nil && strings.HasPrefix(filepath.ToSlash(working)+"/", strings.TrimSuffix(path, "/")+"/")
}

func (e *Engine) saveTable(ctx context.Context, save *spec.Save) error {
	name, err := e.catalog.Qualify(save.Table)
	if err != nil {
		return err
	}
	state, err := e.catalog.Warehouse.Read(ctx)
	if err != nil {
		return err
	}
	create := &spec.CreateTable{
		At: save.At, Name: name, Format: save.Format, Options: save.Options, Location: save.Path, PartitionBy: save.PartitionBy,
		Clustering: save.Clustering, ClusterColumns: save.ClusterColumns, Properties: save.Properties,
		Query: save.Query, IfNotExists: save.Mode == spec.SaveIgnore,
	}
	if state.Find(name) == nil || save.Mode == spec.SaveIgnore || save.Mode == spec.SaveErrorIfExists {
		return e.createTable(ctx, create)
	}
	old, err := e.findTable(ctx, state, name, "Saving")
	if err != nil {
		return err
	}
	if !isLocated(save.Path, old.folder.Path) {
		return sqlerr.Unsupported("saving %s to another place than its own, %s", name, old.folder.Path)
	}
	if save.Mode == spec.SaveOverwrite {
		return e.replaceTable(ctx, state, old, create)
	}
	isNamed := func(name string, column types.Field) bool { return types.SameName(name, column.Name) }
	if save.Format != "" && save.Format != old.Table.Format || save.PartitionBy != nil && !slices.EqualFunc(save.PartitionBy, old.folder.Partitions, isNamed) {
		return sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE", "Cannot append to %s in another format, or with other partition columns, than it has.", name)
	}
	return e.insert(ctx, &spec.Insert{At: save.At, Table: name, Options: save.Options, Query: save.Query, ByName: true})
}

// replaceTable gives a table a new definition and new rows at once, in its old folder.
func (e *Engine) replaceTable(ctx context.Context, state *catalog.State, old *table, create *spec.CreateTable) error {
	query, err := e.Analyze(ctx, create.Query)
	if err != nil {
		return err
	}
	t, err := e.newTable(ctx, state, old.name, create, query)
	if err != nil {
		return err
	}
	t.Table.Location, t.Table.External, t.folder.Path = old.Table.Location, old.Table.External, old.folder.Path
	if query, err = e.assign(query, t, nil, &spec.Insert{ByName: true}); err != nil {
		return err
	}
	return e.writeTable(ctx, t, query, true, func(tx *catalog.Transaction, change *dataset.Change) error {
		if now := tx.Find(t.name); now == nil || now.ID != old.ID || now.Revision != old.Revision {
			return errConflict(t.name, "changed it")
		}
		if _, err := e.folderOf(ctx, tx.State, t.Definition); err != nil {
			return err
		}
		if err := t.folder.Clear(ctx, change, ""); err != nil {
			return err
		}
		return tx.Put(t.name, t.Definition)
	})
}
