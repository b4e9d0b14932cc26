package rdd

import (
	"errors"
	"slices"

	"github.com/gosql/gosql/internal/scheduler"
)

// Dependency is an edge of the lineage: to an RDD of the same stage, or to a shuffle.
type Dependency struct {
	parent   node      `codec:"-"`
	shuffle  *mapStage `codec:"-"`
	oneToOne bool
}

// node is an RDD of any element type.
type node interface {
	Locator
	Context() *Context
	NumPartitions() int
	parts() (anySource, *traits)
}

func (r *RDD[T]) parts() (anySource, *traits) { return r.source, &r.traits }

// anySource is a Source of any element type.
type anySource interface {
	NumPartitions() int
	Dependencies() []Dependency
}

// checked is a Source that may be unusable. Transformations return no error, so actions ask.
type checked interface{ check() error }

func dependenciesOf(source anySource) ([]Dependency, error) {
	if source, ok := source.(checked); ok {
		if err := source.check(); err != nil {
			return nil, err
		}
	}
	return source.Dependencies(), nil
}

var errOtherContext = errors.New("an RDD depends on one of another context")

// needs is what must have run before a stage can.
type needs struct {
	stages  []*scheduler.Stage // the map stages that it reads
	surveys []*survey          // its own and theirs
	pins    []*scheduler.Pin
	// What the stage itself is like:
	erratic, heedsOrder bool
}

func (n *needs) addSurveys(surveys ...*survey) {
	for _, s := range surveys {
		if s != nil && !s.done.Load() && !slices.Contains(n.surveys, s) {
			n.surveys = append(n.surveys, s)
		}
	}
}

// needsOf cuts the lineage at its shuffles.
func needsOf(last node) (n needs, err error) {
	seen := map[Dependency]bool{}
	for todo := []node{last}; len(todo) > 0; todo = todo[1:] {
		if todo[0].Context() != last.Context() {
			return n, errOtherContext
		}
		source, _ := todo[0].parts()
		dependencies, err := dependenciesOf(source)
		if err != nil {
			return n, err
		}
		if source, ok := source.(surveyed); ok {
			n.addSurveys(source.needs())
		}
		if source, ok := source.(interface{ heldBy() *scheduler.Pin }); ok {
			n.pins = append(n.pins, source.heldBy())
		}
		n.erratic = n.erratic || isErratic(source)
		n.heedsOrder = n.heedsOrder || len(dependencies) > 0 && !IgnoresOrder(source)
		for _, d := range dependencies {
			if seen[d] {
				continue
			}
			seen[d] = true
			switch {
			case d.shuffle == nil:
				todo = append(todo, d.parent)
			case d.shuffle.err != nil:
				return n, d.shuffle.err
			case d.shuffle.parent.Context() != last.Context():
				return n, errOtherContext
			default:
				n.stages = append(n.stages, d.shuffle.stage)
				n.addSurveys(d.shuffle.surveys...)
			}
		}
	}
	return n, nil
}

// invalid stands for a transformation whose arguments were wrong.
type invalid[T any] struct{ err error }

func failed[T any](c *Context, err error) *RDD[T] { return New(c, invalid[T]{err}) }

func (invalid[T]) NumPartitions() int              { return 0 }
func (invalid[T]) Dependencies() []Dependency      { return nil }
func (s invalid[T]) Open(*Task) (Reader[T], error) { return nil, s.err }
func (s invalid[T]) check() error                  { return s.err }
