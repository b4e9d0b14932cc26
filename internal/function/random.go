package function

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/rand/v2"

	"github.com/gosql/gosql/internal/function/javamath"
	"github.com/gosql/gosql/internal/function/sparkhash"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func randomFunctions() []Scalar {
	const repeats = " With a seed, each partition gets the values that it would in Spark."
	all := []Scalar{
		safe("rand", "A random number from 0 up to 1."+repeats, Example{"rand(7) < 1", "true"}, checked(0, 1, seedAt(0), gives(types.Double)),
			drawing(0, giving[float64], func(_ *cell, g *generator) float64 { return g.float() }), "random"),
		safe("randn", "A random number from the standard normal distribution."+repeats, Example{"abs(randn(7)) < 10", "true"}, checked(0, 1, seedAt(0), gives(types.Double)),
			drawing(0, giving[float64], func(_ *cell, g *generator) float64 { return g.normal() })),
		fallible("uniform", "A random number between two constants, an integer if both are."+repeats, Example{"uniform(5, 6)", "5"},
			checked(2, 3, constant(0), constant(1), constant(2), seedAt(2), resolveUniform), uniformKernel),
		fallible("randstr", "A string of a constant number of random letters and digits."+repeats, Example{"length(randstr(5))", "5"},
			checked(1, 2, argument(0, types.Int), constant(0), constant(1), seedAt(1), gives(types.String)), drawing(1, givingPart, randomText)),
		safe("uuid", "A random UUID."+repeats, Example{"length(uuid())", "36"}, checked(0, 1, seedAt(0), gives(types.String)), drawing(0, givingPart, randomUUID)),
		safe("shuffle", "An array's elements in a random order."+repeats, Example{"sort_array(shuffle(array(2, 1)))", "[1,2]"}, checked(1, 2, array(0), seedAt(1), givesFirst),
			perKernel(func(s Site) kernelMaker {
				g := newGenerator(s, 1)
				return picking(func(l *lists) {
					l.pickAll()
					picked := l.picked()
					for i := range int32(len(picked)) {
						j := g.ready().twister.Below(i + 1)
						picked[i], picked[j] = picked[j], picked[i]
					}
				})
			})),
		safe("spark_partition_id", "The number of the partition that a row is in.", Example{"spark_partition_id()", "0"}, takes(types.Int),
			perKernel(func(s Site) kernelMaker { return giving(func(*cell) int32 { return int32(s.Partition()) }) })),
		safe("monotonically_increasing_id", "A number that differs for each row, and grows within a partition and from one to the next.",
			Example{"monotonically_increasing_id()", "0"}, takes(types.Long), perKernel(rowIdentifiers)),
	}
	for i := range all {
		all[i].Volatile, all[i].SeesNulls = true, all[i].Name != "shuffle"
	}
	return all
}

// seedAt is the rule that argument i is a constant integer. Without it, the call keeps a seed of its own,
// so that a task that runs again draws the same values.
func seedAt(i int) resolver {
	return func(s Site) error {
		if i >= len(s.Args) {
			s.Constants = []*vector.Vector{vector.Of(types.Long, rand.Int64())}
			return nil
		}
		if kind := s.Args[i].Kind; kind != types.KindNull && !s.Args[i].IsIntegral() {
			return s.errArgument(i, `"INT" or "BIGINT"`)
		}
		if s.Args[i] = types.Long; s.Constant(i) == nil {
			return sqlerr.New("SEED_EXPRESSION_IS_UNFOLDABLE", "The seed of `%s` must be a constant.", s.Name)
		}
		return nil
	}
}

// generator is Spark's XORShift generator, and the one that it uses for uuid and shuffle, started anew for each partition.
type generator struct {
	twister   javamath.Twister
	seed      int64
	partition func() int
	current   int
	state     uint64
	spare     float64 // the second of a pair of normal values
	hasSpare  bool
}

func newGenerator(s Site, seedArg int) *generator {
	g := &generator{partition: s.Partition, current: -1}
	if seedArg >= len(s.Args) {
		g.seed = s.Constants[0].Int(0)
	} else if seed := s.Constant(seedArg); !seed.IsNull(0) {
		g.seed = seed.Int(0)
	}
	g.seed += s.SeedShift
	return g
}

func (g *generator) ready() *generator {
	if partition := g.partition(); partition != g.current {
		const scalaArraySeed = 0x3c074a61
		seed := binary.BigEndian.AppendUint64(nil, uint64(g.seed+int64(partition)))
		low := sparkhash.Murmur3.Bytes(seed, scalaArraySeed)
		g.current, g.state, g.hasSpare = partition, sparkhash.Murmur3.Bytes(seed, low)<<32|low, false
		g.twister.Seed(g.seed + int64(partition))
	}
	return g
}

func (g *generator) Uint64() uint64 {
	g.state ^= g.state << 21
	g.state ^= g.state >> 35
	g.state ^= g.state << 4
	return g.state
}

func (g *generator) float() float64 {
	high := g.Uint64() & (1<<26 - 1)
	return float64(high<<27|g.Uint64()&(1<<27-1)) / (1 << 53)
}

// normal follows the polar method.
func (g *generator) normal() float64 {
	if g.hasSpare = !g.hasSpare; !g.hasSpare {
		return g.spare
	}
	for {
		x, y := 2*g.float()-1, 2*g.float()-1
		if square := float64(x*x) + float64(y*y); 0 < square && square < 1 {
			factor := math.Sqrt(-2 * javamath.Log(square) / square)
			g.spare = y * factor
			return x * factor
		}
	}
}

func drawing[R any](seedArg int, driver func(func(*cell) R) kernelMaker, draw func(*cell, *generator) R) kernelMaker {
	return perKernel(func(s Site) kernelMaker {
		g := newGenerator(s, seedArg)
		return driver(func(c *cell) R { return draw(c, g.ready()) })
	})
}

func resolveUniform(s Site) error {
	a, b := s.Args[0], s.Args[1]
	if s.Result = a; b.Kind > a.Kind || b.Kind == a.Kind && b.Precision > a.Precision {
		s.Result = b
	}
	if min(a.Kind, b.Kind) == types.KindNull {
		s.Result = types.Double
	}
	for i, t := range s.Args[:2] {
		if !t.IsNumeric() && t.Kind != types.KindNull {
			return s.errArgument(i, "a number")
		}
		s.Args[i] = types.Double
	}
	return nil
}

func uniformKernel(s Site) (Kernel, error) {
	if s.Constant(0).IsNull(0) || s.Constant(1).IsNull(0) {
		return allNull, nil
	}
	draw, _ := drawing(2, giving[float64], func(c *cell, g *generator) float64 { return c.float(0) + float64((c.float(1)-c.float(0))*g.float()) })(s)
	return s.thenCast(draw, types.Double)
}

func randomText(c *cell, g *generator) []byte {
	const alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	switch c.scratch = c.scratch[:0]; {
	case c.isNull(0):
	case c.int(0) < 0:
		c.reject("INVALID_PARAMETER_VALUE.LENGTH", "The length of a random string cannot be %d.", c.int(0))
	case c.fitsText(c.int(0)):
		for range c.int(0) {
			n := int32(g.Uint64()) % int32(len(alphabet))
			c.scratch = append(c.scratch, alphabet[max(n, -n)])
		}
	}
	return c.scratch
}

func randomUUID(c *cell, g *generator) []byte {
	var id [16]byte
	binary.BigEndian.PutUint64(id[:], g.twister.Uint64()&^0xf000|0x4000)
	binary.BigEndian.PutUint64(id[8:], g.twister.Uint64()&^(1<<62)|1<<63)
	c.scratch = c.scratch[:0]
	for _, part := range [...][]byte{id[:4], id[4:6], id[6:8], id[8:10], id[10:]} {
		c.scratch = append(hex.AppendEncode(c.scratch, part), '-')
	}
	return c.scratch[:len(c.scratch)-1]
}

func rowIdentifiers(s Site) kernelMaker {
	const rowBits = 33
	current, next := -1, int64(0)
	return giving(func(*cell) int64 {
		if partition := s.Partition(); partition != current {
			current, next = partition, int64(partition)<<rowBits
		}
		next++
		return next - 1
	})
}
