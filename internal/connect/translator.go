package connect

import (
	"context"
	"strings"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/spark"
)

// translator turns the messages of one request into planner/spec. After its first error it
// goes on with stand-ins and runs nothing, so that only its entry points need to check.
type translator struct {
	ctx       context.Context
	session   *session
	engine    *engine.Engine
	err       error
	relations int // how many have been translated

	readsNames   bool                   // the plan may read a table or view
	references   map[int64]*pb.Relation // what subqueries name, by plan ID
	observations []observation
}

func newTranslator(ctx context.Context, s *session) *translator {
	return &translator{ctx: ctx, session: s, engine: s.engine, references: map[int64]*pb.Relation{}}
}

// fail records an error, which may be nil.
func (t *translator) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// built returns a relation, or a stand-in after an error.
func (t *translator) built(relation spec.Relation, err error) spec.Relation {
	if t.fail(err); t.err != nil {
		return &spec.OneRow{}
	}
	return relation
}

// eagerly is built for a step that reads data or has an effect.
func (t *translator) eagerly(step func() (spec.Relation, error)) spec.Relation {
	if t.err != nil {
		return &spec.OneRow{}
	}
	return t.built(step())
}

func (t *translator) analyze(r *pb.Relation) (*engine.Query, error) {
	relation := t.relation(r)
	if t.err != nil {
		return nil, t.err
	}
	return t.engine.Analyze(t.ctx, relation)
}

// execute carries out a statement, unless an error came before.
func (t *translator) execute(statement spec.Statement) spec.Relation {
	return t.eagerly(func() (spec.Relation, error) { return t.engine.Execute(t.ctx, statement) })
}

func (t *translator) syntax() spark.Options {
	_, options := t.engine.Dialect()
	return options
}

// name reads the name of a table or the like, as in SQL.
func (t *translator) name(text string) spec.Name {
	name, err := spark.ParseName(text, t.syntax())
	if t.fail(errSyntax(text, err)); err != nil {
		return spec.Name{text}
	}
	return name
}

// takeOptions returns options by their names in lower case, and the option path apart from them.
func takeOptions(given map[string]string) (options map[string]string, path string) {
	options = map[string]string{}
	for key, value := range given {
		options[strings.ToLower(key)] = value
	}
	path = options["path"]
	delete(options, "path")
	return options, path
}

func each[From, To any](list []From, convert func(From) To) (converted []To) {
	for _, item := range list {
		converted = append(converted, convert(item))
	}
	return converted
}

// tag returns the Tag of a plan ID, which may be missing.
func tag(id *int64) spec.Tag {
	if id == nil {
		return 0
	}
	return spec.Tag(*id + 1)
}

func tagOf(r *pb.Relation) spec.Tag {
	if r.GetCommon() == nil {
		return 0
	}
	return tag(r.Common.PlanId)
}
