package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/storage/dataset"
)

func (e *Engine) insert(ctx context.Context, insert *spec.Insert) error {
	// The table is found before the query's files are, so that a write between the two is a conflict.
	state, err := e.catalog.Warehouse.Read(ctx)
	if err != nil {
		return err
	}
	t, err := e.findTable(ctx, state, insert.Table, "INSERT")
	if err != nil {
		return err
	}
	static, err := e.selection(ctx, t, insert.Partition)
	if err != nil {
		return err
	}
	if t.defaults, err = e.defaults(ctx, t); err != nil {
		return err
	}
	query, err := e.Analyze(ctx, withDefaults(insert.Query, t.filledColumns(insert)))
	if err != nil {
		return err
	}
	if query, err = e.assign(query, t, static, insert); err != nil {
		return err
	}
	if t, err = t.withOptions(insert.Options); err != nil {
		return err
	}
	dynamic, err := e.isDynamic(t.Table.Options)
	if err != nil {
		return err
	}
	return e.writeTable(ctx, t, query, false, func(tx *catalog.Transaction, change *dataset.Change) error {
		now := tx.Find(t.name)
		switch {
		case now == nil || now.ID != t.ID:
			return errConflict(t.name, "dropped, renamed or moved it")
		case !slices.EqualFunc(now.Columns, t.Columns, func(a, b catalog.Column) bool { return a.Name == b.Name && a.Type.Equal(b.Type) }):
			return errConflict(t.name, "changed its columns")
		case insert.Overwrite && now.Revision != t.Revision:
			return errConflict(t.name, "wrote to it")
		}
		now.Revision++
		if _, err := e.folderOf(ctx, tx.State, now); err != nil {
			return err
		}
		if insert.Overwrite {
			if err := overwrite(ctx, t.folder, change, static, dynamic); err != nil {
				return err
			}
		}
		if len(static) == 0 || slices.Contains(static, nil) {
			return nil
		}
		partition, err := t.folder.NameOf(static) // It is there afterwards, even if it gets no rows.
		change.MakeFolders = []string{partition}
		return err
	})
}

// insertEach commits one INSERT after another. None reads what those before it wrote.
func (e *Engine) insertEach(ctx context.Context, inserts []spec.Statement) error {
	ctx = catalog.ForStatement(ctx)
	for _, insert := range inserts {
		if _, err := e.Execute(ctx, insert); err != nil {
			return err
		}
	}
	return nil
}

// withOptions returns the table as one write sees it. The table's own options say how its files are read, so few may differ.
func (t *table) withOptions(given map[string]string) (*table, error) {
	stored, definition := *t.Table, *t.Definition
	stored.Options, definition.Table = changed(stored.Options, nil, nil), &stored
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains([]string{"compression", "maxrecordsperfile", "partitionoverwritemode"}, name) && given[name] != stored.Options[name] {
			return nil, sqlerr.New("INVALID_OPTIONS", "The option %s differs from that of %s, by which its files are read.", name, t.name)
		}
		stored.Options[name] = given[name]
	}
	return &table{name: t.name, Definition: &definition, folder: t.folder}, nil
}

func errConflict(name spec.Name, deed string) error {
	return sqlerr.New("CONCURRENT_WRITE", "Nothing was written to %s, because another statement %s meanwhile. Run this one again.", name, deed)
}

// isDynamic reports whether an overwrite spares the partitions that get no rows.
func (e *Engine) isDynamic(options map[string]string) (bool, error) {
	mode := strings.ToLower(cmp.Or(options["partitionoverwritemode"], e.settings.Load().overwriteMode))
	if mode != "static" && mode != "dynamic" {
		return false, sqlerr.New("INVALID_OPTIONS", "The option partitionOverwriteMode takes static or dynamic, not '%s'.", mode)
	}
	return mode == "dynamic", nil
}

// overwrite adds to a change the removal of the rows that it replaces.
func overwrite(ctx context.Context, folder dataset.Folder, change *dataset.Change, static dataset.Selection, dynamic bool) (err error) {
	replaced := []string{""}
	switch {
	case dynamic && slices.Contains(static, nil):
		replaced, err = folder.Holding(ctx, change.Add)
	case !static.IsAll():
		replaced, err = folder.Select(ctx, static)
	}
	if err != nil {
		return err
	}
	return folder.Clear(ctx, change, replaced...)
}

// writeTable writes a query's rows to a table's folder, and commits them with whatever edit does.
func (e *Engine) writeTable(ctx context.Context, t *table, query *Query, isNew bool, edit func(*catalog.Transaction, *dataset.Change) error) error {
	staging, files, err := e.stage(ctx, t, query, isNew)
	if err != nil {
		return err
	}
	staged := false
	err = e.catalog.Warehouse.Update(ctx, func(tx *catalog.Transaction) error {
		change := &dataset.Change{Add: files}
		err := edit(tx, change)
		if staged = err == nil; !staged {
			return err
		}
		return tx.Stage(staging, change)
	})
	if _, doubt := errors.AsType[*catalog.DoubtError](err); !doubt && (err != nil || !staged) {
		_ = staging.Abort(ctx, isNew) // The first fault matters, and no reader sees what is left.
	}
	return err
}

func (e *Engine) truncate(ctx context.Context, truncate *spec.Truncate) error {
	return e.catalog.Warehouse.Update(ctx, func(tx *catalog.Transaction) error {
		t, err := e.findTable(ctx, tx.State, truncate.Table, "TRUNCATE TABLE")
		if err != nil {
			return err
		}
		if t.Table.External {
			return sqlerr.New("UNSUPPORTED_FEATURE.TABLE_OPERATION", "%s is an external table, which TRUNCATE TABLE does not empty.", t.name)
		}
		change := &dataset.Change{}
		if change.MakeFolders, err = e.choosePartitions(ctx, t, truncate.Partition, truncate.Partition != nil); err != nil {
			return err
		}
		emptied := change.MakeFolders
		if truncate.Partition == nil {
			emptied = []string{""}
		}
		t.Revision++
		if err := t.folder.Clear(ctx, change, emptied...); err != nil {
			return err
		}
		return tx.Change(t.folder, change)
	})
}

// choosePartitions returns the folders of the partitions that PARTITION (...) chooses, or of all.
func (e *Engine) choosePartitions(ctx context.Context, t *table, partition spec.Partition, required bool) ([]string, error) {
	for _, item := range partition {
		if item.Value == nil {
			return nil, sqlerr.New("INVALID_SQL_SYNTAX.EMPTY_PARTITION_VALUE", "The partition column %s needs a value here.", spec.Name{item.Column})
		}
	}
	chosen, err := e.selection(ctx, t, partition)
	if err != nil || len(chosen) == 0 {
		return nil, err
	}
	folders, err := t.folder.Select(ctx, chosen)
	if err == nil && required && len(folders) == 0 {
		err = sqlerr.New("PARTITIONS_NOT_FOUND", "%s has no such partition.", t.name)
	}
	return folders, err
}
