package cell

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Span is a range of some text.
type Span struct{ Start, End uint32 }

const (
	// Slack is how far past a span ParsePlain may load. The text must have that much spare capacity.
	Slack = 40

	ones  = 0x0101010101010101
	highs = 0x80 * ones
	zeros = '0' * ones
)

// ParsePlain is Parse for a column, in those spellings that programs write, which it reads
// eight bytes at a time. It appends to left the rows that it has not set, the empty ones among them.
func (c *Codec) ParsePlain(out *vector.Vector, text []byte, spans []Span, left []int32) []int32 {
	text = text[:len(text)+Slack]
	switch kind := out.Type.Kind; {
	case kind == types.KindBoolean:
		return plainBools(out.Values[bool](), text, spans, left)
	case kind == types.KindByte:
		return plainIntegers(out.Values[int8](), text, spans, left)
	case kind == types.KindShort:
		return plainIntegers(out.Values[int16](), text, spans, left)
	case kind == types.KindInt:
		return plainIntegers(out.Values[int32](), text, spans, left)
	case kind == types.KindLong:
		return plainIntegers(out.Values[int64](), text, spans, left)
	case kind == types.KindDouble:
		return plainDoubles(out.Values[float64](), text, spans, left)
	case kind == types.KindDecimal:
		return plainDecimals(out, text, spans, left)
	case kind == types.KindDate && c.date == nil:
		return plainDates(out.Values[int32](), text, spans, left)
	case out.Type.IsDatetime() && c.patternFor(kind) == nil:
		return c.plainTimestamps(out, text, spans, left)
	}
	return append(left, vector.AllRows(len(spans))...)
}

func load(text []byte, at uint32) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }

// notDigits marks the bytes that are over 9 in a word from which zeros were taken by XOR. Only the lowest mark is exact.
func notDigits(word uint64) uint64 { return (word + 0x76*ones | word) & highs }

// DigitsAt returns how many of the eight bytes at a place are digits, before any other.
func DigitsAt(text []byte, at int) int {
	return bits.TrailingZeros64(notDigits(binary.LittleEndian.Uint64(text[at:at+8])^zeros)) >> 3
}

// valueOf returns the number whose eight digits, the first of them lowest, are a word's bytes.
func valueOf(digits uint64) uint64 {
	digits = digits * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	digits = digits * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return digits * (10_000<<32 + 1) >> 32
}

// leading keeps the first n bytes of a word, from 0 to 8, behind zeros.
func leading(word uint64, n uint32) uint64 { return word << (64 - 8*n) }

const mostDigits = 19 // fit a uint64

var powersOfTen = func() (powers [32]uint64) {
	for i := range mostDigits + 1 {
		powers[i] = decimal.Pow10(i).Lo
	}
	return powers
}()

// plainNumber reads up to mostDigits digits, perhaps with a point between them. The scale is -1 for anything else.
func plainNumber(text []byte, start, end uint32) (n uint64, scale int) {
	length := end - start
	if length-1 < 8 {
		word := load(text, start) ^ zeros
		whole := uint32(bits.TrailingZeros64(notDigits(word))) >> 3
		if whole >= length {
			return valueOf(leading(word, length)), 0
		}
		before := uint64(1)<<(8*whole&63) - 1
		digits := leading(word&before|word>>8&^before, length-1)
		if whole == 0 || whole == length-1 || text[start+whole] != '.' || notDigits(digits) != 0 {
			return 0, -1
		}
		return valueOf(digits), int(length - 1 - whole)
	}
	if length-1 > mostDigits {
		return 0, -1
	}
	for at := start; at < end; {
		word := load(text, at) ^ zeros
		count := min(uint32(bits.TrailingZeros64(notDigits(word)))>>3, end-at)
		n, at = n*powersOfTen[count&31]+valueOf(leading(word, count)), at+count
		if count < 8 && at < end {
			if scale > 0 || text[at] != '.' || at == start || at == end-1 {
				return 0, -1
			}
			at, scale = at+1, int(end-at-1)
		}
	}
	return n, scale - vector.Bit(scale == 0 && length > mostDigits)
}

// signOf returns 1 for a minus, and otherwise 0. An empty span may thus get a start past its end.
func signOf(text []byte, span Span) uint32 { return uint32(vector.Bit(text[span.Start] == '-')) }

func signed(n uint64, minus uint32) int64 { return int64(n) ^ -int64(minus) + int64(minus) }

func plainBools(values []bool, text []byte, spans []Span, left []int32) []int32 {
	const isTrue, isFalse = 0x65757274 << 32, 0x65736c6166 << 24
	for i, span := range spans {
		word := leading(load(text, span.Start), span.End-span.Start)
		values[i] = word == isTrue
		if vector.Bit(word == isTrue && span.End-span.Start == 4)|vector.Bit(word == isFalse && span.End-span.Start == 5) == 0 {
			left = append(left, int32(i))
		}
	}
	return left
}

func plainIntegers[T vector.Integer](values []T, text []byte, spans []Span, left []int32) []int32 {
	for i, span := range spans {
		length := span.End - span.Start
		digits := leading(load(text, span.Start)^zeros, length)
		n, ok := int64(valueOf(digits)), true
		if length-1 >= 8 || notDigits(digits) != 0 {
			minus := signOf(text, span)
			size, scale := plainNumber(text, span.Start+minus, span.End)
			n, ok = signed(size, minus), scale == 0 && size <= math.MaxInt64
		}
		if values[i] = T(n); !ok || int64(T(n)) != n {
			left = append(left, int32(i))
		}
	}
	return left
}

func plainDecimals(out *vector.Vector, text []byte, spans []Span, left []int32) []int32 {
	values, precision, wanted := out.Values[int64](), min(int(out.Type.Precision), decimal.NarrowDigits), int(out.Type.Scale)
	for i, span := range spans {
		minus := signOf(text, span)
		n, scale := plainNumber(text, span.Start+minus, span.End)
		if missing := wanted - scale; scale >= 0 && uint(missing) <= uint(precision) && n < powersOfTen[(precision-missing)&31] {
			values[i] = signed(n*powersOfTen[missing&31], minus)
		} else {
			left = append(left, int32(i))
		}
	}
	return left
}

func plainDoubles(values []float64, text []byte, spans []Span, left []int32) []int32 {
	for i, span := range spans {
		minus := signOf(text, span)
		if n, scale := plainNumber(text, span.Start+minus, span.End); scale >= 0 {
			values[i] = math.Float64frombits(math.Float64bits(quotient(n, powersOfTen[scale&31])) | uint64(minus)<<63)
		} else {
			left = append(left, int32(i))
		}
	}
	return left
}

// quotient returns the double that is nearest to n divided by a power of ten.
func quotient(n, power uint64) float64 {
	if n < 1<<53 { // Both are exact, and the division rounds correctly.
		return float64(int64(n)) / float64(int64(power))
	}
	// The integer quotient has at least 62 bits, and its last tells whether anything remains.
	up, powerUp := bits.LeadingZeros64(n), bits.LeadingZeros64(power)
	n <<= up
	q, rest := bits.Div64(n>>2, n<<62, power<<powerUp)
	return float64(int64(q|uint64(vector.Bit(rest != 0)))) * math.Float64frombits(uint64(1023-62-up+powerUp)<<52)
}

const dateLength = uint32(len("2006-01-02"))

// plainDate reads yyyy-MM-dd, from the year 1 on.
func plainDate(text []byte, at uint32) (days int32, ok bool) {
	const pattern, dashes = 0x2d30302d30303030, 0xff0000ff00000000 // 0000-00-
	front, back := load(text, at)^pattern, load(text, at+2)>>48^0x3030
	pairs := front*10 + front>>8
	year, month, day := uint32(pairs&0xff*100+pairs>>16&0xff), uint32(pairs>>40&0xff)-1, uint32(back&0xff*10+back>>8)-1
	if notDigits(front)|notDigits(back)|front&dashes != 0 || year == 0 || month >= 12 {
		return 0, false
	}
	if day >= uint32(monthLengths[month]) && (month != 1 || day != 28 || year%4 != 0 || year%100 == 0 && year%400 != 0) {
		return 0, false
	}
	const daysToEpoch = 719_468 // from March of the year 0, so that a leap day ends its year
	year -= uint32(vector.Bit(month < 2))
	return int32(365*year+year/4-year/100+year/400+uint32(daysSinceMarch[month])+day) - daysToEpoch, true
}

var (
	monthLengths   = [12]uint8{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
	daysSinceMarch = [12]uint16{306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275}
)

func plainDates(values []int32, text []byte, spans []Span, left []int32) []int32 {
	for i, span := range spans {
		days, ok := plainDate(text, span.Start)
		if values[i] = days; !ok || span.End-span.Start != dateLength {
			left = append(left, int32(i))
		}
	}
	return left
}

// plainClock reads HH:mm:ss and up to six digits of a fraction, and returns where they end.
func plainClock(text []byte, at uint32) (micros int64, end uint32, ok bool) {
	const pattern, colons = 0x30303a30303a3030, 0x0000ff0000ff0000 // 00:00:00
	word := load(text, at) ^ pattern
	pairs := word*10 + word>>8
	hour, minute, second := pairs&0xff, pairs>>24&0xff, pairs>>48&0xff
	micros, end = int64((hour*60+minute)*60+second)*datetime.Second, at+8
	if text[end] == '.' {
		fraction := load(text, end+1) ^ zeros
		count := min(uint32(bits.TrailingZeros64(notDigits(fraction)))>>3, 6)
		micros, end = micros+int64(valueOf(leading(fraction, count))*powersOfTen[(6-count)&31]), end+1+count
	}
	return micros, end, notDigits(word)|word&colons == 0 && hour < 24 && minute < 60 && second < 60
}

// plainOffset reads Z or +HH:mm.
func plainOffset(text []byte) (micros int64, ok bool) {
	if len(text) != len("+00:00") || text[0] != '+' && text[0] != '-' || text[3] != ':' || max(text[1]-'0', text[2]-'0', text[5]-'0') > 9 || text[4]-'0' > 5 {
		return 0, string(text) == "Z"
	}
	hours, minutes := uint64(10*(text[1]-'0')+text[2]-'0'), uint64(10*(text[4]-'0')+text[5]-'0')
	return signed((60*hours+minutes)*60*datetime.Second, uint32(vector.Bit(text[0] == '-'))), hours < 18
}

func (c *Codec) plainTimestamps(out *vector.Vector, text []byte, spans []Span, left []int32) []int32 {
	values, zoned := out.Values[int64](), out.Type.Kind == types.KindTimestamp
	for i, span := range spans {
		days, isDate := plainDate(text, span.Start)
		micros, end, ok := plainClock(text, span.Start+dateLength+1)
		between, wall := text[span.Start+dateLength], int64(days)*datetime.Day+micros
		switch ok = ok && isDate && end <= span.End && (between == ' ' || between == 'T'); {
		case !ok || !zoned:
			values[i], ok = wall, ok && end == span.End
		case end == span.End:
			values[i] = c.zone.Instant(wall)
		default:
			var offset int64
			offset, ok = plainOffset(text[end:span.End])
			values[i] = wall - offset
		}
		if !ok {
			left = append(left, int32(i))
		}
	}
	return left
}
