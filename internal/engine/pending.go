package engine

import (
	"context"
	"errors"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/rdd"
)

// pendingPlanner stands in for planner.Planner until that exists.
type pendingPlanner struct {
	Context *rdd.Context
	Env     function.Env
}

func (pendingPlanner) Optimize(_ context.Context, analyzed plan.Node) (plan.Node, error) {
	return analyzed, nil
}

func (pendingPlanner) Run(context.Context, plan.Node, func(*vector.Batch) error) error {
	return errors.New("queries cannot run yet")
}
