package rdd

import (
	"context"

	"github.com/gosql/gosql/internal/codec"
)

// function is a user's function, with the line that gave it to a transformation or action.
type function[F any] struct {
	call F
	site callers `codec:"-"`
}

func userFunction[F any](call F) function[F] { return function[F]{call, here()} }

// Origin places the refusal of a function that cannot travel.
func (f *function[F]) Origin() string { return f.site.place() }

// With returns f with env as its first argument. Unlike a closure, the result
// can go to another process, with a copy of env. Tasks must not change env.
//
//	long := lines.Filter(rdd.With(limit, func(limit int, line string) bool { return len(line) > limit }))
func With[E, T, U any](env E, f func(E, T) U) func(T) U {
	b := &bound[E, T, U]{env, f}
	return codec.Bind(func(x T) U { return b.f(b.env, x) }, b)
}

// WithPair is With for a function of two results, as MapToPair, TryMap and RunJob take.
func WithPair[E, T, U, V any](env E, f func(E, T) (U, V)) func(T) (U, V) {
	b := &boundPair[E, T, U, V]{env, f}
	return codec.Bind(func(x T) (U, V) { return b.f(b.env, x) }, b)
}

// WithBinary is With for a function of two arguments, as ReduceByKey and MapPartitions take.
func WithBinary[E, S, T, U any](env E, f func(E, S, T) U) func(S, T) U {
	b := &boundBinary[E, S, T, U]{env, f}
	return codec.Bind(func(x S, y T) U { return b.f(b.env, x, y) }, b)
}

type bound[E, T, U any] struct {
	env E
	f   func(E, T) U
}

func (b *bound[E, T, U]) Restore(context.Context) (any, error) { return With(b.env, b.f), nil }

type boundPair[E, T, U, V any] struct {
	env E
	f   func(E, T) (U, V)
}

func (b *boundPair[E, T, U, V]) Restore(context.Context) (any, error) {
	return WithPair(b.env, b.f), nil
}

type boundBinary[E, S, T, U any] struct {
	env E
	f   func(E, S, T) U
}

func (b *boundBinary[E, S, T, U]) Restore(context.Context) (any, error) {
	return WithBinary(b.env, b.f), nil
}
