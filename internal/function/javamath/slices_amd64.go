package javamath

import (
	"math"

	"golang.org/x/sys/cpu"
)

// lanes is one value four times over, as the assembly reads it.
type lanes [4]uint64

func bitLanes(bits uint64) lanes { return lanes{bits, bits, bits, bits} }
func floatLanes(x float64) lanes { return bitLanes(math.Float64bits(x)) }

// table has the constants of the assembly, which takes the steps of Exp, Log and Pow in their order.
type table struct {
	zero, third, half, one, two, three, log2E, ln2, tiny                      lanes
	leastNormal, greatest, mostExp, mostExp2, rounder, twoTo52, biasedTwoTo52 lanes

	ln2High, ln2Low, exp1, exp2, exp3, exp4, exp5, log1, log2                                   lanes
	log3, log4, log5, log6, log7, pow1, pow2, pow3, pow4                                        lanes
	pow5, pow6, factor, factorHigh, factorLow, middleHigh, middleLow, shortLn2High, shortLn2Low lanes

	magnitude, upper, fraction, highFraction, halfLn2, aboveHalf, toRoot, carry, bandStart lanes
	bandEnd, nearOne, nearMiddle, nearTwo, halved, middle                                  lanes
}

var constants = table{
	zero: floatLanes(0), third: floatLanes(1.0 / 3), half: floatLanes(0.5), one: floatLanes(1),
	two: floatLanes(2), three: floatLanes(3), log2E: floatLanes(math.Log2E), ln2: floatLanes(math.Ln2),
	tiny: floatLanes(0x1p-28), leastNormal: floatLanes(0x1p-1022), greatest: floatLanes(math.MaxFloat64), mostExp: floatLanes(700),
	mostExp2: floatLanes(1000), rounder: floatLanes(0x1.8p52), twoTo52: floatLanes(0x1p52), biasedTwoTo52: floatLanes(0x1p52 + 1023),

	ln2High: floatLanes(ln2High), ln2Low: floatLanes(ln2Low), exp1: floatLanes(exp1), exp2: floatLanes(exp2),
	exp3: floatLanes(exp3), exp4: floatLanes(exp4), exp5: floatLanes(exp5), log1: floatLanes(log1),
	log2: floatLanes(log2), log3: floatLanes(log3), log4: floatLanes(log4), log5: floatLanes(log5),
	log6: floatLanes(log6), log7: floatLanes(log7), pow1: floatLanes(pow1), pow2: floatLanes(pow2),
	pow3: floatLanes(pow3), pow4: floatLanes(pow4), pow5: floatLanes(pow5), pow6: floatLanes(pow6),
	factor: floatLanes(factor), factorHigh: floatLanes(factorHigh), factorLow: floatLanes(factorLow), middleHigh: floatLanes(middleHigh),
	middleLow: floatLanes(middleLow), shortLn2High: floatLanes(shortLn2High), shortLn2Low: floatLanes(shortLn2Low),

	magnitude: bitLanes(1<<63 - 1), upper: bitLanes(0xffffffff << 32), fraction: bitLanes(1<<52 - 1), highFraction: bitLanes(0xfffff),
	halfLn2: bitLanes(0x3fd62e43 << 32), aboveHalf: bitLanes(0x3fe00001 << 32), toRoot: bitLanes(0x95f64), carry: bitLanes(0x100000),
	bandStart: bitLanes(0x6147a - 1), bandEnd: bitLanes(0x6b851), nearOne: bitLanes(0xffffd), nearMiddle: bitLanes(nearMiddle),
	nearTwo: bitLanes(nearTwo), halved: bitLanes(0x20080000 << 32), middle: bitLanes(1 << 50),
}

// vectorized returns how many values the assembly takes.
func vectorized(values []float64) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return len(values) &^ (len(lanes{}) - 1)
}

func exps(dst, x []float64) (done int) {
	if done = vectorized(dst); done > 0 {
		expsAVX2(&dst[0], &x[0], done, &constants)
	}
	return done
}

//go:noescape
func expsAVX2(dst, x *float64, n int, constants *table)

func logs(dst, x []float64) (done int) {
	if done = vectorized(dst); done > 0 {
		logsAVX2(&dst[0], &x[0], done, &constants)
	}
	return done
}

//go:noescape
func logsAVX2(dst, x *float64, n int, constants *table)

func powers(dst, x, y []float64) (done int) {
	if done = vectorized(dst); done > 0 {
		powersAVX2(&dst[0], &x[0], &y[0], done, &constants)
	}
	return done
}

//go:noescape
func powersAVX2(dst, x, y *float64, n int, constants *table)
