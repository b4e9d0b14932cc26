package function

import (
	"math"
	"slices"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// The statistics update their means a value at a time, in the order of operations that gives Spark's last digits.

func statistics() []Aggregate {
	const values, pairs = " FROM VALUES (1), (2), (6) AS t(x)", " FROM VALUES (1, 2), (3, 3), (5, 4) AS t(y, x)"
	single := func(name, doc, example string, highest int, result func(*moments) (float64, bool), aliases ...string) Aggregate {
		return Aggregate{
			Name: name, Aliases: aliases, Doc: doc, Examples: []Example{{name + "(x)" + values, example}}, Resolve: takes(types.Double, types.Double),
			New: func(*Call) Accumulator { return newMoments(0, highest, result) },
		}
	}
	paired := func(name, doc, example string, accumulate func(*Call) Accumulator) Aggregate {
		return Aggregate{
			Name: name, Doc: doc, Examples: []Example{{name + "(y, x)" + pairs, example}}, Resolve: takes(types.Double, types.Double, types.Double), New: accumulate,
		}
	}
	squares := func(argument int) func(*Call) Accumulator {
		return func(*Call) Accumulator {
			return newMoments(argument, 2, func(m *moments) (float64, bool) { return m[moment2], true })
		}
	}
	return []Aggregate{
		single("var_pop", "The variance of a population.", "4.666666666666667", 2, func(m *moments) (float64, bool) { return m[moment2] / m[observed], true }),
		single("var_samp", "The variance of a sample.", "7.0", 2, sampleVariance, "variance"),
		single("stddev_pop", "The standard deviation of a population.", "2.160246899469287", 2,
			func(m *moments) (float64, bool) { return math.Sqrt(m[moment2] / m[observed]), true }),
		single("stddev_samp", "The standard deviation of a sample.", "2.6457513110645907", 2, func(m *moments) (float64, bool) {
			variance, ok := sampleVariance(m)
			return math.Sqrt(variance), ok
		}, "stddev", "std"),
		single("skewness", "The skewness of a population.", "0.5951700641394974", 3, func(m *moments) (float64, bool) {
			return math.Sqrt(m[observed]) * m[moment3] / math.Sqrt(m[moment2]*m[moment2]*m[moment2]), m[moment2] != 0
		}),
		single("kurtosis", "The excess kurtosis of a population.", "-1.5", 4, func(m *moments) (float64, bool) {
			return m[observed]*m[moment4]/(m[moment2]*m[moment2]) - 3, m[moment2] != 0
		}),
		paired("covar_pop", "The covariance of a population of pairs.", "1.3333333333333333",
			comomentsGiving(func(m *comoments) (float64, bool) { return m[products] / m[observed], true })),
		paired("covar_samp", "The covariance of a sample of pairs.", "2.0",
			comomentsGiving(func(m *comoments) (float64, bool) { return m[products] / (m[observed] - 1), m[observed] > 1 })),
		paired("corr", "Pearson's correlation coefficient.", "1.0", newCorrelation),
		paired("regr_r2", "The coefficient of determination of the line that best gives y from x.", "1.0", comomentsGiving(func(m *comoments) (float64, bool) {
			if m[squaresY] == 0 {
				return 1, m[squaresX] != 0
			}
			return m[products] * m[products] / (m[squaresY] * m[squaresX]), m[squaresX] != 0
		})),
		paired("regr_slope", "The slope of the line that best gives y from x.", "2.0",
			comomentsGiving(func(m *comoments) (float64, bool) { return m[products] / m[squaresX], m[squaresX] != 0 })),
		paired("regr_intercept", "The intercept of the line that best gives y from x.", "-3.0",
			comomentsGiving(func(m *comoments) (float64, bool) {
				return m[meanY] - m[products]/m[squaresX]*m[meanX], m[squaresX] != 0
			})),
		paired("regr_sxy", "The sum of the products of x's and y's distances from their means.", "4.0",
			comomentsGiving(func(m *comoments) (float64, bool) { return m[products], true })),
		paired("regr_sxx", "The sum of x's squared distances from its mean, in the pairs without a NULL.", "2.0", squares(1)),
		paired("regr_syy", "The sum of y's squared distances from its mean, in the pairs without a NULL.", "8.0", squares(0)),
		meanOfPairs("regr_avgx", "The mean of x in the pairs without a NULL.", Example{"regr_avgx(y, x)" + pairs, "3.0"}, 1),
		meanOfPairs("regr_avgy", "The mean of y in the pairs without a NULL.", Example{"regr_avgy(y, x)" + pairs, "3.0"}, 0),
		{
			Name: "regr_count", Doc: "Counts the pairs without a NULL.", Examples: []Example{{"regr_count(y, x)" + pairs, "3"}},
			Resolve: checked(2, 2, number(0), number(1), gives(types.Long)), New: func(*Call) Accumulator { return &counter{} },
		},
	}
}

func sampleVariance(m *moments) (float64, bool) {
	return m[moment2] / (m[observed] - 1), m[observed] > 1
}

func meanOfPairs(name, doc string, example Example, argument int) Aggregate {
	mean := func(c *Call) *Call {
		return &Call{Name: "avg", Args: slices.Clone(c.Args[argument : argument+1]), Result: c.Result, Env: c.Env, At: c.At}
	}
	return Aggregate{
		Name: name, Doc: doc, Examples: []Example{example},
		Resolve: checked(2, 2, number(0), number(1), func(s Site) error {
			inner := mean(s.Call)
			err := resolveSum(Site{Call: inner})
			s.Args[argument], s.Result = inner.Args[0], inner.Result
			return err
		}),
		New: func(c *Call) Accumulator { return fromArgument{newSum(mean(c)), argument} },
	}
}

// fromArgument hides the arguments before one from an accumulator.
type fromArgument struct {
	Accumulator
	argument int
}

func (f fromArgument) Update(groups []int32, args []*vector.Vector) {
	f.Accumulator.Update(groups, args[f.argument:])
}

// moments are the count and mean of some values, and the sums of powers of their distances from it.
type moments [5]float64

// comoments are the same for pairs of y and x.
type comoments [6]float64

const (
	observed                                   = 0
	center, moment2, moment3, moment4          = 1, 2, 3, 4
	meanY, meanX, products, squaresY, squaresX = 1, 2, 3, 4, 5
)

func newMoments(argument, highest int, result func(*moments) (float64, bool)) Accumulator {
	return &statistic[moments]{result: result, merge: mergeMoments, update: func(states []moments, groups []int32, args []*vector.Vector) {
		for i, value := range args[argument].Values[float64]() {
			m := &states[groups[i]]
			m[observed]++
			delta := value - m[center]
			step := delta / m[observed]
			m[center] += step
			if m[moment2] += delta * (delta - step); highest > 2 {
				m[moment3] = m[moment3] - 3*step*m[moment2] + delta*(delta*delta-step*step)
				m[moment4] = m[moment4] - 4*step*m[moment3] - 6*(step*step)*m[moment2] + delta*(delta*(delta*delta)-step*(step*step))
			}
		}
	}}
}

func mergeMoments(a, b moments) moments {
	n, k, delta := a[observed], b[observed], b[center]-a[center]
	step := delta / (n + k)
	return moments{
		observed: n + k,
		center:   a[center] + step*k,
		moment2:  a[moment2] + b[moment2] + delta*step*n*k,
		moment3:  a[moment3] + b[moment3] + step*step*delta*n*k*(n-k) + 3*step*(n*b[moment2]-k*a[moment2]),
		moment4:  a[moment4] + b[moment4] + step*step*step*delta*n*k*(n*n-n*k+k*k) + 6*step*step*(n*n*b[moment2]+k*k*a[moment2]) + 4*step*(n*b[moment3]-k*a[moment3]),
	}
}

func comomentsGiving(result func(*comoments) (float64, bool)) func(*Call) Accumulator {
	return func(*Call) Accumulator {
		return &statistic[comoments]{result: result, merge: mergeComoments, update: updateComoments}
	}
}

func newCorrelation(c *Call) Accumulator {
	s := &statistic[comoments]{merge: mergeComoments, update: updateComoments}
	s.result = func(m *comoments) (float64, bool) {
		spread := math.Sqrt(m[squaresY] * m[squaresX])
		if m[observed] > 1 && spread == 0 && c.Env.ANSI {
			s.err = sqlerr.New("DIVIDE_BY_ZERO", "`corr` divides by zero, since one of its arguments does not vary.")
		}
		return m[products] / spread, m[observed] > 1 && spread != 0
	}
	return s
}

func updateComoments(states []comoments, groups []int32, args []*vector.Vector) {
	xs := args[1].Values[float64]()
	for i, y := range args[0].Values[float64]() {
		m, x := &states[groups[i]], xs[i]
		m[observed]++
		dy, dx := y-m[meanY], x-m[meanX]
		m[meanY] += dy / m[observed]
		m[meanX] += dx / m[observed]
		m[products] += dy * (x - m[meanX])
		m[squaresY] += dy * (y - m[meanY])
		m[squaresX] += dx * (x - m[meanX])
	}
}

func mergeComoments(a, b comoments) comoments {
	n, k, dy, dx := a[observed], b[observed], b[meanY]-a[meanY], b[meanX]-a[meanX]
	stepY, stepX := dy/(n+k), dx/(n+k)
	return comoments{
		observed: n + k, meanY: a[meanY] + stepY*k, meanX: a[meanX] + stepX*k,
		products: a[products] + b[products] + dy*stepX*n*k,
		squaresY: a[squaresY] + b[squaresY] + dy*stepY*n*k,
		squaresX: a[squaresX] + b[squaresX] + dx*stepX*n*k,
	}
}

// statistic is an accumulator whose state is a few doubles, the first of them a count.
type statistic[S moments | comoments] struct {
	update func(states []S, groups []int32, args []*vector.Vector)
	merge  func(a, b S) S // neither is empty
	result func(*S) (float64, bool)
	states []S
	err    error
	out    [len(comoments{})]vector.Vector
}

func (s *statistic[S]) width() int   { return len(*new(S)) }
func (s *statistic[S]) Resize(n int) { s.states = resized(s.states, n) }
func (s *statistic[S]) Size() int64  { return 8 * int64(s.width()*cap(s.states)) }

func (s *statistic[S]) Update(groups []int32, args []*vector.Vector) {
	s.update(s.states, groups, args)
}

func (s *statistic[S]) Merge(groups []int32, state []*vector.Vector) {
	for i, group := range groups {
		var other S
		for field, column := range state {
			other[field] = column.Values[float64]()[i]
		}
		if own := &s.states[group]; (*own)[observed] == 0 {
			*own = other
		} else if other[observed] > 0 {
			*own = s.merge(*own, other)
		}
	}
}

func (s *statistic[S]) State(start, end int) []*vector.Vector {
	state := make([]*vector.Vector, s.width())
	for field := range state {
		state[field] = s.out[field].Reset(types.Double, end-start)
		for i := range s.states[start:end] {
			state[field].Values[float64]()[i] = s.states[start+i][field]
		}
	}
	return state
}

func (s *statistic[S]) Result(start, end int) (*vector.Vector, error) {
	out := s.out[0].Reset(types.Double, end-start)
	for i := range out.Len {
		value, ok := s.result(&s.states[start+i])
		if out.Values[float64]()[i] = value; !ok || s.states[start+i][observed] == 0 {
			out.SetNull(i)
		}
	}
	return out, s.err
}
