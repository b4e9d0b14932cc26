package connect

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql"
)

// parsed is a statement that has been read and, if it is a command, carried out.
type parsed struct {
	text     string
	isQuery  bool
	relation spec.Relation // the query, or the command's result
}

// statement reads SQL, in which some names may stand for DataFrames.
func (t *translator) statement(s *pb.SQL, views ...*spec.Alias) parsed {
	statement, text, err := t.engine.Parse(s.GetQuery(), t.arguments(s)...)
	if t.fail(errSyntax(text, err)); t.err != nil {
		return parsed{relation: &spec.OneRow{}}
	}
	if query, ok := statement.(*spec.Query); ok && views == nil {
		return parsed{text, true, query.Relation}
	} else if ok {
		return parsed{text, true, &spec.With{Tables: views, Input: query.Relation}}
	}
	for _, view := range views {
		t.fail(t.engine.CreateView(t.ctx, spec.Name{view.Name}, view.Input, true))
		defer t.engine.DropView(spec.Name{view.Name})
	}
	result := t.execute(statement)
	t.err = placedIn(text, t.err)
	return parsed{text, false, result}
}

//nolint:staticcheck // Clients before 4.0 send the deprecated fields.
func (t *translator) arguments(s *pb.SQL) (arguments []sql.Argument) {
	add := func(name string, e spec.Expr) {
		if t.err != nil {
			return
		}
		value, err := t.engine.Constant(t.ctx, e)
		if t.fail(err); value == nil {
			t.fail(sqlerr.New("INVALID_SQL_ARG", "The value of a parameter must be a constant."))
			return
		}
		arguments = append(arguments, sql.Argument{Name: name, Value: value})
	}
	for _, e := range append(each(s.GetPosArguments(), t.expr), each(s.GetPosArgs(), t.literal)...) {
		add("", e)
	}
	for _, name := range slices.Sorted(maps.Keys(s.GetNamedArguments())) {
		add(name, t.expr(s.NamedArguments[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(s.GetArgs())) {
		add(name, t.literal(s.Args[name]))
	}
	return arguments
}

// withRelations gives SQL its DataFrames, or any other relation its subqueries.
func (t *translator) withRelations(w *pb.WithRelations) spec.Relation {
	if text := w.GetRoot().GetSql(); text != nil {
		return t.statement(text, t.views(w)...).relation
	}
	for _, reference := range w.References {
		t.references[reference.GetCommon().GetPlanId()] = reference
	}
	return t.relation(w.Root)
}

func (t *translator) views(w *pb.WithRelations) (views []*spec.Alias) {
	for _, reference := range w.GetReferences() {
		alias := reference.GetSubqueryAlias()
		if !slices.ContainsFunc(views, func(view *spec.Alias) bool { return view.Name == alias.GetAlias() }) {
			views = append(views, &spec.Alias{Name: alias.GetAlias(), Input: t.relation(alias.GetInput())})
		}
	}
	return views
}

// sql answers spark.sql with the relation that its DataFrame is to have: a query as it came, or a command's rows.
//
//nolint:staticcheck // Clients before 4.0 send the deprecated fields.
func (x *execution) sql(c *pb.SqlCommand) error {
	input := c.Input
	if input == nil {
		old := &pb.SQL{Query: c.Sql, Args: c.Args, PosArgs: c.PosArgs, NamedArguments: c.NamedArguments, PosArguments: c.PosArguments}
		input = &pb.Relation{RelType: &pb.Relation_Sql{Sql: old}}
	}
	s := x.statement(cmp.Or(input.GetSql(), input.GetWithRelations().GetRoot().GetSql()), x.views(input.GetWithRelations())...)
	if x.err != nil {
		return x.err
	}
	query, err := x.engine.Analyze(x.ctx, s.relation)
	if err != nil {
		return placedIn(s.text, err)
	}
	if s.isQuery {
		x.observations = nil // They wait for an action.
	} else if input, err = x.localMessage(query); err != nil {
		return err
	}
	return x.respond(&pb.ExecutePlanResponse{ResponseType: &pb.ExecutePlanResponse_SqlCommandResult_{SqlCommandResult: &pb.ExecutePlanResponse_SqlCommandResult{Relation: input}}})
}
