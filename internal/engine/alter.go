package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/storage/dataset"
)

func (e *Engine) alter(ctx context.Context, alter *spec.Alter) error {
	if view := e.catalog.Temporary(alter.Name); view != nil && len(alter.Name) == 1 && len(alter.RenameTo) == 1 {
		renamed := *view
		renamed.Name = alter.RenameTo
		if err := e.catalog.AddTemporary(&renamed, false); err != nil {
			return err
		}
		e.catalog.DropTemporary(alter.Name)
		return nil
	}
	return e.catalog.Warehouse.Update(ctx, func(tx *catalog.Transaction) error {
		t, err := e.find(ctx, tx.State, alter.Name, "ALTER")
		switch {
		case err != nil:
			return err
		case alter.View && t.View == nil:
			return sqlerr.New("EXPECT_VIEW_NOT_TABLE.USE_ALTER_TABLE", "%s is a table. Use ALTER TABLE.", t.name)
		case !alter.View && t.View != nil && alter.Comment == nil:
			return sqlerr.New("EXPECT_TABLE_NOT_VIEW.USE_ALTER_VIEW", "%s is a view. Use ALTER VIEW.", t.name)
		case alter.RenameTo != nil:
			return e.rename(tx, t, alter.RenameTo)
		case alter.AddColumns != nil:
			return e.addColumns(ctx, tx, t, alter.AddColumns)
		case alter.AddPartitions != nil || alter.DropPartitions != nil:
			return e.alterPartitions(ctx, tx, t, alter)
		case alter.Column != "":
			i := columnIndex(t.Columns, alter.Column)
			if i < 0 {
				return errNoColumn(t, alter.Column)
			}
			t.Columns[i].Comment = *alter.Comment
		case alter.Comment != nil:
			t.Comment = *alter.Comment
		default:
			alterProperties(t, alter)
		}
		return nil
	})
}

// alterProperties treats the property "comment" as the comment, as Spark does.
func alterProperties(t *table, alter *spec.Alter) {
	properties := map[string]string{"comment": t.Comment}
	maps.Copy(properties, t.Properties)
	maps.Copy(properties, alter.SetProperties)
	for _, key := range alter.UnsetProperties {
		delete(properties, key)
	}
	t.Comment, t.Properties = properties["comment"], properties
	delete(properties, "comment")
}

func (e *Engine) rename(tx *catalog.Transaction, t *table, to spec.Name) error {
	if len(to) == 1 {
		to = spec.Name{t.name[1], to[0]}
	}
	to, err := e.catalog.Qualify(to)
	switch {
	case err != nil:
		return err
	case to[1] != t.name[1]:
		return sqlerr.Unsupported("moving a table to another database")
	case tx.Find(to) != nil:
		return catalog.ErrExists(to)
	}
	return cmp.Or(tx.Put(t.name, nil), tx.Put(to, t.Definition))
}

func (e *Engine) addColumns(ctx context.Context, tx *catalog.Transaction, t *table, added []spec.ColumnDefinition) (err error) {
	t.Columns = slices.Insert(t.Columns, len(t.folder.Data), definedColumns(added)...)
	if err := checkDistinct(t.Columns, t.name); err != nil {
		return err
	}
	if t.folder, err = e.folderOf(ctx, tx.State, t.Definition); err == nil {
		_, _, err = e.encoding(t)
	}
	return err
}

func (e *Engine) alterPartitions(ctx context.Context, tx *catalog.Transaction, t *table, alter *spec.Alter) error {
	if len(t.folder.Partitions) == 0 {
		return errNotPartitioned(t.name)
	}
	if t.Table.External && alter.DropPartitions != nil {
		return sqlerr.Unsupported("DROP PARTITION on an external table, whose partitions are the folders that it finds")
	}
	change := &dataset.Change{}
	for _, partition := range alter.DropPartitions {
		folders, err := e.choosePartitions(ctx, t, partition, !alter.Lenient)
		if err != nil {
			return err
		}
		if err := t.folder.Clear(ctx, change, folders...); err != nil {
			return err
		}
		t.Revision++
	}
	for _, partition := range alter.AddPartitions {
		chosen, err := e.selection(ctx, t, partition)
		if err != nil {
			return err
		}
		if slices.Contains(chosen, nil) {
			return sqlerr.New("INVALID_PARTITION_OPERATION", "A new partition of %s needs a value for each partition column.", t.name)
		}
		existing, err := t.folder.Select(ctx, chosen)
		folder, nameErr := t.folder.NameOf(chosen)
		switch err = cmp.Or(err, nameErr); {
		case err != nil:
			return err
		case len(existing) == 0:
			change.MakeFolders = append(change.MakeFolders, folder)
		case !alter.Lenient:
			return sqlerr.New("PARTITIONS_ALREADY_EXIST", "%s already has the partition %s.", t.name, folder)
		}
	}
	return tx.Change(t.folder, change)
}

func errNotPartitioned(name spec.Name) error {
	return sqlerr.New("INVALID_PARTITION_OPERATION.PARTITION_SCHEMA_IS_EMPTY", "The table %s is not partitioned.", name)
}
