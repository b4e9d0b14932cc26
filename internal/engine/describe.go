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
		return describeColumn(t, describe.Column, describe.Extended)
	}
	details, err := e.details(ctx, t, describe.Partition)
	if err != nil {
		return nil, err
	}
	d := new(description).addColumns(t.Columns)
	if len(t.folder.Partitions) > 0 {
		d.add("# Partition Information", "", "")
		d.add("# col_name", "data_type", "comment")
		d.addColumns(t.Columns[len(t.folder.Data):])
	}
	if describe.Extended && t.ID != "" {
		d.add("", "", "")
		d.add("# Detailed Table Information", "", "")
		for _, detail := range details {
			d.add(detail[0], detail[1], "")
		}
	}
	defaulted := slices.DeleteFunc(slices.Clone(t.Columns), func(column catalog.Column) bool { return column.Default == "" })
	if len(defaulted) > 0 {
		d.add("", "", "")
		d.add("# Column Default Values", "", "")
	}
	for _, column := range defaulted {
		d.add(column.Name, typeName(column), column.Default)
	}
	return d.relation(), nil
}

// details returns facts about a table or a view, and about one of its partitions if that is given.
func (e *Engine) details(ctx context.Context, t *table, partition spec.Partition) (details [][2]string, err error) {
	add := func(name, value string) {
		if value != "" {
			details = append(details, [2]string{name, value})
		}
	}
	for i, part := range t.name {
		add([]string{"Catalog", "Database", "Table"}[3-len(t.name)+i], part)
	}
	switch {
	case t.View != nil:
		add("Type", "VIEW")
		add("View Text", t.View.SQL)
	case t.Table == nil:
		add("Type", "VIEW")
	case t.Table.External:
		add("Type", "EXTERNAL")
	default:
		add("Type", "MANAGED")
	}
	add("Comment", t.Comment)
	add("Table Properties", listProperties(t.Properties))
	if t.Table != nil {
		add("Provider", t.Table.Format)
		add("Location", t.folder.Path)
		add("Storage Properties", listProperties(t.Table.Options))
	}
	if partition == nil {
		return details, nil
	} else if t.Table == nil {
		return nil, sqlerr.New("FORBIDDEN_OPERATION", "%s is a view, which has no partitions.", t.name)
	}
	folders, err := e.choosePartitions(ctx, t, partition, true)
	if err != nil {
		return nil, err
	} else if len(partition) != len(t.folder.Partitions) {
		return nil, sqlerr.New("INVALID_PARTITION_OPERATION", "A partition of %s needs a value for each partition column.", t.name)
	}
	add("Partition Location", t.folder.Path+"/"+folders[0])
	return details, nil
}

func describeColumn(t *table, name spec.Name, extended bool) (spec.Relation, error) {
	if qualifiers := len(name) - 1; qualifiers <= len(t.name) && slices.EqualFunc(name[:qualifiers], t.name[len(t.name)-qualifiers:], strings.EqualFold) {
		name = name[qualifiers:]
	} else {
		return nil, sqlerr.Unsupported("DESCRIBE of a struct's field")
	}
	i := columnIndex(t.Columns, name[0])
	if i < 0 {
		return nil, errNoColumn(t, name[0])
	}
	column := t.Columns[i]
	if column.Comment == "" {
		column.Comment = "NULL"
	}
	rows := [][]string{{"col_name", column.Name}, {"data_type", typeName(column)}, {"comment", column.Comment}}
	if extended { // The catalog keeps no statistics.
		for _, statistic := range []string{"min", "max", "num_nulls", "distinct_count", "avg_col_len", "max_col_len", "histogram"} {
			rows = append(rows, []string{statistic, "NULL"})
		}
	}
	return textRows([]string{"info_name", "info_value"}, rows...), nil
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
		if t.View != nil {
			columns[i] = names[i]
		}
		if column.Default != "" {
			columns[i] += " DEFAULT " + column.Default
		}
		if column.Comment != "" {
			columns[i] += " COMMENT " + quoteText(column.Comment)
		}
	}
	name := quoteName(t.name[1]) + "." + quoteName(t.name[2])
	if t.View != nil {
		list("CREATE VIEW "+name, columns)
	} else {
		list("CREATE TABLE "+t.name[0]+"."+name, columns)
		fmt.Fprintf(&text, "USING %s\n", t.Table.Format)
		properties("OPTIONS", t.Table.Options)
	}
	if len(t.folder.Partitions) > 0 {
		fmt.Fprintf(&text, "PARTITIONED BY (%s)\n", strings.Join(names[len(t.folder.Data):], ", "))
	}
	if t.Table != nil && t.Table.Clustering != "" {
		fmt.Fprintln(&text, t.Table.Clustering)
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
