package analyzer

import (
	"cmp"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

func (f frame) bound(b *Bound) (*relation, error) {
	f.build.Env.ANSI, f.build.Env.Loose, f.build.Env.TimeZone, f.ctes = b.ANSI, b.Loose, b.TimeZone, visibleCTEs{}
	if f.place = cmp.Or(f.place, b.Place); b.Catalog != nil {
		f.catalog = b.Catalog
	}
	return f.relation(b.Relation)
}

// expandView analyzes a view's query, which sees neither the CTEs nor the columns around its use.
func (f frame) expandView(use *spec.Table, view *catalog.Entry) (*relation, error) {
	active, seen := f.views[view]
	if active {
		return nil, ErrRecursiveView(view.Name)
	}
	f.views[view] = true
	defer func() { f.views[view] = false }()
	f.place = cmp.Or(f.place, &use.At)
	f.outer, f.ctes, f.qualified, f.repeated = nil, visibleCTEs{}, view.Qualified, seen
	query, err := f.relation(view.View)
	if err != nil {
		return nil, err
	}
	return f.conform(query, view)
}

// ErrRecursiveView is the error for a view that reads itself.
func ErrRecursiveView(name spec.Name) error {
	return sqlerr.New("RECURSIVE_VIEW", "The view %s refers to itself.", name)
}

// conform gives a view the columns that it was made with, though what it reads may
// have changed since. It finds them by name, and widens them where no value is lost.
func (f frame) conform(query *relation, view *catalog.Entry) (*relation, error) {
	now := &scope{attributes: query.visible()}
	wanted := map[string]int{}
	for _, column := range view.Columns {
		wanted[fold(column.Source)]++
	}
	chosen, taken := &scope{}, map[string]int{}
	values, names := make([]expr.Expr, len(view.Columns)), make([]string, len(view.Columns))
	for i, column := range view.Columns {
		source, found := fold(column.Source), now.named(column.Source)
		if len(found) != wanted[source] {
			return nil, sqlerr.New("INCOMPATIBLE_VIEW_SCHEMA_CHANGE", "The view %s was made from %d columns named %s, but its query now gives %d. Create it anew.",
				view.Name, wanted[source], quote(column.Source), len(found))
		}
		a := now.attributes[found[taken[source]]]
		taken[source]++
		if wider, ok := types.Wider(a.column.Type(), column.Type, false); !ok || !wider.Equal(column.Type) {
			return nil, sqlerr.New("CANNOT_UP_CAST_DATATYPE", "The column %s of the view %s has the type %q, but its query now gives %q. Create the view anew.",
				quote(column.Name), view.Name, column.Type.SQL(), a.column.Type().SQL())
		}
		var err error
		if values[i], err = f.build.Cast(a.column, column.Type, *f.place); err != nil {
			return nil, err
		}
		chosen.attributes, names[i] = append(chosen.attributes, a), column.Name
	}
	files := query.metadataColumns()
	for _, a := range files {
		a.hidden = false
		chosen.attributes, values = append(chosen.attributes, a), append(values, a.column)
	}
	query.scope = chosen
	result := relationOf(query.converted(values))
	copy(result.attributes[len(names):], files)
	return rename(result, view.Name, names), nil
}
