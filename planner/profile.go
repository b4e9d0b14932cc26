package planner

import (
	"path"
	"reflect"
	"sync"
	"time"

	"github.com/gosql/gosql/internal/exec"
	"github.com/gosql/gosql/planner/plan"
)

// Profile collects what the operators of one run do. It may be read while the run goes on.
type Profile struct {
	lock   sync.Mutex
	meters map[plan.Node][]func() exec.Reading
}

func (p *Profile) meter(query *exec.Query, n plan.Node, rows exec.Rows) exec.Rows {
	rows, read := query.Meter(rows)
	rows.RDD.SetName(title(n))
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.meters == nil {
		p.meters = map[plan.Node][]func() exec.Reading{}
	}
	p.meters[n] = append(p.meters[n], read)
	return rows
}

// title is how a stage's name shows a node.
func title(n plan.Node) string {
	switch n := n.(type) {
	case *plan.Scan:
		return "Scan " + path.Base(n.Table.String())
	case *plan.Filter:
		if scan, ok := n.Input.(*plan.Scan); ok { // They run as one.
			return title(scan)
		}
	}
	return reflect.TypeOf(n).Elem().Name()
}

// Of returns the rows that a node gave, and the time of its tasks on all cores together.
// It reports false for a node that ran as part of the one above it, or not at all.
func (p *Profile) Of(n plan.Node) (rows int64, spent time.Duration, measured bool) {
	p.lock.Lock()
	defer p.lock.Unlock()
	own := p.reading(n)
	return own.Rows, own.Own + p.sinks(n), p.meters[n] != nil
}

func (p *Profile) reading(n plan.Node) (total exec.Reading) {
	for _, read := range p.meters[n] {
		total = total.Plus(read())
	}
	return total
}

func (p *Profile) sinks(n plan.Node) (spent time.Duration) {
	for _, input := range n.Inputs() {
		if spent += p.reading(input).Sink; p.meters[input] == nil {
			spent += p.sinks(input)
		}
	}
	return spent
}
