package datetime

import (
	"math"
	"strings"
	"time"
)

// parsedField is a part of a date or time that text may give.
type parsedField uint8

const (
	eraField parsedField = iota
	yearField
	monthField
	dayField
	yearDayField
	halfDayField
	halfDayHourField
	hourField
	minuteField
	secondField
	nanoField
	offsetField
	fieldCount
)

// parsed is the state of a parse, which is copied to undo an optional section.
type parsed struct {
	rest    cursor
	values  [fieldCount]int64
	seen    uint16
	zone    Zone
	hasZone bool
}

func (p *parsed) has(f parsedField) bool { return p.seen>>f&1 != 0 }

// set reports false if the value is out of range, or the field already has another.
func (p *parsed) set(f parsedField, value, least, greatest int64) bool {
	ok := least <= value && value <= greatest && (!p.has(f) || p.values[f] == value)
	p.values[f], p.seen = value, p.seen|1<<f
	return ok
}

// Parse reads all of text. It returns the wall-clock time, and the instant at which the
// zone that text names, or else the given zone, shows it.
func (p *Pattern) Parse(text []byte, zone Zone) (wall, instant int64, ok bool) {
	if p.stencil != nil {
		if wall, ok := p.stencil.parse(text); ok {
			return wall, zone.Instant(wall), true
		}
	}
	state := parsed{rest: text, zone: zone}
	var room [4]parsed
	sections := room[:0]
	for i := 0; i < len(p.items); i++ {
		switch it := &p.items[i]; {
		case it.letter == '[':
			sections = append(sections, state)
		case it.letter == ']':
			sections = sections[:len(sections)-1]
		case state.read(it):
		case len(sections) == 0:
			return 0, 0, false
		default:
			state, i = sections[len(sections)-1], p.sectionEnd(i)-1
		}
	}
	days, dateOK := state.date()
	micros, timeOK := state.clock()
	wall, ok = Join(days, micros)
	if instant = wall - state.values[offsetField]*Second; !state.has(offsetField) || state.hasZone {
		instant = state.zone.Instant(wall)
	}
	return wall, instant, ok && dateOK && timeOK && len(state.rest) == 0
}

// sectionEnd returns the place of the bracket that closes the section around item i.
func (p *Pattern) sectionEnd(i int) int {
	for depth := 1; i < len(p.items); i++ {
		switch p.items[i].letter {
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return i
}

func (p *parsed) read(it *item) bool {
	if it.letter == 0 {
		return len(it.text) == 1 && p.rest.skip(it.text[0]) || p.rest.skipWord(it.text)
	}
	if fewest, most := it.digits(); fewest > 0 {
		return p.readNumber(it, fewest, most)
	}
	switch it.letter {
	case 'G':
		return p.set(eraField, p.rest.oneOf(eraNames[it.count/4]), 0, 1)
	case 'a':
		return p.set(halfDayField, p.rest.oneOf(halfDayNames), 0, 1)
	case 'M', 'L':
		for month := time.January; month <= time.December; month++ {
			if name := month.String(); it.count == 4 && p.rest.skipWord(name) || it.count == 3 && p.rest.skipWord(name[:3]) {
				return p.set(monthField, int64(month), 1, 12)
			}
		}
		return false
	case 'S':
		count := min(it.count, p.rest.digitCount())
		return count > 0 && p.set(nanoField, p.rest.take(count)*int64(math.Pow10(9-count)), 0, 1e9)
	case 'V', 'z':
		p.zone, p.hasZone = p.rest.zone(it.letter == 'z')
		return p.hasZone
	}
	seconds, ok := p.rest.offset(it.offsetStyle())
	return ok && p.set(offsetField, seconds, -18*3600, 18*3600)
}

func (p *parsed) readNumber(it *item, fewest, most int) bool {
	signed := it.letter == 'y' && it.count != 2
	negative := signed && p.rest.skip('-')
	plus := signed && it.count > 3 && !negative && p.rest.skip('+')
	available := p.rest.digitCount()
	count := min(max(available-it.reserved, fewest), most)
	if available < count || signed && it.count > 3 && !negative && plus != (count > fewest) {
		return false
	}
	switch n := p.rest.take(count); it.letter {
	case 'y':
		if it.count == 2 {
			n += 2000
		} else if negative {
			n = -n
		}
		return p.set(yearField, n, -300_000, 300_000)
	case 'M', 'L':
		return p.set(monthField, n, 1, 12)
	case 'd':
		return p.set(dayField, n, 1, 31)
	case 'D':
		return p.set(yearDayField, n, 1, 366)
	case 'H':
		return p.set(hourField, n, 0, 23)
	case 'k':
		return 1 <= n && n <= 24 && p.set(hourField, n%24, 0, 23)
	case 'K':
		return p.set(halfDayHourField, n, 0, 11)
	case 'h':
		return 1 <= n && n <= 12 && p.set(halfDayHourField, n%12, 0, 11)
	case 'm':
		return p.set(minuteField, n, 0, 59)
	default:
		return p.set(secondField, n, 0, 59)
	}
}

// date fills in from 1970-01-01 what the text left out.
func (p *parsed) date() (int64, bool) {
	year := p.values[yearField]
	if !p.has(yearField) {
		year = 1970
	} else if p.has(eraField) && p.values[eraField] == 0 {
		year = 1 - year
	}
	if !p.has(yearDayField) {
		return ValidDays(year, max(p.values[monthField], 1), max(p.values[dayField], 1))
	}
	days := Days(int(year), time.January, int(p.values[yearDayField]))
	found, month, day := Civil(int32(days))
	return days, int64(found) == year && p.set(monthField, int64(month), 1, 12) && p.set(dayField, int64(day), 1, 31)
}

func (p *parsed) clock() (int64, bool) {
	hour, ok := p.values[hourField], true
	if p.has(hourField) {
		ok = p.set(halfDayField, hour/12, 0, 1) && p.set(halfDayHourField, hour%12, 0, 11)
	} else {
		hour = 12*p.values[halfDayField] + p.values[halfDayHourField]
	}
	return hour*Hour + p.values[minuteField]*Minute + p.values[secondField]*Second + p.values[nanoField]/1000, ok
}

// skipWord ignores case.
func (c *cursor) skipWord(word string) bool {
	found := len(*c) >= len(word) && strings.EqualFold(string((*c)[:len(word)]), word)
	if found {
		*c = (*c)[len(word):]
	}
	return found
}

// oneOf returns which word comes next, or -1.
func (c *cursor) oneOf(words []string) int64 {
	for i, word := range words {
		if c.skipWord(word) {
			return int64(i)
		}
	}
	return -1
}

func (c cursor) digitCount() int { return len(c.digits()) }

// take reads digits that are known to be there.
func (c *cursor) take(count int) (n int64) {
	for _, digit := range (*c)[:count] {
		n = 10*n + int64(digit-'0')
	}
	*c = (*c)[count:]
	return n
}

func (c *cursor) offset(style offsetStyle) (seconds int64, ok bool) {
	if !c.skipWord(style.prefix) {
		return 0, false
	}
	if len(*c) == 0 || (*c)[0] != '+' && (*c)[0] != '-' {
		return 0, style.prefix != "" || style.zero != "" && c.skipWord(style.zero)
	}
	sign := c.sign()
	if c.digitCount() < style.hourDigits {
		return 0, false
	}
	seconds = 3600 * c.take(min(c.digitCount(), 2))
	for part, length := 2, int64(60); part <= style.most; part, length = part+1, 1 {
		next := *c
		if style.colon && !next.skip(':') || next.digitCount() < 2 || next[0] > '5' {
			return sign * seconds, part > style.fewest
		}
		seconds += length * next.take(2)
		*c = next
	}
	return sign * seconds, true
}

// zone reads a zone's ID or, with names, what its clocks are called.
func (c *cursor) zone(names bool) (Zone, bool) {
	size := 0
	for size < len(*c) && (isLetter((*c)[size]) || strings.IndexByte("/_+-:0123456789", (*c)[size]) >= 0) {
		size++
	}
	name := string((*c)[:size])
	*c = (*c)[size:]
	if region, known := regionsByAbbreviation[name]; known && names {
		name = region
	}
	zone, err := LoadZone(name)
	return zone, size > 0 && err == nil
}
