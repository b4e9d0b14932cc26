package numberformat

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/gosql/gosql/internal/decimal"
)

// Number is a finite number's decimal digits. Its storage is used again.
type Number struct {
	negative bool
	digits   []byte // without zeros at either end
	point    int    // how many of them come before the point; it may be negative, or past the end
	float    float64
}

// SetDecimal makes n an exact number.
func (n *Number) SetDecimal(value decimal.Int128, scale int) {
	n.negative, n.float = value.Hi < 0, 0
	n.digits = decimal.Append(n.digits[:0], value.Abs(), 0)
	n.point = len(n.digits) - scale
	n.trim()
}

// SetFloat makes n the shortest text of a finite double.
func (n *Number) SetFloat(f float64) {
	n.negative, n.float = math.Signbit(f), math.Abs(f)
	mantissa, exponent, _ := bytes.Cut(strconv.AppendFloat(n.digits[:0], n.float, 'e', -1, 64), []byte("e"))
	power, _ := strconv.Atoi(string(exponent))
	n.digits, n.point = slices.Delete(mantissa, 1, min(2, len(mantissa))), power+1
	n.trim()
}

func (n *Number) trim() {
	for len(n.digits) > 0 && n.digits[len(n.digits)-1] == '0' {
		n.digits = n.digits[:len(n.digits)-1]
	}
	if len(n.digits) == 0 {
		n.point = 1
	}
}

// round keeps some digits after the point. With toEven, a true tie goes to the even neighbor, and
// a double's text that only looks like one to the side on which the double lies.
func (n *Number) round(places int, toEven bool) {
	keep := n.point + places
	if keep >= len(n.digits) {
		return
	}
	up := keep >= 0 && n.digits[keep] >= '5'
	if up && toEven && keep == len(n.digits)-1 && n.digits[keep] == '5' {
		if up = keep > 0 && n.digits[keep-1]%2 == 1; n.float != 0 {
			var room [48]byte
			exact := strconv.AppendFloat(room[:0], n.float, 'f', places, 64)
			up = exact[len(exact)-1] != n.digit(keep-1)
		}
	}
	if n.digits = n.digits[:max(keep, 0)]; up {
		for len(n.digits) > 0 && n.digits[len(n.digits)-1] == '9' {
			n.digits = n.digits[:len(n.digits)-1]
		}
		if len(n.digits) == 0 {
			n.digits, n.point = append(n.digits, '0'), n.point+1
		}
		n.digits[len(n.digits)-1]++
	}
	n.trim()
}

// digit returns the one at a place, counted from the first.
func (n *Number) digit(place int) byte {
	if place < 0 || place >= len(n.digits) {
		return '0'
	}
	return n.digits[place]
}

// appendFixed writes the magnitude with at least some digits on each side of the point, and commas between groups unless their size is 0.
func (n *Number) appendFixed(dst []byte, whole, places, group int) []byte {
	if len(n.digits) > 0 {
		whole, places = max(whole, n.point), max(places, len(n.digits)-n.point)
	}
	for left := whole; left > 0; left-- {
		if group > 0 && left%group == 0 && left < whole {
			dst = append(dst, ',')
		}
		dst = append(dst, n.digit(n.point-left))
	}
	if places > 0 {
		dst = append(dst, '.')
	} else if whole == 0 {
		dst = append(dst, '0')
	}
	for place := range places {
		dst = append(dst, n.digit(n.point+place))
	}
	return dst
}
