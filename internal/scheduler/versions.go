package scheduler

import "errors"

// A map stage's output has a version, which changes when what is computed again may not
// be what was lost. Partitions of two versions do not add up: a row could be in both, or in neither.

// ErrInputChanged fails a job whose earlier part, in another job, read another version.
var ErrInputChanged = errors.New("an executor was lost with shuffle output that had been read in part, and that cannot be computed the same way again; run the job again")

// Pin holds the stages that share it to the versions of the first that completes.
type Pin struct{ versions Versions }

// Versions has the version of each stage that something was made from, by its id.
type Versions map[int64]int

// VersionsOf returns those of a task's inputs.
func VersionsOf(inputs []Input) Versions {
	versions := make(Versions, len(inputs))
	for _, input := range inputs {
		versions[input.Stage] = input.Version
	}
	return versions
}

// Compare is positive if inputs have a later version of one of the stages, negative for an earlier one, and otherwise 0.
func (v Versions) Compare(inputs []Input) (order int) {
	for _, input := range inputs {
		if version, ok := v[input.Stage]; ok && order == 0 {
			order = input.Version - version
		}
	}
	return order
}

// takeInputs gives a stage whose parents are complete their outputs, and drops all that it has made of other versions.
func (s *Scheduler) takeInputs(state *stageState) {
	state.round++
	state.inputs, state.inputResults = nil, nil
	for _, parent := range state.stage.Parents {
		state.inputs = append(state.inputs, Input{Stage: parent.state.id, Version: parent.state.version, Outputs: parent.state.outputs})
		state.inputResults = append(state.inputResults, parent.state.results)
	}
	if state.madeOf.Compare(state.inputs) != 0 {
		state.version++
		state.stopping = append(state.stopping, s.abandonRunning(state)...)
		s.forget(state, func(*result) bool { return true })
	}
	state.madeOf = VersionsOf(state.inputs)
}

// keepsPins reports whether a stage's inputs are those that its pins hold it to.
func (st *stageState) keepsPins() bool {
	for _, pin := range st.stage.Pins {
		if pin.versions == nil {
			pin.versions = st.madeOf
		}
		if pin.versions.Compare(st.inputs) != 0 {
			return false
		}
	}
	return true
}
