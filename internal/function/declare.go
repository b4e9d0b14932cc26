package function

import (
	"strconv"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

type (
	resolver    = func(Site) error
	kernelMaker = func(Site) (Kernel, error)
)

// fallible declares a scalar function that may raise an error.
func fallible(name, doc string, example Example, resolve resolver, kernel kernelMaker, aliases ...string) Scalar {
	return Scalar{Name: name, Aliases: aliases, Doc: doc, Examples: []Example{example}, Resolve: resolve, Kernel: kernel}
}

// safe declares a scalar function that never raises one.
func safe(name, doc string, example Example, resolve resolver, kernel kernelMaker, aliases ...string) Scalar {
	f := fallible(name, doc, example, resolve, kernel, aliases...)
	f.Total = true
	return f
}

// rewritten documents a function that the analyzer replaces with others.
func rewritten(name, doc string, example Example, aliases ...string) Scalar {
	return fallible(name, doc, example, func(Site) error { return sqlerr.Unsupported("`%s` here", name) }, nil, aliases...)
}

func (f Scalar) seeingNulls() Scalar {
	f.SeesNulls = true
	return f
}

// withTry adds the version of f that gives NULL where a value would make f fail in ANSI mode.
func (f Scalar) withTry(example Example) []Scalar {
	return []Scalar{f, f.tryVersion("try_"+f.Name, example)}
}

func (f Scalar) tryVersion(name string, example Example) Scalar {
	under := func(s Site) Site {
		call := *s.Call
		call.Name, call.try, s.Call = f.Name, true, &call
		return s
	}
	version := f
	version.Name, version.Aliases, version.Examples = name, nil, []Example{example}
	version.Doc = "Like `" + f.Name + "`, but gives NULL for a value that it would fail on."
	version.Resolve = func(s Site) error {
		inner := under(s)
		err := f.Resolve(inner)
		s.Result = inner.Result
		return err
	}
	version.Kernel = func(s Site) (Kernel, error) {
		inner := under(s)
		inner.Env.ANSI = true
		return f.Kernel(inner)
	}
	return version
}

// checked resolves a function of some number of arguments by rules, in turn.
func checked(fewest, most int, rules ...resolver) resolver {
	return func(s Site) error {
		err := s.arity(fewest, most)
		for i := 0; err == nil && i < len(rules); i++ {
			err = rules[i](s)
		}
		return err
	}
}

// argument is the rule that casts argument i, if there is one, to t.
func argument(i int, t types.Type) resolver {
	return func(s Site) error {
		if i >= len(s.Args) {
			return nil
		}
		return s.expect(i, t)
	}
}

// exactly is the rule that argument i, if there is one, is of t's kind or a bare NULL.
func exactly(i int, t types.Type) resolver {
	return func(s Site) error {
		if i < len(s.Args) && s.Args[i].Kind != t.Kind && s.Args[i].Kind != types.KindNull {
			return s.errArgument(i, strconv.Quote(t.SQL()))
		}
		return argument(i, t)(s)
	}
}

// rest is the rule that casts the arguments from first on to t.
func rest(first int, t types.Type) resolver {
	return func(s Site) (err error) {
		for i := first; err == nil && i < len(s.Args); i++ {
			err = s.expect(i, t)
		}
		return err
	}
}

// gives is the rule that sets the result's type.
func gives(t types.Type) resolver {
	return func(s Site) error {
		s.Result = t
		return nil
	}
}

func givesFirst(s Site) error {
	s.Result = s.Args[0]
	return nil
}

// constant is the rule that argument i, if there is one, is the same in every row.
func constant(i int) resolver {
	return func(s Site) error {
		if i < len(s.Args) && s.Constant(i) == nil {
			return s.mismatch("NON_FOLDABLE_INPUT", "argument %d must be a constant", i+1)
		}
		return nil
	}
}

// repeated is the kernel of a function whose value is known once the call is.
func repeated(value func(Site) (*vector.Vector, error)) kernelMaker {
	return func(s Site) (Kernel, error) {
		one, err := value(s)
		var all vector.Vector
		return func(out *vector.Vector, _ []*vector.Vector) error {
			all.SetConstant(one, out.Len).Flat(out)
			return nil
		}, err
	}
}

func repeatedText(text func(Site) string) kernelMaker {
	return repeated(func(s Site) (*vector.Vector, error) { return vector.OfStrings(text(s)), nil })
}
