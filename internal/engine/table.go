package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"uuid"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/dataset"
	"github.com/gosql/gosql/storage/format"
)

// table is a lasting table or view, as one state of the catalog has it.
type table struct {
	name spec.Name
	*catalog.Definition
	folder   dataset.Folder // of a table
	defaults []expr.Expr    // for each column, once an INSERT has computed them
}

// find returns the lasting table or view of a name, for a command that takes no temporary view.
func (e *Engine) find(ctx context.Context, state *catalog.State, name spec.Name, command string) (*table, error) {
	if e.catalog.Temporary(name) != nil {
		return nil, errIsView(name, command)
	}
	full, err := e.catalog.Qualify(name)
	if err != nil {
		return nil, err
	}
	t := &table{name: full, Definition: state.Find(full)}
	if t.Definition == nil {
		return nil, catalog.ErrNotFound(name)
	}
	if t.Table != nil {
		t.folder, err = e.folderOf(ctx, state, t.Definition)
	}
	return t, err
}

// findTable is find for a command that takes no view at all.
func (e *Engine) findTable(ctx context.Context, state *catalog.State, name spec.Name, command string) (*table, error) {
	t, err := e.find(ctx, state, name, command)
	if err == nil && t.View != nil {
		return nil, errIsView(name, command)
	}
	return t, err
}

func errIsView(name spec.Name, command string) error {
	return sqlerr.New("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", "%s expects a table, but %s is a view.", command, name)
}

func (e *Engine) folderOf(ctx context.Context, state *catalog.State, d *catalog.Definition) (dataset.Folder, error) {
	return e.catalog.Warehouse.Folder(ctx, state, d, e.options(d.Table.Options).TimeZone())
}

func (e *Engine) options(given map[string]string) *format.Options {
	return format.NewOptions(given, e.TimeZone())
}

func columnIndex(columns []catalog.Column, name string) int {
	return slices.IndexFunc(columns, func(c catalog.Column) bool { return types.SameName(c.Name, name) })
}

func checkDistinct(columns []catalog.Column, owner fmt.Stringer) error {
	seen := map[string]bool{}
	for _, column := range columns {
		name := strings.ToLower(column.Name)
		if seen[name] {
			return sqlerr.New("COLUMN_ALREADY_EXISTS", "%s would have two columns named %s. Rename one.", owner, spec.Name{name})
		}
		seen[name] = true
	}
	return nil
}

func columnsOf(schema types.Schema) []catalog.Column {
	columns := make([]catalog.Column, len(schema))
	for i, field := range schema {
		columns[i] = catalog.Column{Name: field.Name, Type: field.Type}
	}
	return columns
}

// definedColumns drops NOT NULL, as Spark does for a table of files.
func definedColumns(definitions []spec.ColumnDefinition) (columns []catalog.Column) {
	for _, d := range definitions {
		columns = append(columns, catalog.Column{Name: d.Name, Type: d.Type, MaxLength: d.MaxLength, Padded: d.Padded, Comment: d.Comment, Default: d.Default})
	}
	return columns
}

// partitionLast moves the partition columns to the end.
func partitionLast(columns []catalog.Column, partitionBy []string, owner spec.Name) ([]catalog.Column, error) {
	if err := checkDistinct(columns, owner); err != nil {
		return nil, err
	}
	data := slices.Clone(columns)
	var last []catalog.Column
	for _, name := range partitionBy {
		i := columnIndex(data, name)
		if i < 0 {
			return nil, sqlerr.New("COLUMN_NOT_DEFINED_IN_TABLE", "The partition column %s is not a column of %s, or is named twice.", spec.Name{name}, owner)
		}
		if t := data[i].Type; t.IsNested() || t.IsInterval() || t.Kind == types.KindNull || t.Kind == types.KindBinary {
			return nil, sqlerr.New("INVALID_PARTITION_COLUMN_DATA_TYPE", "Cannot use %q for the partition column %s.", t.SQL(), spec.Name{name})
		}
		last = append(last, data[i])
		data = slices.Delete(data, i, i+1)
	}
	if len(data) == 0 {
		return nil, sqlerr.New("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "%s needs a column that is not a partition column.", owner)
	}
	return append(data, last...), nil
}

func (e *Engine) createTable(ctx context.Context, create *spec.CreateTable) error {
	name, err := e.catalog.Qualify(create.Name)
	if err != nil {
		return err
	}
	if create.Replace {
		return sqlerr.Unsupported("CREATE OR REPLACE TABLE")
	}
	state, err := e.catalog.Warehouse.Read(ctx)
	if err != nil {
		return err
	}
	if state.Find(name) != nil && create.IfNotExists {
		return nil
	}
	var query *Query
	if create.Query != nil {
		if query, err = e.Analyze(ctx, create.Query); err != nil {
			return err
		}
	}
	t, err := e.newTable(ctx, state, name, create, query)
	if err != nil {
		return err
	}
	if err := e.checkVacant(ctx, state, t, query != nil); err != nil {
		return err
	}
	add := func(tx *catalog.Transaction) error {
		if tx.Find(name) != nil && create.IfNotExists {
			return catalog.ErrUnchanged
		}
		if err := e.checkVacant(ctx, tx.State, t, query != nil); err != nil {
			return err
		}
		return tx.Put(name, t.Definition)
	}
	if query == nil {
		if err := e.check(ctx, t); err != nil {
			return err
		}
		return e.catalog.Warehouse.Update(ctx, add)
	}
	rows, err := e.assign(query, t, nil, &spec.Insert{At: create.At, ByName: true})
	if err != nil {
		return err
	}
	return e.writeTable(ctx, t, rows, true, func(tx *catalog.Transaction, _ *dataset.Change) error { return add(tx) })
}

// checkVacant fails if a new table's name is taken, or if it would take over files that are not its own.
func (e *Engine) checkVacant(ctx context.Context, state *catalog.State, t *table, filled bool) error {
	if state.Find(t.name) != nil {
		return catalog.ErrExists(t.name)
	}
	if t.Table.External && !filled {
		return nil
	}
	folder, err := e.folderOf(ctx, state, t.Definition)
	if err != nil {
		return err
	}
	occupied, err := folder.HasFiles(ctx)
	if occupied || !t.Table.External && e.isLocation(state, t.Table.Location) {
		return sqlerr.New("LOCATION_ALREADY_EXISTS", "Cannot create %s in %s, which is in use. "+
			"To read the files there, give it as the table's LOCATION, with no query.", t.name, folder.Path)
	}
	return err
}

func (e *Engine) isLocation(state *catalog.State, location string) bool {
	path := e.catalog.Warehouse.Resolve(location)
	for _, database := range state.Databases {
		for _, d := range database.Objects {
			if d.Table != nil && e.catalog.Warehouse.Resolve(d.Table.Location) == path {
				return true
			}
		}
	}
	return false
}

func (e *Engine) newTable(ctx context.Context, state *catalog.State, name spec.Name, create *spec.CreateTable, query *Query) (*table, error) {
	database, err := state.Database(name[1])
	if err = cmp.Or(err, catalog.CheckName(name[2])); err != nil {
		return nil, err
	}
	stored := &catalog.Table{Format: create.Format, Options: create.Options, External: create.Location != "", Clustering: create.Clustering}
	t := &table{name: name, Definition: &catalog.Definition{
		ID: uuid.New().String(), Columns: definedColumns(create.Columns), Comment: create.Comment, Properties: create.Properties, Table: stored,
	}}
	if stored.External {
		if _, stored.Location, err = storage.Resolve(create.Location); err != nil {
			return nil, err
		}
		stored.Location = strings.TrimSuffix(stored.Location, "/")
	} else {
		// A renamed table keeps its folder, and no table may have the catalog's.
		first := name[2]
		if database.Location != "" {
			first = database.Location + "/" + first
		}
		stored.Location = first
		for n := 2; stored.Location == dataset.CatalogFolder || state.Find(name) == nil && e.isLocation(state, stored.Location); n++ {
			stored.Location = fmt.Sprintf("%s-%d", first, n)
		}
	}
	partitionBy := create.PartitionBy
	switch {
	case query != nil:
		t.Columns = query.columns()
	case create.Like != nil:
		if partitionBy, err = e.copyLayout(ctx, state, t, create.Like); err != nil {
			return nil, err
		}
	case stored.External:
		if partitionBy, err = e.adoptFiles(ctx, t, partitionBy); err != nil {
			return nil, err
		}
	case t.Columns == nil:
		return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA", "The table %s needs columns, a query or a LOCATION.", name)
	}
	kind, err := catalog.FormatOf(stored.Format)
	if err != nil {
		return nil, err
	}
	stored.Format, stored.PartitionColumns = kind.Name, len(partitionBy)
	if kind.Name == "csv" && !stored.External { // Or a value with a line break would make the table unreadable.
		options := map[string]string{"multiline": "true"}
		maps.Copy(options, stored.Options)
		stored.Options = options
	}
	if t.Columns, err = partitionLast(t.Columns, partitionBy, name); err != nil {
		return nil, err
	}
	for _, column := range create.ClusterColumns {
		if columnIndex(t.Columns, column) < 0 {
			return nil, sqlerr.New("COLUMN_NOT_DEFINED_IN_TABLE", "%s has no column %s to cluster by.", name, spec.Name{column})
		}
	}
	t.folder, err = e.folderOf(ctx, state, t.Definition)
	return t, err
}

// check fails if a table, as it is defined now, could not be written.
func (e *Engine) check(ctx context.Context, t *table) error {
	_, _, err := e.encoding(t)
	if err == nil {
		_, err = e.defaults(ctx, t)
	}
	return err
}

// copyLayout gives a table the columns and the format of another, and returns its partition columns.
func (e *Engine) copyLayout(ctx context.Context, state *catalog.State, t *table, like spec.Name) (partitionBy []string, err error) {
	model, err := e.describable(ctx, state, like)
	if err != nil {
		return nil, err
	}
	t.Columns = model.Columns
	if model.Table != nil && t.Table.Format == "" {
		t.Table.Format = model.Table.Format
		if t.Table.Options == nil {
			t.Table.Options = model.Table.Options
		}
	}
	for _, column := range model.folder.Partitions {
		partitionBy = append(partitionBy, column.Name)
	}
	return partitionBy, nil
}

// adoptFiles takes from an external table's files what its definition leaves out, and returns its partition columns.
func (e *Engine) adoptFiles(ctx context.Context, t *table, partitionBy []string) ([]string, error) {
	if partitionBy == nil {
		partitionBy = dataset.PartitionColumns(ctx, t.Table.Location, e.options(t.Table.Options))
	}
	if t.Columns != nil && !slices.ContainsFunc(partitionBy, func(name string) bool { return columnIndex(t.Columns, name) < 0 }) {
		return partitionBy, nil
	}
	files := &spec.Files{Format: t.Table.Format, Paths: []string{t.Table.Location}, Options: t.Table.Options}
	if t.Columns != nil {
		files.Schema = catalog.SchemaOf(t.Columns)
	}
	found, err := e.catalog.Open(ctx, files)
	if err != nil {
		return nil, err
	}
	t.Columns = append(t.Columns, columnsOf(found.Schema())[len(t.Columns):]...)
	return partitionBy, nil
}

// drop carries out DROP VIEW and DROP TABLE. As in Spark, either drops a temporary view.
func (e *Engine) drop(ctx context.Context, drop *spec.Drop) error {
	if e.catalog.DropTemporary(drop.Name) {
		return nil
	}
	name, err := e.catalog.Qualify(drop.Name)
	if err != nil {
		return err
	}
	return e.catalog.Warehouse.Update(ctx, func(tx *catalog.Transaction) error {
		switch d := tx.Find(name); {
		case d == nil && drop.IfExists:
			return catalog.ErrUnchanged
		case d == nil:
			return catalog.ErrNotFound(drop.Name)
		case drop.View && d.View == nil:
			return sqlerr.New("WRONG_COMMAND_FOR_OBJECT_TYPE", "%s is a table. Use DROP TABLE.", name)
		case !drop.View && d.View != nil:
			return sqlerr.New("WRONG_COMMAND_FOR_OBJECT_TYPE", "%s is a view. Use DROP VIEW.", name)
		default:
			return cmp.Or(e.dropFiles(ctx, tx, d), tx.Put(name, nil))
		}
	})
}

// dropFiles removes the folder of a managed table.
func (e *Engine) dropFiles(ctx context.Context, tx *catalog.Transaction, d *catalog.Definition) error {
	if d.Table == nil || d.Table.External {
		return nil
	}
	folder, err := e.folderOf(ctx, tx.State, d)
	if err != nil {
		return err
	}
	if exists, err := folder.Exists(ctx); !exists {
		return err
	}
	change := &dataset.Change{RemoveFolders: []string{"."}}
	if err := folder.Clear(ctx, change, ""); err != nil {
		return err
	}
	return tx.Change(folder, change)
}
