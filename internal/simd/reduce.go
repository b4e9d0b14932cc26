package simd

// AnyNegative reports whether a value is below zero.
func AnyNegative(values []int32) bool {
	n := vectorized(len(values))
	var signs int32
	for _, value := range values[n:] {
		signs |= value
	}
	return signs < 0 || n > 0 && anyNegative32(&values[0], n)
}

// MinMax returns the least and the greatest of at least one value.
func MinMax(values []int64) (least, greatest int64) {
	least, greatest = values[0], values[0]
	var partial [2 * lanes]int64
	if n := vectorized(len(values)); n > 2*len(partial) {
		minMax64(&partial, &values[0], n)
		for _, value := range partial {
			least, greatest = min(least, value), max(greatest, value)
		}
		values = values[n:]
	}
	for _, value := range values {
		least, greatest = min(least, value), max(greatest, value)
	}
	return least, greatest
}

// FewGroups is how many groups SumByGroup takes at a time.
const FewGroups = 4

// GroupTotals holds the sums and the counts of a few groups.
type GroupTotals struct{ Sums, Counts [FewGroups]int64 }

// SumByGroup adds up the values of each group from first on. It reports false
// if the sums might have overflowed, or if a plain loop would be no slower.
func SumByGroup(groups []int32, values []int64, first int32) (totals GroupTotals, ok bool) {
	const mostValues, valueBits = 1 << 13, 50
	values = values[:len(groups)]
	n := vectorized(len(groups))
	if n == 0 || len(groups) > mostValues {
		return totals, false
	}
	var partial [2 * FewGroups][4]int64
	biased := sumByGroup(&partial, &groups[0], &values[0], n, int64(first), 1<<(valueBits-1))
	for group := range FewGroups {
		for lane := range partial[group] {
			totals.Sums[group] += partial[group][lane]
			totals.Counts[group] += partial[FewGroups+group][lane]
		}
	}
	for i := n; i < len(groups); i++ {
		biased |= uint64(values[i] + 1<<(valueBits-1))
		if group := uint32(groups[i] - first); group < FewGroups {
			totals.Sums[group] += values[i]
			totals.Counts[group]++
		}
	}
	return totals, biased>>valueBits == 0
}
