package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"uuid"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/storage"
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
		case !alter.View && t.View != nil && (alter.Comment == nil || alter.Column != ""):
			return sqlerr.New("EXPECT_TABLE_NOT_VIEW.USE_ALTER_VIEW", "%s is a view. Use ALTER VIEW.", t.name)
		case alter.RenameTo != nil:
			return e.rename(tx, t, alter.RenameTo)
		case alter.AddColumns != nil:
			return e.addColumns(ctx, tx, t, alter.AddColumns)
		case alter.AddPartitions != nil || alter.DropPartitions != nil:
			return e.alterPartitions(ctx, tx, t, alter)
		case alter.Column != "":
			return e.alterColumn(ctx, t, alter)
		case alter.Location != "": // The files there are not the table's own, so it never removes them.
			_, location, err := storage.Resolve(alter.Location)
			t.ID, t.Table.Location, t.Table.External = uuid.New().String(), strings.TrimSuffix(location, "/"), true
			return err
		case alter.SetOptions != nil:
			t.ID, t.Table.Options = uuid.New().String(), changed(t.Table.Options, alter.SetOptions, nil)
			return e.check(ctx, t)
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
	t.Properties = changed(changed(t.Properties, map[string]string{"comment": t.Comment}, nil), alter.SetProperties, alter.UnsetProperties)
	t.Comment = t.Properties["comment"]
	delete(t.Properties, "comment")
}

// changed returns a copy of some properties, with some set and then some unset.
func changed(old, set map[string]string, unset []string) map[string]string {
	properties := map[string]string{}
	maps.Copy(properties, old)
	maps.Copy(properties, set)
	for _, key := range unset {
		delete(properties, key)
	}
	return properties
}

func (e *Engine) alterColumn(ctx context.Context, t *table, alter *spec.Alter) error {
	i := columnIndex(t.Columns, alter.Column)
	if i < 0 {
		return errNoColumn(t, alter.Column)
	}
	column := &t.Columns[i]
	if to := alter.ColumnType; to != nil {
		if !types.SameName(to.Name, column.Name) || !to.Type.Equal(column.Type) || to.MaxLength != column.MaxLength || to.Padded != column.Padded {
			return sqlerr.New("NOT_SUPPORTED_CHANGE_COLUMN", "The files of %s hold the column %s by its name and type, which cannot change.", t.name, spec.Name{column.Name})
		}
	}
	if alter.Comment != nil {
		column.Comment = *alter.Comment
	}
	if alter.Default != nil {
		column.Default = *alter.Default
	}
	_, err := e.defaultOf(ctx, t, *column)
	return err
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
	if slices.ContainsFunc(added, func(column spec.ColumnDefinition) bool { return column.Default != "" }) {
		return sqlerr.Unsupported("DEFAULT in ADD COLUMN, which the old rows would take too; ALTER COLUMN ... SET DEFAULT is for new rows")
	}
	t.Columns = slices.Insert(t.Columns, len(t.folder.Data), definedColumns(added)...)
	if err := checkDistinct(t.Columns, t.name); err != nil {
		return err
	}
	if t.folder, err = e.folderOf(ctx, tx.State, t.Definition); err == nil {
		err = e.check(ctx, t)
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
	for i, partition := range alter.AddPartitions {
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
		case i < len(alter.PartitionLocations) && !isLocated(alter.PartitionLocations[i], t.folder.Path+"/"+folder):
			return sqlerr.Unsupported("a partition that lies elsewhere than in %s/%s", t.folder.Path, folder)
		case len(existing) == 0:
			change.MakeFolders = append(change.MakeFolders, folder)
		case !alter.Lenient && !t.Table.External: // For Spark, an external table has only the partitions that were added.
			return sqlerr.New("PARTITIONS_ALREADY_EXIST", "%s already has the partition %s.", t.name, folder)
		}
	}
	return tx.Change(t.folder, change)
}

// isLocated reports whether a location that a statement may have left out is a given folder.
func isLocated(location, folder string) bool {
	_, path, _ := storage.Resolve(location)
	return location == "" || strings.TrimSuffix(path, "/") == folder
}

func errNotPartitioned(name spec.Name) error {
	return sqlerr.New("INVALID_PARTITION_OPERATION.PARTITION_SCHEMA_IS_EMPTY", "The table %s is not partitioned.", name)
}
