package function

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func percentiles() []Aggregate {
	const values = " FROM VALUES (0), (10), (40), (50) AS t(x)"
	inverse := func(name, doc, example string) Aggregate {
		return Aggregate{
			Name: name, Doc: doc, Examples: []Example{{name + "(0.5) WITHIN GROUP (ORDER BY x)" + values, example}}, TakesOrder: true,
			Resolve: func(s Site) error {
				switch err := s.writtenArity(1, 1); {
				case err != nil:
					return err
				case len(s.Order) == 0:
					return sqlerr.New("INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING", "`%s` needs WITHIN GROUP (ORDER BY ...).", name)
				case len(s.Order) > 1:
					return errOrderings(name)
				}
				return cmp.Or(interpolated(1)(s), fractions(0)(s))
			},
			Prepare: keepFractions(0), Keeps: KeepsRows, New: func(c *Call) Accumulator { return newPercentile(c, 1) },
		}
	}
	return []Aggregate{
		{
			Name: "percentile", Doc: "The exact percentile at a fraction, or an array of them, between the two nearest values. A third argument says how often each value counts.",
			Examples: []Example{{"percentile(x, array(0.5, 1))" + values, "[25.0,50.0]"}},
			Resolve:  checked(2, 3, interpolated(0), fractions(1), argument(2, types.Long)), Prepare: keepFractions(1), Keeps: KeepsRows,
			New: func(c *Call) Accumulator { return newPercentile(c, c.every(0, 2)...) },
		},
		{
			Name: "median", Doc: "The exact percentile at 0.5.", Examples: []Example{{"median(x)" + values, "25.0"}},
			Resolve: checked(1, 1, interpolated(0)), Keeps: KeepsRows, New: func(c *Call) Accumulator { return newPercentile(c, 0) },
		},
		inverse("percentile_cont", "Like `percentile`, of the key in WITHIN GROUP.", "25.0"),
		inverse("percentile_disc", "The first value in the order of WITHIN GROUP at which a fraction of them is reached.", "10.0"),
	}
}

// interpolated is the rule that argument i is a number or an interval, between two of which the result lies.
func interpolated(i int) resolver {
	return func(s Site) error {
		if s.Args[i].IsInterval() {
			s.Result = finestInterval(s.Args[i])
			return nil
		}
		s.Result = types.Double
		return s.expect(i, types.Double)
	}
}

// fractions is the rule that argument i is a constant DOUBLE, or an array of them that makes the result an array too.
func fractions(i int) resolver {
	return func(s Site) error {
		if t := s.Args[i]; t.Kind == types.KindArray && castsImplicitly(t.Element(), types.Double) {
			s.Args[i], s.Result = types.Array(types.Double), types.Array(s.Result)
		} else if err := s.expect(i, types.Double); err != nil {
			return err
		}
		return constant(i)(s)
	}
}

func keepFractions(i int) resolver {
	return func(s Site) error {
		value := s.Constant(i)
		if s.Constants = append(s.Constants, value); value == nil || value.IsNull(0) {
			return s.mismatch("UNEXPECTED_NULL", "the fraction must be a number, not NULL")
		}
		if slices.ContainsFunc(s.wantedFractions(), func(f float64) bool { return !(0 <= f && f <= 1) }) {
			return s.mismatch("VALUE_OUT_OF_RANGE", "a fraction must be between 0 and 1")
		}
		return nil
	}
}

func (c *Call) wantedFractions() []float64 {
	if len(c.Constants) == 0 {
		return []float64{0.5}
	}
	value := c.Constants[0]
	if value.Layout != vector.Spans {
		return value.Values[float64]()[:1]
	}
	span := value.Values[vector.Span]()[0]
	list := slices.Clone(value.Children[0].Values[float64]()[span.Start:][:span.Len])
	for i := range list {
		if value.Children[0].IsNull(int(span.Start) + i) {
			list[i] = 0
		}
	}
	return list
}

// setAtFractions sets a row to the value at each fraction.
func setAtFractions(out *vector.Vector, row int, fractions []float64, at func(float64) float64) {
	switch {
	case len(fractions) == 0:
		out.SetNull(row)
	case out.Layout != vector.Spans:
		setMeasure(out, row, at(fractions[0]))
	default:
		appendList(out, row, func(elements *vector.Vector) {
			for _, fraction := range fractions {
				setMeasure(elements, elements.Grow(1), at(fraction))
			}
		})
	}
}

// measureAt returns a number, or what a date, a time or an interval is stored as.
func measureAt(v *vector.Vector, row int) float64 {
	switch {
	case v.Type.IsFloating():
		return v.Float(row)
	case v.Type.Kind == types.KindDecimal:
		return decimal.Float64(v.Decimal(row), int(v.Type.Scale))
	}
	return float64(v.Int(row))
}

func setMeasure(v *vector.Vector, row int, measure float64) {
	switch {
	case v.Type.IsFloating():
		setFloat(v, row, measure)
	case v.Type.Kind == types.KindDecimal:
		value, err := decimal.Parse(strconv.AppendFloat(nil, measure, 'g', -1, 64), int(v.Type.Scale))
		if v.SetDecimal(row, value); err != nil || !value.Fits(int(v.Type.Precision)) {
			v.SetNull(row)
		}
	case measure >= math.MaxInt64:
		setInt(v, row, math.MaxInt64)
	default:
		setInt(v, row, int64(measure))
	}
}

// weighted is a value that counts some number of times.
type weighted struct {
	key    uint64 // orders as the value does
	member int32
}

// percentile collects values, and perhaps their weights in a second column.
type percentile struct {
	*collector
	fractions []float64
	discrete  bool
	flip      uint64 // of keys, for a descending order
	items     []weighted
}

// newPercentile reads the values from the first of the given arguments, and their weights from the second, if any.
func newPercentile(c *Call, sources ...int) Accumulator {
	p := &percentile{fractions: c.wantedFractions(), discrete: c.Name == "percentile_disc"}
	if len(c.Order) > 0 && c.Order[0].Descending {
		p.flip = math.MaxUint64
	}
	p.collector = newCollector(c, p.selectIn, sources...)
	return p
}

func (p *percentile) key(values *vector.Vector, row int32) uint64 {
	return vector.OrderedBits(measureAt(values, int(row))) ^ p.flip
}

func weightAt(pool []*vector.Vector, row int32) int64 {
	if len(pool) == 1 {
		return 1
	}
	return pool[1].Values[int64]()[row]
}

func errFrequencies() error {
	return sqlerr.New("NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", "The frequencies of `percentile` must not be negative, nor add up past a BIGINT.")
}

func (p *percentile) selectIn(out *vector.Vector, row int, pool []*vector.Vector, members []int32) error {
	weight := func(member int32) int64 { return weightAt(pool, member) }
	var total int64
	p.items = slices.Grow(p.items[:0], len(members))
	if values := pool[0]; values.Layout == vector.Float64s {
		p.items = p.items[:len(members)]
		for i, numbers := 0, values.Values[float64](); i < len(members); i++ {
			p.items[i] = weighted{vector.OrderedBits(numbers[members[i]]) ^ p.flip, members[i]}
		}
	} else {
		for _, member := range members {
			p.items = append(p.items, weighted{p.key(values, member), member})
		}
	}
	if len(pool) == 1 {
		weight, total = nil, int64(len(members))
	}
	for i := 0; weight != nil && i < len(members); i++ {
		if total += weight(members[i]); weight(members[i]) < 0 || total < 0 {
			return errFrequencies()
		}
	}
	p.set(out, row, total, func(n int64) float64 { return measureAt(pool[0], int(selectNth(p.items, n, weight))) })
	return nil
}

// set fills a row from values that count total times, of which valueAfter gives the one with n counts before it.
func (p *percentile) set(out *vector.Vector, row int, total int64, valueAfter func(n int64) float64) {
	if total == 0 {
		out.SetNull(row)
		return
	}
	nth := func(n float64) float64 { return valueAfter(min(int64(n), total-1)) }
	setAtFractions(out, row, p.fractions, func(fraction float64) float64 {
		if p.discrete {
			return nth(max(math.Ceil(float64(total)*fraction)-1, 0))
		}
		position := float64(total-1) * fraction
		below, above := math.Floor(position), math.Ceil(position)
		low := nth(below)
		if below < above {
			if high := nth(above); high != low {
				return (above-position)*low + (position-below)*high
			}
		}
		return low
	})
}

// selectNth returns the member that has n counts before it in the order of the keys. It takes linear time.
// Without a weight, each item counts once.
func selectNth(items []weighted, n int64, weight func(int32) int64) int32 {
	for {
		pivot := choosePivot(items, n, weight == nil)
		lower, counted := moveBelow(items, pivot.key, weight)
		if n < counted {
			items = items[:lower]
			continue
		}
		if lower == 0 { // The pivot is the least, so its equals go instead.
			if lower, counted = moveBelow(items, pivot.key+1, weight); n < counted || pivot.key == math.MaxUint64 {
				return pivot.member
			}
		}
		items, n = items[lower:], n-counted
	}
}

// choosePivot returns a random item or, with aim, one that a sample puts near place n.
func choosePivot(items []weighted, n int64, aim bool) weighted {
	var sample [16]weighted
	if !aim || len(items) < 16*len(sample) {
		return items[rand.IntN(len(items))]
	}
	for i := range sample {
		sample[i] = items[rand.IntN(len(items))]
	}
	slices.SortFunc(sample[:], func(a, b weighted) int { return cmp.Compare(a.key, b.key) })
	// A step toward the middle makes it likely that the smaller part holds place n.
	return sample[1+n*int64(len(sample)-2)/int64(len(items))]
}

// moveBelow moves the items with keys below a bound to the front, and returns their number and weight.
func moveBelow(items []weighted, bound uint64, weight func(int32) int64) (moved int, total int64) {
	for i, item := range items {
		items[i], items[moved] = items[moved], item
		moved += vector.Bit(item.key < bound)
	}
	if weight == nil {
		return moved, int64(moved)
	}
	for _, item := range items[:moved] {
		total += weight(item.member)
	}
	return moved, total
}
