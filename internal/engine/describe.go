package engine

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// describable returns anything that a name in FROM can stand for. What does not last has only columns.
func (e *Engine) describable(ctx context.Context, state *catalog.State, name spec.Name) (*table, error) {
	if view := e.catalog.Temporary(name); view != nil {
		return &table{name: view.Name, Definition: &catalog.Definition{Columns: view.Columns}}, nil
	}
	t, err := e.find(ctx, state, name, "")
	if err == nil || len(name) != 2 || !e.catalog.HasFormat(strings.ToLower(name[0])) {
		return t, err
	}
	files, err := e.Analyze(ctx, &spec.Table{Name: name})
	if err != nil {
		return nil, err
	}
	return &table{name: name, Definition: &catalog.Definition{Columns: columnsOf(files.Schema())}}, nil
}

func (e *Engine) describableNow(ctx context.Context, name spec.Name) (*table, error) {
	state, err := e.catalog.Warehouse.Read(ctx)
	if err != nil {
		return nil, err
	}
	return e.describable(ctx, state, name)
}

func typeName(column catalog.Column) string {
	switch {
	case column.Padded:
		return fmt.Sprintf("char(%d)", column.MaxLength)
	case column.MaxLength > 0:
		return fmt.Sprintf("varchar(%d)", column.MaxLength)
	}
	return column.Type.String()
}

// description is the result of DESCRIBE.
type description struct {
	rows        [][]string
	uncommented []int
}

func (d *description) add(name, value, comment string) {
	d.rows = append(d.rows, []string{name, value, comment})
}

func (d *description) addColumns(columns []catalog.Column) *description {
	for _, column := range columns {
		if column.Comment == "" {
			d.uncommented = append(d.uncommented, len(d.rows))
		}
		d.add(column.Name, typeName(column), column.Comment)
	}
	return d
}

func (d *description) relation() spec.Relation {
	result := textRows([]string{"col_name", "data_type", "comment"}, d.rows...)
	for _, row := range d.uncommented {
		result.Rows.Columns[2].SetNull(row)
	}
	return result
}

func (e *Engine) describeTable(ctx context.Context, describe *spec.DescribeTable) (spec.Relation, error) {
	t, err := e.describableNow(ctx, describe.Name)
	if err != nil {
		return nil, err
	}
	if describe.Column != nil {
		return describeColumn(t, describe.Column)
	}
	d := new(description).addColumns(t.Columns)
	if len(t.folder.Partitions) > 0 {
		d.add("# Partition Information", "", "")
		d.add("# col_name", "data_type", "comment")
		d.addColumns(t.Columns[len(t.folder.Data):])
	}
	if !describe.Extended || t.ID == "" {
		return d.relation(), nil
	}
	d.add("", "", "")
	d.add("# Detailed Table Information", "", "")
	detail := func(name, value string) {
		if value != "" {
			d.add(name, value, "")
		}
	}
	detail("Catalog", t.name[0])
	detail("Database", t.name[1])
	detail("Table", t.name[2])
	switch {
	case t.View != nil:
		detail("Type", "VIEW")
		detail("View Text", t.View.SQL)
	case t.Table.External:
		detail("Type", "EXTERNAL")
	default:
		detail("Type", "MANAGED")
	}
	detail("Comment", t.Comment)
	detail("Table Properties", listProperties(t.Properties))
	if t.Table != nil {
		detail("Provider", t.Table.Format)
		detail("Location", t.folder.Path)
		detail("Storage Properties", listProperties(t.Table.Options))
	}
	return d.relation(), nil
}

func describeColumn(t *table, name spec.Name) (spec.Relation, error) {
	if len(name) > 1 {
		return nil, sqlerr.Unsupported("DESCRIBE of a qualified or nested column")
	}
	i := columnIndex(t.Columns, name[0])
	if i < 0 {
		return nil, errNoColumn(t, name[0])
	}
	column := t.Columns[i]
	if column.Comment == "" {
		column.Comment = "NULL"
	}
	return textRows([]string{"info_name", "info_value"},
		[]string{"col_name", column.Name}, []string{"data_type", typeName(column)}, []string{"comment", column.Comment}), nil
}

// pairs returns keys and values in order, without secrets.
func pairs(properties map[string]string) (rows [][]string) {
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		rows = append(rows, []string{key, redact(key, properties[key])})
	}
	return rows
}

func listProperties(properties map[string]string) string {
	if len(properties) == 0 {
		return ""
	}
	var items []string
	for _, pair := range pairs(properties) {
		items = append(items, pair[0]+"="+pair[1])
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func (e *Engine) showTable(ctx context.Context, show *spec.ShowTable) (spec.Relation, error) {
	t, err := e.describableNow(ctx, show.Name)
	switch {
	case err != nil:
		return nil, err
	case show.Detail == spec.TableColumns:
		var names []string
		for _, column := range t.Columns {
			names = append(names, column.Name)
		}
		return textColumn("col_name", names), nil
	case show.Detail == spec.TableProperties && show.Key == "":
		return textRows(settingColumns, pairs(t.Properties)...), nil
	case show.Detail == spec.TableProperties:
		value, ok := t.Properties[show.Key]
		if !ok {
			value = fmt.Sprintf("Table %s does not have property: %s", strings.Join(t.name, "."), show.Key)
		}
		return textRows(settingColumns, []string{show.Key, redact(show.Key, value)}), nil
	case t.ID == "" || show.Detail == spec.TablePartitions && t.View != nil:
		return nil, errIsView(show.Name, "This SHOW command")
	case show.Detail == spec.TableDefinition:
		return textColumn("createtab_stmt", []string{t.createStatement()}), nil
	case len(t.folder.Partitions) == 0:
		return nil, errNotPartitioned(t.name)
	}
	folders, err := e.choosePartitions(ctx, t, show.Partition, false)
	slices.Sort(folders)
	return textColumn("partition", folders), err
}

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func quoteName(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return spec.Name{name}.String()
}

func quoteText(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(text) + "'"
}

func (t *table) createStatement() string {
	var text strings.Builder
	list := func(head string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&text, "%s (\n  %s)\n", head, strings.Join(items, ",\n  "))
		}
	}
	properties := func(head string, values map[string]string) {
		var items []string
		for _, pair := range pairs(values) {
			items = append(items, quoteText(pair[0])+" = "+quoteText(pair[1]))
		}
		list(head, items)
	}
	names, columns := make([]string, len(t.Columns)), make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = quoteName(column.Name)
		if columns[i] = names[i] + " " + catalog.TypeSQL(column.Type); column.MaxLength > 0 {
			columns[i] = names[i] + " " + strings.ToUpper(typeName(column))
		}
		if column.Comment != "" {
			columns[i] += " COMMENT " + quoteText(column.Comment)
		}
	}
	name := quoteName(t.name[1]) + "." + quoteName(t.name[2])
	if t.View != nil {
		list("CREATE VIEW "+name, names)
	} else {
		list("CREATE TABLE "+t.name[0]+"."+name, columns)
		fmt.Fprintf(&text, "USING %s\n", t.Table.Format)
		properties("OPTIONS", t.Table.Options)
	}
	if len(t.folder.Partitions) > 0 {
		fmt.Fprintf(&text, "PARTITIONED BY (%s)\n", strings.Join(names[len(t.folder.Data):], ", "))
	}
	if t.Comment != "" {
		fmt.Fprintf(&text, "COMMENT %s\n", quoteText(t.Comment))
	}
	if t.Table != nil && t.Table.External {
		fmt.Fprintf(&text, "LOCATION %s\n", quoteText(t.folder.Path))
	}
	if properties("TBLPROPERTIES", t.Properties); t.View != nil {
		fmt.Fprintf(&text, "AS %s\n", t.View.SQL)
	}
	return text.String()
}
