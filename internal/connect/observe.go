package connect

import (
	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/planner/spec"
)

// observation is metrics of a relation within the plan. A query of their own computes them, after the action.
type observation struct {
	name    string
	planID  int64
	metrics spec.Relation
}

func (t *translator) observe(r *pb.Relation, o *pb.CollectMetrics) spec.Relation {
	input := t.relation(o.Input)
	t.observations = append(t.observations, observation{o.Name, r.GetCommon().GetPlanId(), &spec.Aggregate{Input: input, Exprs: each(o.Metrics, t.expr)}})
	return input
}

func (x *execution) sendObservations() error {
	response := &pb.ExecutePlanResponse{}
	for _, o := range x.observations {
		query, err := x.engine.Analyze(x.ctx, o.metrics)
		if err != nil {
			return err
		}
		row, err := query.Collect(x.ctx)
		observed := &pb.ExecutePlanResponse_ObservedMetrics{Name: o.name, PlanId: o.planID, Values: make([]*pb.Expression_Literal, len(row.Columns))}
		for i := 0; err == nil && i < len(row.Columns); i++ {
			observed.Keys = append(observed.Keys, query.Schema()[i].Name)
			observed.Values[i], err = literalMessage(row.Columns[i])
		}
		if err != nil {
			return err
		}
		response.ObservedMetrics = append(response.ObservedMetrics, observed)
	}
	if response.ObservedMetrics == nil {
		return nil
	}
	return x.respond(response)
}
