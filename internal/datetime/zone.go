package datetime

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Executors may run in images without a zone database.

	"github.com/gosql/gosql/internal/sqlerr"
)

// Zone is a time zone. The zero Zone is UTC.
type Zone struct{ rules *zoneRules }

// zoneRules spares most instants the time package, which reads a rule's text at each call.
type zoneRules struct {
	location *time.Location
	// offsets[i] holds from starts[i] up to starts[i+1].
	starts, offsets []int64
	// periods has, for each step of 2^periodBits microseconds from starts[0], the i that holds at its start.
	periods []uint16
}

const periodBits = 41 // some 25 days

var (
	zones         sync.Map // of Zone, by name
	offsetPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(UTC|GMT|UT)?([+-])(\d\d?)(?::?([0-5]?\d)(?::?([0-5]\d))?)?$`)
	})
)

// javaShortIDs are the three-letter IDs that Java keeps for its old programs.
var javaShortIDs = map[string]string{
	"ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires", "ART": "Africa/Cairo",
	"AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka", "CAT": "Africa/Harare", "CNT": "America/St_Johns",
	"CST": "America/Chicago", "CTT": "Asia/Shanghai", "EAT": "Africa/Addis_Ababa", "ECT": "Europe/Paris", //nolint:misspell // ECT is an ID.
	"IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo", "MIT": "Pacific/Apia", "NET": "Asia/Yerevan",
	"NST": "Pacific/Auckland", "PLT": "Asia/Karachi", "PNT": "America/Phoenix", "PRT": "America/Puerto_Rico",
	"PST": "America/Los_Angeles", "SST": "Pacific/Guadalcanal", "VST": "Asia/Ho_Chi_Minh", "EST": "-05:00", "MST": "-07:00", "HST": "-10:00",
}

// regionsByAbbreviation holds the names of clocks that are no zone's ID, or another zone's.
var regionsByAbbreviation = map[string]string{
	"PDT": "America/Los_Angeles", "MST": "America/Denver", "MDT": "America/Denver", "CDT": "America/Chicago",
	"EST": "America/New_York", "EDT": "America/New_York", "CEST": "Europe/Paris", "EEST": "Europe/Bucharest", "BST": "Europe/London",
}

var longNames = map[string]string{
	"UTC": "Coordinated Universal Time", "GMT": "Greenwich Mean Time", "PDT": "Pacific Daylight Time", "MST": "Mountain Standard Time",
	"MDT": "Mountain Daylight Time", "EST": "Eastern Standard Time", "EDT": "Eastern Daylight Time", "JST": "Japan Standard Time",
	"CET": "Central European Standard Time", "CEST": "Central European Summer Time",
}

// LoadZone finds a zone by its region, such as "Europe/Oslo", or its offset, such as "+01:00".
func LoadZone(name string) (Zone, error) {
	if name == "" || name == "UTC" || name == "Z" || name == "UT" {
		return Zone{}, nil
	}
	if known, ok := zones.Load(name); ok {
		return known.(Zone), nil
	}
	location := findLocation(cmp.Or(javaShortIDs[name], name))
	if location == nil {
		return Zone{}, sqlerr.New("INVALID_TIMEZONE", "%q is neither a region, such as America/Los_Angeles, nor an offset, such as +01:00.", name)
	}
	zone := Zone{newZoneRules(location)}
	zone.rules.indexPeriods()
	zones.Store(strings.Clone(name), zone)
	return zone, nil
}

func findLocation(name string) *time.Location {
	parts := offsetPattern().FindStringSubmatch(name)
	if parts == nil {
		location, err := time.LoadLocation(name)
		if err != nil || name == "Local" {
			return nil
		}
		return location
	}
	seconds := 0
	for _, digits := range parts[3:] {
		n, _ := strconv.Atoi(parts[2] + digits) // An absent part counts as 0.
		seconds = 60*seconds + n
	}
	if max(seconds, -seconds) > 18*3600 {
		return nil
	}
	style := offsetStyle{parts[1], cmp.Or(parts[1], "Z"), true, 2, 2, 3}
	return time.FixedZone(string(style.append(nil, int64(seconds))), seconds)
}

func newZoneRules(location *time.Location) *zoneRules {
	const firstYear, lastYear = 1900, 2100
	rules := &zoneRules{location: location}
	for at := time.Date(firstYear, 1, 1, 0, 0, 0, 0, location); ; {
		_, seconds := at.Zone()
		rules.starts, rules.offsets = append(rules.starts, at.UnixMicro()), append(rules.offsets, int64(seconds)*Second)
		_, end := at.ZoneBounds()
		switch {
		case end.IsZero():
			rules.starts = append(rules.starts, math.MaxInt64)
			return rules
		case at.Year() > lastYear:
			return rules
		case !end.After(at): // The last day of a leap year, which ZoneBounds leaves out.
			end = at.Add(24 * time.Hour)
		}
		at = end
	}
}

func (r *zoneRules) indexPeriods() {
	for i := range len(r.starts) - 2 {
		for r.starts[0]+int64(len(r.periods))<<periodBits < r.starts[i+1] {
			r.periods = append(r.periods, uint16(i))
		}
	}
	r.periods = append(r.periods, uint16(len(r.starts)-2))
}

// Name returns the zone's ID.
func (z Zone) Name() string {
	if z.rules == nil {
		return "UTC"
	}
	return z.rules.location.String()
}

// nameAt returns what the zone's clocks are called at an instant, such as PDT.
func (z Zone) nameAt(instant int64, long bool) (string, error) {
	name := "UTC"
	if z.rules != nil {
		name, _ = time.UnixMicro(instant).In(z.rules.location).Zone()
	}
	switch {
	case name == z.Name() && (!long || longNames[name] == ""):
		return name, nil
	case long && name == "PST" && z.offset(instant) == -8*Hour:
		return "Pacific Standard Time", nil
	case long && longNames[name] != "":
		return longNames[name], nil
	case !long && isLetter(name[0]) && name != "LMT":
		return name, nil
	}
	return "", sqlerr.Unsupported("writing the name of the time zone %s; VV writes its ID, and XXX its offset", z.Name())
}

func (z Zone) offset(instant int64) int64 {
	if z.rules == nil {
		return 0
	}
	return z.rules.offset(instant)
}

func (r *zoneRules) offset(instant int64) int64 {
	if instant < r.starts[0] || instant >= r.starts[len(r.starts)-1] {
		_, seconds := time.UnixMicro(instant).In(r.location).Zone()
		return int64(seconds) * Second
	}
	i := r.periods[min(uint64(instant-r.starts[0])>>periodBits, uint64(len(r.periods)-1))]
	for instant >= r.starts[i+1] {
		i++
	}
	return r.offsets[i]
}

// Wall returns what the zone's clocks show at an instant.
func (z Zone) Wall(instant int64) int64 { return instant + z.offset(instant) }

// Instant returns when the zone's clocks show a time. As in Java, a time that
// they show twice or skip is read with the offset from before the change.
func (z Zone) Instant(wall int64) int64 {
	if z.rules == nil {
		return wall
	}
	before, after := z.offset(wall-Day), z.offset(wall+Day)
	if before != after && z.offset(wall-before) != before && z.offset(wall-after) == after {
		return wall - after
	}
	return wall - before
}

// InstantNear is Instant, but of a time that the clocks show twice it takes the one with the offset of another instant.
func (z Zone) InstantNear(wall, other int64) int64 {
	if instant := wall - z.offset(other); z.Wall(instant) == wall {
		return instant
	}
	return z.Instant(wall)
}
