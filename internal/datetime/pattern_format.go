package datetime

import (
	"math"
)

var (
	eraNames      = [2][]string{{"BC", "AD"}, {"Before Christ", "Anno Domini"}}
	halfDayNames  = []string{"AM", "PM"}
	quarterOrders = [...]string{"1st", "2nd", "3rd", "4th"}
)

// Append writes an instant as a zone's clocks show it.
func (p *Pattern) Append(dst []byte, instant int64, zone Zone) ([]byte, error) {
	offset := zone.offset(instant)
	days, micros := Split(instant + offset)
	year, month, day := Civil(days)
	if p.stencil != nil && 0 <= year && year <= 9999 {
		return p.stencil.append(dst, year, month, day, micros), nil
	}
	hour := micros / Hour
	for i := range p.items {
		it := &p.items[i]
		var n int64
		switch it.letter {
		case 0:
			if len(it.text) == 1 {
				dst = append(dst, it.text[0])
			} else {
				dst = append(dst, it.text...)
			}
			continue
		case 'y':
			dst = p.appendYear(dst, int64(year), it.count)
			continue
		case 'M', 'L':
			if n = int64(month); it.count > 2 {
				dst = appendName(dst, month.String(), it.count)
				continue
			}
		case 'd':
			n = int64(day)
		case 'D':
			n = int64(Midnight(days).YearDay())
		case 'F':
			n = int64(day-1)%7 + 1
		case 'H':
			n = hour
		case 'k':
			n = (hour+23)%24 + 1
		case 'K':
			n = hour % 12
		case 'h':
			n = (hour+11)%12 + 1
		case 'm':
			n = micros / Minute % 60
		case 's':
			n = micros / Second % 60
		case 'S':
			dst = appendPadded(dst, micros%Second*1000, 9)[:len(dst)+it.count]
			continue
		case 'Q', 'q':
			if n = int64(month+2) / 3; it.count == 4 {
				dst = append(append(dst, quarterOrders[n-1]...), " quarter"...)
				continue
			} else if it.count == 3 {
				dst = append(dst, 'Q', byte('0'+n))
				continue
			}
		case 'G':
			dst = append(dst, eraNames[it.count/4][min(max(year, 0), 1)]...)
			continue
		case 'E':
			dst = appendName(dst, Midnight(days).Weekday().String(), it.count)
			continue
		case 'a':
			dst = append(dst, halfDayNames[hour/12]...)
			continue
		case 'V':
			dst = append(dst, zone.Name()...)
			continue
		case 'z':
			name, err := zone.nameAt(instant, it.count == 4)
			if err != nil {
				return dst, err
			}
			dst = append(dst, name...)
			continue
		case 'O', 'X', 'x', 'Z':
			dst = it.offsetStyle().append(dst, offset/Second)
			continue
		default:
			continue
		}
		dst = appendPadded(dst, n, it.count)
	}
	return dst, nil
}

func appendName(dst []byte, name string, count int) []byte {
	if count < 4 {
		name = name[:3]
	}
	return append(dst, name...)
}

func (p *Pattern) appendYear(dst []byte, year int64, count int) []byte {
	if p.hasEra && year < 1 {
		year = 1 - year
	}
	switch size := max(year, -year); {
	case count == 2:
		return appendPadded(dst, size%100, 2)
	case year < 0:
		dst = append(dst, '-')
	case count > 3 && size > 9999 && size >= int64(math.Pow10(count)):
		dst = append(dst, '+')
	}
	return appendPadded(dst, max(year, -year), count)
}

// offsetStyle is one of the ways to write a distance from UTC.
type offsetStyle struct {
	prefix, zero string // zero, unless empty, stands for no offset
	colon        bool
	hourDigits   int
	fewest, most int // how many of the hours, minutes and seconds are written
}

func (it item) offsetStyle() offsetStyle {
	count := it.count
	switch {
	case it.letter == 'O' && count == 1:
		return offsetStyle{"GMT", "GMT", true, 1, 1, 3}
	case count == 4 && (it.letter == 'O' || it.letter == 'Z'):
		return offsetStyle{"GMT", "GMT", true, 2, 2, 3}
	case it.letter == 'Z' && count < 4:
		return offsetStyle{"", "", false, 2, 2, 2}
	}
	style := offsetStyle{colon: count == 3 || count == 5, hourDigits: 2, fewest: min(count, 2), most: 2 + count/4}
	if it.letter != 'x' {
		style.zero = "Z"
	}
	return style
}

func (s offsetStyle) append(dst []byte, seconds int64) []byte {
	if seconds == 0 && s.zero != "" {
		return append(dst, s.zero...)
	}
	sign := byte('+')
	if seconds < 0 {
		sign, seconds = '-', -seconds
	}
	dst = appendPadded(append(append(dst, s.prefix...), sign), seconds/3600, s.hourDigits)
	for i, rest := range [...]int64{seconds / 60 % 60, seconds % 60} {
		if part := i + 2; part <= s.fewest || part <= s.most && (rest != 0 || s.most == 3 && seconds%60 != 0) {
			if s.colon {
				dst = append(dst, ':')
			}
			dst = appendPadded(dst, rest, 2)
		}
	}
	return dst
}
