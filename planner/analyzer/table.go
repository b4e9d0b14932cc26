package analyzer

import (
	"fmt"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

func (f frame) table(table *spec.Table) (*relation, error) {
	name := table.Name
	if len(name) == 1 {
		if c := f.ctes.find(name[0]); c != nil {
			return c.use()
		}
		if full := f.qualified[fold(name[0])]; full != nil {
			name = full
		}
	}
	entry, err := f.catalog.Lookup(f.ctx, name)
	switch {
	case err != nil:
		return nil, err
	case entry == nil && len(name) == 2 && f.catalog.HasFormat(fold(name[0])):
		return f.files(&spec.Files{Format: fold(name[0]), Paths: name[1:]})
	case entry == nil:
		return nil, catalog.ErrNotFound(name)
	case entry.View != nil:
		return f.expandView(table, entry)
	}
	return rename(declared(f.scan(entry.Table), entry), entry.Name, nil), nil
}

func (f frame) files(files *spec.Files) (*relation, error) {
	key := fmt.Sprintf("%q %q %q %v", files.Format, files.Paths, files.Options, files.Schema)
	if f.opened[key] == nil {
		table, err := f.catalog.Open(f.ctx, files)
		if err != nil {
			return nil, err
		}
		f.opened[key] = table
	}
	return f.scan(f.opened[key]), nil
}

func (f frame) tableFunction(call *spec.TableFunction) (*relation, error) {
	switch {
	case isGenerator(call.Name):
		return f.generatorTable(call)
	case call.Name != "range":
		return f.userTable(call)
	case len(call.Args) < 1 || len(call.Args) > 4:
		return nil, errArgumentCount(call.Name, "1 to 4", len(call.Args))
	}
	args := make([]int64, len(call.Args))
	for i, arg := range call.Args {
		var err error
		if args[i], err = f.rangeArgument(arg); err != nil {
			return nil, sqlerr.Place(err, f.at(arg))
		}
	}
	node := &plan.Range{Column: expr.NewColumn("id", types.Long), End: args[0], Step: 1}
	if len(args) > 1 {
		node.Start, node.End = args[0], args[1]
	}
	if len(args) > 2 {
		node.Step = args[2]
	}
	const mostPartitions = 1 << 20
	if node.Step == 0 || len(args) == 4 && (args[3] < 1 || args[3] > mostPartitions) {
		return nil, sqlerr.New("FAILED_FUNCTION_CALL", "range needs a step other than 0, and from 1 to %d partitions.", mostPartitions)
	}
	if len(args) == 4 {
		node.Partitions = int(args[3])
	}
	return relationOf(node), nil
}

func (f frame) rangeArgument(arg spec.Expr) (int64, error) {
	e, err := f.constants().expr(arg)
	if err != nil {
		return 0, err
	}
	errType := sqlerr.New("UNEXPECTED_INPUT_TYPE", "range takes BIGINTs that are not NULL, but got %q.", f.text(arg))
	if !e.Type().IsNumeric() && e.Type().Kind != types.KindString {
		return 0, errType
	}
	if e, err = f.build.Cast(e, types.Long, f.at(arg)); err != nil {
		return 0, err
	}
	switch value, err := evaluate(e); {
	case err != nil:
		return 0, err
	case value == nil:
		return 0, sqlerr.New("NON_FOLDABLE_ARGUMENT", "range takes constants, but got %q.", f.text(arg))
	case value.IsNull(0):
		return 0, errType
	default:
		return value.Values[int64]()[0], nil
	}
}
