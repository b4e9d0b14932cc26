package scheduler

import (
	"slices"
	"time"
)

const (
	speculationInterval = 100 * time.Millisecond
	// leastStraggle is the time below which a second attempt is not worth its start.
	leastStraggle = 100 * time.Millisecond
)

// Speculation starts a twin of a slow task on another executor. The first of the two to succeed counts.
type Speculation struct {
	Quantile   float64 // the share of a stage's partitions that must have been computed
	Multiplier float64 // how many times their median a partition must have taken
}

// noteTime keeps how long a task took for the partition that it has just computed.
func (s *Scheduler) noteTime(task *attempt, now time.Time) {
	if state := task.stage.state; s.policy.Speculation != nil && !task.onPartition.IsZero() {
		state.durations = append(state.durations, now.Sub(task.onPartition))
		task.onPartition = time.Time{}
	}
}

// watchStragglers looks for slow tasks now and then, while any stage is runnable.
func (s *Scheduler) watchStragglers() {
	if s.policy.Speculation == nil || s.watching || len(s.runnable) == 0 {
		return
	}
	s.watching = true
	time.AfterFunc(speculationInterval, func() {
		s.event(func() {
			s.watching = false
			for _, state := range s.runnable {
				s.findStragglers(state)
			}
		})
	})
}

func (s *Scheduler) findStragglers(state *stageState) {
	policy := s.policy.Speculation
	// A stage that runs again for lost output has only so many partitions.
	if state.pending.count > 0 || len(state.durations) < max(int(policy.Quantile*float64(state.toCompute)), 1) {
		return
	}
	slices.Sort(state.durations)
	patience := max(time.Duration(policy.Multiplier*float64(state.durations[len(state.durations)/2])), leastStraggle)
	state.stragglers = nil
	for _, task := range state.running {
		if !task.twinned && !task.onPartition.IsZero() && time.Since(task.onPartition) > patience {
			state.stragglers = append(state.stragglers, task)
			s.unpark()
		}
	}
}

// speculate starts the twin of a slow task on an executor that has nothing else to do.
func (s *Scheduler) speculate(e *executor) bool {
	for _, state := range s.runnable {
		for _, slow := range state.stragglers {
			if !slow.abandoned && !slow.twinned && slow.executor != e {
				twin := s.launch(state, e, slices.Clone(slow.places))
				slow.twin, slow.twinned, twin.twin, twin.twinned = twin, true, slow, true
				return true
			}
		}
	}
	return false
}
