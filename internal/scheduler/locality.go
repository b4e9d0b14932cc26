package scheduler

import (
	"slices"
	"time"
)

// OnExecutor returns the location of what lies in an executor's process. Any other location is a host.
func OnExecutor(id string) string { return "executor " + id }

func (e *executor) locations() [2]string { return [2]string{OnExecutor(e.ID), e.Host} }

// whereabouts is where the partitions of a stage lie.
type whereabouts struct {
	places  map[string][]int // by location, ascending
	located placeSet         // those that lie anywhere
}

// locate returns nil if no partition lies anywhere.
func locate(spec StageSpec) *whereabouts {
	w := &whereabouts{places: map[string][]int{}, located: emptyPlaceSet(len(spec.Partitions))}
	for place, partition := range spec.Partitions {
		for _, location := range spec.Locations(partition) {
			w.places[location] = append(w.places[location], place)
			w.located.add(place)
		}
	}
	if w.located.count == 0 {
		return nil
	}
	return w
}

func (w *whereabouts) counts() map[string]int {
	if w == nil {
		return nil
	}
	counts := map[string]int{}
	for location, places := range w.places {
		counts[location] = len(places)
	}
	return counts
}

// split counts the places that lie with an executor, and those that lie only elsewhere.
func (w *whereabouts) split(e *executor, places []int) (local, remote int) {
	if w == nil {
		return 0, 0
	}
	locations := e.locations()
	for _, place := range places {
		if slices.ContainsFunc(locations[:], func(location string) bool {
			_, here := slices.BinarySearch(w.places[location], place)
			return here
		}) {
			local++
		} else if w.located.has(place) {
			remote++
		}
	}
	return local, remote
}

// placement keeps the places of an active stage for the executors with which they lie.
type placement struct {
	*whereabouts
	homes    []int32  // by place, its locations that have a usable executor
	homeless placeSet // those with no home, and those that have failed
	// skipped has, by location, how many of its first places are known not to be pending.
	skipped map[string]int
	waiting *time.Timer // set once an executor has been turned away
	open    bool        // the wait is over
}

func (s *Scheduler) beginPlacement(state *stageState) {
	w := state.stage.whereabouts
	if w == nil {
		return
	}
	state.placement = &placement{whereabouts: w, homes: make([]int32, state.size), homeless: fullPlaceSet(state.size), skipped: map[string]int{}}
	for location := range w.places {
		if s.executorsAt[location] > 0 {
			state.rehome(location, +1)
		}
	}
	s.placing = append(s.placing, state)
}

func (s *Scheduler) endPlacement(state *stageState) {
	if p := state.placement; p != nil {
		if p.waiting != nil {
			p.waiting.Stop()
		}
		state.placement, s.placing = nil, without(s.placing, state)
	}
}

func (s *Scheduler) locationsChanged(e *executor, by int) {
	for _, location := range e.locations() {
		before := s.executorsAt[location]
		if s.executorsAt[location] += by; before+by == 0 {
			delete(s.executorsAt, location)
		} else if before != 0 {
			continue
		}
		for _, state := range s.placing {
			state.rehome(location, int32(by))
		}
	}
}

func (st *stageState) rehome(location string, by int32) {
	p := st.placement
	for _, place := range p.places[location] {
		if p.homes[place] += by; p.homes[place] == 0 {
			p.homeless.add(place)
		} else if st.failures[place] == nil {
			p.homeless.remove(place)
		}
	}
}

// nextAt returns the least pending place of a location that is at least from.
func (st *stageState) nextAt(location string, from int) (int, bool) {
	p := st.placement
	places := p.places[location]
	if len(places) == 0 {
		return 0, false
	}
	skipped := p.skipped[location]
	for skipped < len(places) && !st.pending.has(places[skipped]) {
		skipped++
	}
	p.skipped[location] = skipped
	start, _ := slices.BinarySearch(places, from)
	for _, place := range places[max(start, skipped):] {
		if st.pending.has(place) {
			return place, true
		}
	}
	return 0, false
}

// offer returns the pending place, from one on, that an executor should take: one that lies
// with it, or else one that lies with no other, or else any, once the stage has waited long enough.
func (s *Scheduler) offer(state *stageState, e *executor, from int) (int, bool) {
	first := func(next func(from int) (int, bool)) (int, bool) {
		place, ok := next(from)
		for ok && s.shuns(state, place, e) {
			place, ok = next(place + 1)
		}
		return place, ok
	}
	p := state.placement
	if state.pending.count == 0 {
		return 0, false
	} else if p == nil {
		return first(state.pending.next)
	}
	for _, location := range e.locations() {
		if place, ok := first(func(from int) (int, bool) { return state.nextAt(location, from) }); ok {
			return place, true
		}
	}
	if place, ok := first(func(from int) (int, bool) { return state.pending.nextAlsoIn(&p.homeless, from) }); ok {
		return place, true
	}
	if p.open || s.policy.LocalityWait == 0 {
		return first(state.pending.next)
	}
	if p.waiting == nil {
		p.waiting = time.AfterFunc(s.policy.LocalityWait, func() {
			s.event(func() {
				p.open = true
				s.unpark()
			})
		})
	}
	return 0, false
}

// Holder returns the location of a map stage's output for one of its own partitions, if that exists.
func (s *Scheduler) Holder(stage *Stage, partition int) (location string, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	state := stage.state
	if state.holders == nil {
		state.holders = map[int]string{}
		for _, r := range state.results {
			location := OnExecutor(r.executor)
			for _, place := range r.places {
				state.holders[stage.Partitions[place]] = location
			}
		}
	}
	location, ok = state.holders[partition]
	return location, ok
}
