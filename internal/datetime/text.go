package datetime

import (
	"bytes"
	"math"
	"strconv"
)

// digitPairs has the two digits of each number below 100.
var digitPairs = func() (pairs [256][2]byte) {
	for n := range byte(100) {
		pairs[n] = [2]byte{'0' + n/10, '0' + n%10}
	}
	return pairs
}()

func appendPadded(dst []byte, n int64, width int) []byte {
	if width == 2 && n < 100 {
		return append(dst, digitPairs[byte(n)][0], digitPairs[byte(n)][1])
	}
	if width == 4 && n < 10000 {
		high, low := digitPairs[byte(uint16(n)/100)], digitPairs[byte(uint16(n)%100)]
		return append(dst, high[0], high[1], low[0], low[1])
	}
	for limit := int64(10); width > 1; limit, width = limit*10, width-1 {
		if n < limit {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, n, 10)
}

// appendFraction writes the microseconds of a second, without trailing zeros.
func appendFraction(dst []byte, micros int64) []byte {
	if micros == 0 {
		return dst
	}
	return bytes.TrimRight(appendPadded(append(dst, '.'), micros, 6), "0")
}

// AppendDate writes a date as 2024-01-31.
func AppendDate(dst []byte, days int32) []byte {
	year, month, day := Civil(days)
	if year < 0 {
		dst, year = append(dst, '-'), -year
	} else if year > 9999 {
		dst = append(dst, '+')
	}
	m, d := digitPairs[byte(month)], digitPairs[byte(day)]
	return append(appendPadded(dst, int64(year), 4), '-', m[0], m[1], '-', d[0], d[1])
}

// AppendTimestamp writes a wall-clock time as 2024-01-31 08:00:00.5.
func AppendTimestamp(dst []byte, wall int64) []byte {
	days, micros := Split(wall)
	return AppendTime(append(AppendDate(dst, days), ' '), micros)
}

// AppendTime writes the microseconds since midnight as 08:00:00.5.
func AppendTime(dst []byte, micros int64) []byte {
	seconds := uint64(micros) / Second
	minute, second := digitPairs[byte(seconds/60%60)], digitPairs[byte(seconds%60)]
	dst = append(appendPadded(dst, int64(seconds/3600), 2), ':', minute[0], minute[1], ':', second[0], second[1])
	return appendFraction(dst, int64(uint64(micros)%Second))
}

// cursor is the text that is still to be read.
type cursor []byte

func (c *cursor) skip(b byte) bool {
	found := len(*c) > 0 && (*c)[0] == b
	if found {
		*c = (*c)[1:]
	}
	return found
}

// sign reads an optional sign.
func (c *cursor) sign() int64 {
	if c.skip('-') {
		return -1
	}
	c.skip('+')
	return 1
}

func (c *cursor) digits() []byte {
	n := 0
	for n < len(*c) && (*c)[n]-'0' <= 9 {
		n++
	}
	digits := (*c)[:n]
	*c = (*c)[n:]
	return digits
}

func (c *cursor) number(fewestDigits, mostDigits int) (n int64, ok bool) {
	digits := c.digits()
	for _, digit := range digits {
		n = 10*n + int64(digit-'0')
	}
	return n, fewestDigits <= len(digits) && len(digits) <= mostDigits
}

// fraction reads an optional fraction of a second, and drops what lies past the microseconds.
func (c *cursor) fraction() (micros int64) {
	if c.skip('.') {
		weight := int64(Second)
		for _, digit := range c.digits() {
			weight /= 10
			micros += weight * int64(digit-'0')
		}
	}
	return micros
}

// date reads yyyy, yyyy-m or yyyy-m-d. Only the last may be followed by more: a space or a T, and the rest.
func (c *cursor) date(yearDigits int) (days int64, ok bool) {
	sign := c.sign()
	year, ok := c.number(4, yearDigits)
	monthAndDay, parts := [2]int64{1, 1}, 0
	for ; ok && parts < 2 && c.skip('-'); parts++ {
		monthAndDay[parts], ok = c.number(1, 2)
	}
	days, valid := ValidDays(sign*year, monthAndDay[0], monthAndDay[1])
	return days, ok && valid && (len(*c) == 0 || parts == 2 && ((*c)[0] == ' ' || (*c)[0] == 'T'))
}

// ParseDate reads trimmed text as a cast to DATE does.
func ParseDate(text []byte) (int32, bool) {
	c := cursor(text)
	days, ok := c.date(7)
	return int32(days), ok && math.MinInt32 <= days && days <= math.MaxInt32
}

// ParseTimestamp reads trimmed text as a cast to TIMESTAMP does: a wall-clock time, and the zone if it names one.
func ParseTimestamp(text []byte) (wall int64, zone *Zone, ok bool) {
	c := cursor(text)
	days, ok := c.date(6)
	var micros int64
	if ok && len(c) > 0 {
		c = c[1:]
		micros, zone, ok = c.clock()
	}
	wall, fits := Join(days, micros)
	return wall, zone, ok && fits
}

// ParseTime reads a time of day without a date, such as 08:00 or T8, and the zone if it names one.
func ParseTime(text []byte) (micros int64, zone *Zone, ok bool) {
	c := cursor(text)
	if !c.skip('T') && bytes.IndexByte(text, ':') < 0 {
		return 0, nil, false
	}
	return c.clock()
}

func (c *cursor) clock() (micros int64, zone *Zone, ok bool) {
	for i, unit := range [...]struct{ length, limit int64 }{{Hour, 24}, {Minute, 60}, {Second, 60}} {
		if i > 0 && !c.skip(':') {
			return micros, nil, len(*c) == 0
		}
		n, ok := c.number(1, 2)
		if !ok || n >= unit.limit {
			return 0, nil, false
		}
		micros += n * unit.length
	}
	if micros += c.fraction(); len(*c) == 0 {
		return micros, nil, true
	}
	named, err := LoadZone(string(bytes.TrimSpace(*c)))
	return micros, &named, err == nil
}
