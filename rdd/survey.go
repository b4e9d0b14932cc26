package rdd

import (
	"context"
	"sync/atomic"
)

// survey is a job that a transformation needs before its own can run, such as a
// sort's sample. The first action runs it, so that the transformation stays lazy.
type survey struct {
	run     func(context.Context) error // stores what it finds where the stage will take it along
	running chan struct{}               // a lock that a cancelled action need not wait for
	done    atomic.Bool
}

func newSurvey(run func(context.Context) error) *survey {
	return &survey{run: run, running: make(chan struct{}, 1)}
}

// surveyed is a Source that needs a survey.
type surveyed interface{ needs() *survey }

func runSurveys(ctx context.Context, surveys []*survey) error {
	for _, s := range surveys {
		if err := s.ensure(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) ensure(ctx context.Context) error {
	select {
	case s.running <- struct{}{}:
		defer func() { <-s.running }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if s.done.Load() {
		return nil
	}
	if err := s.run(ctx); err != nil {
		return err
	}
	s.run = nil // It holds a lineage.
	s.done.Store(true)
	return nil
}
