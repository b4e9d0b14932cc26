package connect

import (
	"cmp"
	"errors"
	"strings"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
)

// catalog answers a method of spark.catalog, with the columns in the order in which clients read them.
func (t *translator) catalog(r *pb.Relation, c *pb.Catalog) spec.Relation {
	current := spec.Name{catalog.Name, t.engine.Database()}
	switch kind := c.GetCatType().(type) {
	case *pb.Catalog_CurrentCatalog:
		return oneValue("value", text(current[0]))
	case *pb.Catalog_SetCurrentCatalog:
		if name := kind.SetCurrentCatalog.CatalogName; !strings.EqualFold(name, current[0]) {
			t.fail(sqlerr.New("CATALOG_NOT_FOUND", "There is no catalog %s, only %s.", spec.Name{name}, current[:1]))
		}
		return oneValue("value", optionalText(""))
	case *pb.Catalog_ListCatalogs:
		names := t.names(&spec.ShowDatabases{Catalogs: true, Pattern: or(kind.ListCatalogs.Pattern, "*")})
		return records("name description", each(names, func(name spec.Name) record { return record{text(name[0]), optionalText("")} })...)

	case *pb.Catalog_CurrentDatabase:
		return oneValue("value", text(current[1]))
	case *pb.Catalog_SetCurrentDatabase:
		return t.execute(&spec.Use{Database: t.name(kind.SetCurrentDatabase.DbName)})
	case *pb.Catalog_ListDatabases:
		return records(databaseColumns, each(t.names(&spec.ShowDatabases{Pattern: or(kind.ListDatabases.Pattern, "*")}), t.database)...)
	case *pb.Catalog_GetDatabase:
		return records(databaseColumns, t.database(t.name(kind.GetDatabase.DbName)))
	case *pb.Catalog_DatabaseExists:
		return t.exists(t.database, t.name(kind.DatabaseExists.DbName))

	case *pb.Catalog_ListTables:
		show := &spec.ShowTables{Database: t.databaseName(kind.ListTables.DbName), Pattern: or(kind.ListTables.Pattern, "*")}
		return records(tableColumns, each(t.names(show), t.table)...)
	case *pb.Catalog_GetTable:
		return records(tableColumns, t.table(t.nameIn(kind.GetTable.DbName, kind.GetTable.TableName)))
	case *pb.Catalog_TableExists:
		return t.exists(t.table, t.nameIn(kind.TableExists.DbName, kind.TableExists.TableName))
	case *pb.Catalog_ListColumns:
		return t.columns(t.nameIn(kind.ListColumns.DbName, kind.ListColumns.TableName))
	case *pb.Catalog_CreateTable:
		return t.createTable(r, kind.CreateTable)
	case *pb.Catalog_CreateExternalTable:
		e := kind.CreateExternalTable
		return t.createTable(r, &pb.CreateTable{TableName: e.TableName, Path: e.Path, Source: e.Source, Schema: e.Schema, Options: e.Options})
	case *pb.Catalog_DropTempView:
		return oneValue("value", flag(t.engine.DropView(spec.Name{kind.DropTempView.ViewName})))
	case *pb.Catalog_DropGlobalTempView:
		return oneValue("value", flag(t.engine.DropView(spec.Name{catalog.GlobalDatabase, kind.DropGlobalTempView.ViewName})))

	case *pb.Catalog_ListFunctions:
		show := &spec.ShowFunctions{Database: t.databaseName(kind.ListFunctions.DbName), Pattern: kind.ListFunctions.GetPattern(), System: true, User: true}
		return records(functionColumns, each(t.names(show), func(name spec.Name) record { return t.function(strings.Split(name[0], ".")) })...)
	case *pb.Catalog_GetFunction:
		return records(functionColumns, t.function(t.nameIn(kind.GetFunction.DbName, kind.GetFunction.FunctionName)))
	case *pb.Catalog_FunctionExists:
		return t.exists(t.function, t.nameIn(kind.FunctionExists.DbName, kind.FunctionExists.FunctionName))

	case *pb.Catalog_IsCached:
		return oneValue("value", flag(t.isCached(t.name(kind.IsCached.TableName))))
	case *pb.Catalog_CacheTable:
		return t.execute(&spec.Cache{Name: t.name(kind.CacheTable.TableName), Lazy: true})
	case *pb.Catalog_UncacheTable:
		return t.execute(&spec.Refresh{Name: t.name(kind.UncacheTable.TableName), Uncache: true})
	case *pb.Catalog_ClearCache:
		return t.execute(&spec.Refresh{Uncache: true})
	case *pb.Catalog_RefreshTable:
		return t.execute(&spec.Refresh{Name: t.name(kind.RefreshTable.TableName)})
	case *pb.Catalog_RecoverPartitions: // Each query lists a table's partitions anew.
		return t.execute(&spec.Refresh{Name: t.name(kind.RecoverPartitions.TableName)})
	case *pb.Catalog_RefreshByPath:
		return t.built(oneValue("value", optionalText("")), t.engine.RefreshPath(kind.RefreshByPath.Path))
	}
	return t.built(nil, refusal(c))
}

func (t *translator) databaseName(given *string) spec.Name {
	if given == nil {
		return nil
	}
	return t.name(*given)
}

func (t *translator) nameIn(database *string, name string) spec.Name {
	return append(t.databaseName(database), t.name(name)...)
}

// names returns what a SHOW statement lists: for each row, its texts that are not empty.
func (t *translator) names(show spec.Statement) (names []spec.Name) {
	result, ok := t.execute(show).(*spec.Local)
	for row := 0; ok && row < result.Rows.Len; row++ {
		var name spec.Name
		for _, column := range result.Rows.Columns {
			if column.Type.Kind == types.KindString && len(column.Bytes(row)) > 0 {
				name = append(name, string(column.Bytes(row)))
			}
		}
		names = append(names, name)
	}
	return names
}

func (t *translator) exists(find func(spec.Name) record, name spec.Name) spec.Relation {
	find(name)
	missing, ok := errors.AsType[*sqlerr.Error](t.err)
	if ok = ok && (strings.HasSuffix(missing.Condition, "_NOT_FOUND") || missing.Condition == "UNRESOLVED_ROUTINE"); ok {
		t.err = nil
	}
	return oneValue("value", flag(!ok))
}

const (
	databaseColumns = "name catalog description locationUri"
	tableColumns    = "name catalog namespace description tableType isTemporary"
	functionColumns = "name catalog namespace description className isTemporary"
)

func (t *translator) database(name spec.Name) record {
	d, err := t.engine.FindDatabase(t.ctx, name)
	if t.fail(err); err != nil {
		return nil
	}
	if strings.HasPrefix(d.Location, "/") {
		d.Location = "file:" + d.Location
	}
	if d.Name[1] == catalog.DefaultDatabase {
		d.Comment = cmp.Or(d.Comment, "default database")
	}
	return record{text(d.Name[1]), text(d.Name[0]), text(d.Comment), text(d.Location)}
}

// located returns the name, the catalog and the namespace of something. It is temporary unless a catalog holds it.
func located(full spec.Name) (_ record, temporary bool) {
	name, namespace, holder := full[len(full)-1], full[:len(full)-1], ""
	if len(full) == 3 {
		holder, namespace = full[0], namespace[1:]
	}
	return record{text(name), optionalText(holder), textList(namespace)}, holder == ""
}

func (t *translator) table(name spec.Name) record {
	d, err := t.engine.Definition(t.ctx, name)
	full, _ := t.engine.FullName(name) // Definition fails too.
	if t.fail(err); err != nil {
		return nil
	}
	r, temporary := located(full)
	kind := "VIEW"
	switch {
	case temporary:
		kind = "TEMPORARY"
	case d.Table != nil && d.Table.External:
		kind = "EXTERNAL"
	case d.Table != nil:
		kind = "MANAGED"
	}
	return append(r, optionalText(d.Comment), text(kind), flag(temporary))
}

func (t *translator) function(name spec.Name) record {
	full, summary, err := t.engine.FindFunction(t.ctx, name)
	if t.fail(err); err != nil {
		return nil
	}
	r, temporary := located(full)
	if temporary {
		r[2] = vector.Nulls(r[2].Type, 1)
	}
	return append(r, optionalText(summary), optionalText(""), flag(temporary))
}

func (t *translator) columns(table spec.Name) spec.Relation {
	d, err := t.engine.Definition(t.ctx, table)
	if err != nil {
		return t.built(nil, err)
	}
	var rows []record
	for i, column := range d.Columns {
		partition := d.Table != nil && i >= len(d.Columns)-d.Table.PartitionColumns
		rows = append(rows, record{text(column.Name), optionalText(column.Comment), text(column.Type.String()), flag(true), flag(partition), flag(false), flag(false)})
	}
	return records("name description dataType nullable isPartition isBucket isCluster", rows...)
}

// createTable gives the table's rows. The client keeps this request as their plan, and sends it again for each action.
func (t *translator) createTable(r *pb.Relation, c *pb.CreateTable) spec.Relation {
	options, path := takeOptions(c.Options)
	create := &spec.CreateTable{
		Name: t.name(c.TableName), Format: strings.ToLower(c.GetSource()), Options: options, Location: cmp.Or(c.GetPath(), path), Comment: c.GetDescription(),
	}
	if c.Schema != nil {
		create.Columns = each(columnsOf(t.dataType(c.Schema)), func(field types.Field) spec.ColumnDefinition { return spec.ColumnDefinition{Field: field} })
	}
	return t.built(t.session.remember(t.session.created, r, func() (spec.Relation, error) {
		t.execute(create)
		return &spec.Table{Name: create.Name}, t.err
	}))
}
