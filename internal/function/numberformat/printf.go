package numberformat

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gosql/gosql/internal/javatext"
	"github.com/gosql/gosql/internal/sqlerr"
)

// Directive is some literal text of a printf format, and the conversion after it.
type Directive struct {
	Literal    string
	Conversion byte // in lower case; 0 for none
	Argument   int  // from 0

	flags            string
	width, precision int // -1 if there is none
	upper            bool
}

var directive = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^%(\d+\$)?([-#+ 0,(<]*)(\d+)?(\.\d+)?([a-zA-Z%])`) })

// allowedFlags has the flags that each conversion takes.
var allowedFlags = map[byte]string{'s': "-", 'b': "-", 'c': "-", 'd': "-+ 0,(", 'o': "-#0", 'x': "-#0", 'e': "-#+ 0(", 'f': "-#+ 0,(", 'g': "-+ 0,("}

// CompilePrintf checks a format of Java's Formatter.
func CompilePrintf(format string) (all []Directive, err error) {
	const widest = 1 << 20
	number := func(digits string) int {
		n, err := strconv.Atoi(strings.Trim(digits, ".$"))
		if err != nil && digits == "" {
			return -1
		}
		return n
	}
	next, last := 0, -1
	for text := format; ; {
		literal, _, found := strings.Cut(text, "%")
		if !found {
			return append(all, Directive{Literal: literal}), nil
		}
		parts := directive().FindStringSubmatch(text[len(literal):])
		if parts == nil {
			return nil, sqlerr.New("INVALID_FORMAT.UNEXPECTED_TOKEN", "The format '%s' has a percent sign without a conversion. Write %%%% for the sign itself.", format)
		}
		text = text[len(literal)+len(parts[0]):]
		d := Directive{
			Literal: literal, Conversion: parts[5][0] | 0x20, upper: parts[5][0]-'A' < 26,
			flags: strings.ReplaceAll(parts[2], "<", ""), width: number(parts[3]), precision: number(parts[4]),
		}
		flags, known := allowedFlags[d.Conversion]
		switch index := number(parts[1]); {
		case parts[0] == "%%" || parts[0] == "%n":
			d = Directive{Literal: literal + strings.Replace(parts[5], "n", "\n", 1)}
		case !known:
			return nil, sqlerr.Unsupported("the conversion %s", parts[0])
		case index == 0:
			return nil, sqlerr.New("INVALID_PARAMETER_VALUE.ZERO_INDEX", "The arguments of a format count from 1$, not 0$.")
		case strings.Trim(d.flags, flags) != "", d.width < 0 && strings.ContainsAny(d.flags, "-0"), max(d.width, d.precision) > widest,
			d.precision >= 0 && strings.IndexByte("cdox", d.Conversion) >= 0, d.flags != parts[2] && last < 0:
			return nil, sqlerr.New("INVALID_FORMAT.UNEXPECTED_TOKEN", "The flags, width and precision of %s do not go together.", parts[0])
		case d.flags != parts[2]:
			d.Argument = last
		case index > 0:
			d.Argument, last = index-1, index-1
		default:
			d.Argument, last, next = next, next, next+1
		}
		all = append(all, d)
	}
}

func (d *Directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

// finish pads what was written from a place on.
func (d *Directive) finish(dst []byte, start int) []byte {
	if d.upper {
		dst = append(dst[:start], bytes.ToUpper(dst[start:])...)
	}
	if d.has('-') {
		return fill(dst, len(dst), ' ', d.width-javatext.Length(dst[start:]))
	}
	return fill(dst, start, ' ', d.width-javatext.Length(dst[start:]))
}

// fill inserts a byte some times.
func fill(dst []byte, at int, c byte, count int) []byte {
	end := len(dst)
	dst = appendRepeated(dst, c, count)
	copy(dst[len(dst)-end+at:], dst[at:end])
	appendRepeated(dst[:at], c, count)
	return dst
}

// AppendText writes text, cut to the precision.
func (d *Directive) AppendText(dst, text []byte) []byte {
	start := len(dst)
	if d.precision < 0 {
		return d.finish(append(dst, text...), start)
	}
	size, halved := javatext.PrefixSize(text, int64(d.precision))
	if dst = append(dst, text[:size]...); halved { // Java writes half a character so.
		dst = append(dst, '?')
	}
	return d.finish(dst, start)
}

// appendSigned writes a sign and zeros around the digits that a function gives.
func (d *Directive) appendSigned(dst []byte, negative bool, digits func([]byte) []byte) []byte {
	start := len(dst)
	switch {
	case negative && d.has('('):
		dst = append(dst, '(')
	case negative:
		dst = append(dst, '-')
	case d.has('+'):
		dst = append(dst, '+')
	case d.has(' '):
		dst = append(dst, ' ')
	case d.has('#') && d.Conversion == 'x':
		dst = append(dst, "0x"...)
	case d.has('#') && d.Conversion == 'o':
		dst = append(dst, '0')
	}
	first := len(dst)
	if dst = digits(dst); negative && d.has('(') {
		dst = append(dst, ')')
	}
	if d.has('0') && dst[first] != 'I' {
		dst = fill(dst, first, '0', d.width-(len(dst)-start))
	}
	return d.finish(dst, start)
}

func (d *Directive) group() int { return 3 * min(strings.Count(d.flags, ","), 1) }

// AppendInteger writes an integer of some bits for the conversion d, o or x.
func (d *Directive) AppendInteger(dst []byte, value int64, bits int) []byte {
	return d.appendSigned(dst, value < 0 && d.Conversion == 'd', func(dst []byte) []byte {
		switch unsigned := uint64(value) << (64 - bits) >> (64 - bits); d.Conversion {
		case 'o':
			return strconv.AppendUint(dst, unsigned, 8)
		case 'x':
			return strconv.AppendUint(dst, unsigned, 16)
		}
		start := len(dst)
		dst = strconv.AppendUint(dst, uint64(value^value>>63-value>>63), 10)
		for at := len(dst) - 3; at > start && d.group() > 0; at -= 3 {
			dst = slices.Insert(dst, at, ',')
		}
		return dst
	})
}

// AppendFloat writes a double for the conversion e, f or g, by rounding its shortest text half up. It uses n as room to work in.
func (d *Directive) AppendFloat(dst []byte, f float64, n *Number) []byte {
	if math.IsNaN(f) {
		return d.finish(append(dst, "NaN"...), len(dst))
	}
	return d.appendSigned(dst, math.Signbit(f), func(dst []byte) []byte {
		if math.IsInf(f, 0) {
			return append(dst, "Infinity"...)
		}
		n.SetFloat(f)
		places, scientific := d.precision, d.Conversion == 'e'
		if places < 0 {
			places = 6
		}
		if d.Conversion == 'g' {
			places = max(places, 1)
			n.round(places-n.point, false)
			if scientific = n.point < -3 || n.point > places; scientific {
				places--
			} else {
				places -= n.point
			}
		}
		if !scientific {
			n.round(places, false)
			return n.appendFixed(dst, 1, places, d.group())
		}
		n.round(places+1-n.point, false)
		exponent := n.point - 1
		n.point = 1
		dst = append(n.appendFixed(dst, 1, places, 0), 'e')
		return (&Directive{Conversion: 'd', flags: "+0", width: 3}).AppendInteger(dst, int64(exponent), 64)
	})
}
