package rdd

import (
	"errors"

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
	dependencies() ([]Dependency, error)
}

// checked is a Source that may be unusable. Transformations return no error, so actions ask.
type checked interface{ check() error }

func (r *RDD[T]) dependencies() ([]Dependency, error) {
	if source, ok := r.source.(checked); ok {
		if err := source.check(); err != nil {
			return nil, err
		}
	}
	return r.source.Dependencies(), nil
}

var errOtherContext = errors.New("an RDD depends on one of another context")

// parentStages cuts the lineage at its shuffles: it returns the map stages that last reads.
func parentStages(last node) ([]*scheduler.Stage, error) {
	var stages []*scheduler.Stage
	seen := map[Dependency]bool{}
	for todo := []node{last}; len(todo) > 0; todo = todo[1:] {
		if todo[0].Context() != last.Context() {
			return nil, errOtherContext
		}
		dependencies, err := todo[0].dependencies()
		if err != nil {
			return nil, err
		}
		for _, d := range dependencies {
			if seen[d] {
				continue
			}
			seen[d] = true
			switch {
			case d.shuffle == nil:
				todo = append(todo, d.parent)
			case d.shuffle.err != nil:
				return nil, d.shuffle.err
			case d.shuffle.context != last.Context():
				return nil, errOtherContext
			default:
				stages = append(stages, d.shuffle.stage)
			}
		}
	}
	return stages, nil
}

// invalid stands for a transformation whose arguments were wrong.
type invalid[T any] struct{ err error }

func failed[T any](c *Context, err error) *RDD[T] { return New(c, invalid[T]{err}) }

func (invalid[T]) NumPartitions() int              { return 0 }
func (invalid[T]) Dependencies() []Dependency      { return nil }
func (s invalid[T]) Open(*Task) (Reader[T], error) { return nil, s.err }
func (s invalid[T]) check() error                  { return s.err }
