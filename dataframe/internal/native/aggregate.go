package native

import (
	"cmp"
	"unsafe"

	"github.com/gosql/gosql/dataframe/internal/govalue"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Aggregate is a function of a group's values, whose state begins as the zero S.
type Aggregate[A, S, R any] struct {
	Add    func(S, A) S
	Merge  func(S, S) S
	Finish func(S) R
}

func (*Aggregate[A, S, R]) IsNative() {}

func (*Aggregate[A, S, R]) Parameters() ([]types.Type, error) {
	a, errA := newParameter[A]()
	_, errS := newParameter[S]()
	_, errR := govalue.NewEncoder[R]()
	if err := cmp.Or(errA, errS, errR); err != nil {
		return nil, err
	}
	return []types.Type{a.t}, govalue.CheckLossless[S]()
}

func (f *Aggregate[A, S, R]) Declare() (*function.Scalar, *function.Aggregate) {
	a, _ := newParameter[A]()
	return nil, &function.Aggregate{Declaration: declaration[R](f), SeesNulls: a != nil && !a.strict, New: func(*function.Call) function.Accumulator {
		acc := &accumulator[A, S, R]{f: f} // Resolve has checked the types.
		acc.argument, _ = newParameter[A]()
		acc.state, _ = newParameter[S]()
		acc.stateEncoder, _ = govalue.NewEncoder[S]()
		acc.resultEncoder, _ = govalue.NewEncoder[R]()
		return acc
	}}
}

type accumulator[A, S, R any] struct {
	f             *Aggregate[A, S, R]
	argument      *parameter[A]
	state         *parameter[S]
	stateEncoder  govalue.Encoder[S]
	resultEncoder govalue.Encoder[R]
	states        []S
	seen          []bool // whether a group has a value
	out, flags    vector.Vector
}

func (a *accumulator[A, S, R]) Resize(n int) {
	a.seen = memory.Extend(a.seen[:min(n, len(a.seen))], n)
	clear(a.states[min(n, len(a.states)):])
	a.states = append(a.states[:min(n, len(a.states))], make([]S, max(0, n-len(a.states)))...)
}

func (a *accumulator[A, S, R]) Size() int64 {
	return int64(cap(a.states)) * int64(unsafe.Sizeof(*new(S)))
}

// must fails the task: an accumulator has no other way to.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (a *accumulator[A, S, R]) Update(groups []int32, args []*vector.Vector) {
	for i, value := range must(a.argument.decode(args[0])) {
		a.states[groups[i]], a.seen[groups[i]] = a.f.Add(a.states[groups[i]], value), true
	}
}

func (a *accumulator[A, S, R]) Merge(groups []int32, state []*vector.Vector) {
	for i, other := range must(a.state.decode(state[0])) {
		if group := groups[i]; !state[1].Values[bool]()[i] {
			continue
		} else if a.seen[group] {
			other = a.f.Merge(a.states[group], other)
		}
		a.states[groups[i]], a.seen[groups[i]] = other, true
	}
}

func (a *accumulator[A, S, R]) State(start, end int) []*vector.Vector {
	copy(a.flags.Reset(types.Boolean, end-start).Values[bool](), a.seen[start:end])
	return []*vector.Vector{must(&a.out, a.stateEncoder.Encode(&a.out, a.states[start:end])), &a.flags}
}

func (a *accumulator[A, S, R]) Result(start, end int) (_ *vector.Vector, err error) {
	defer recoverInto(&err)
	results := make([]R, end-start)
	for i := range results {
		if a.seen[start+i] {
			results[i] = a.f.Finish(a.states[start+i])
		}
	}
	err = a.resultEncoder.Encode(&a.out, results)
	for i, seen := range a.seen[start:end] {
		if !seen {
			a.out.SetNull(i)
		}
	}
	return &a.out, err
}
