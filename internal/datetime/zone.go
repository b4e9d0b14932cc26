package datetime

import (
	"regexp"
	"strconv"
	"sync"
	"time"
	_ "time/tzdata" // Executors may run in images without a zone database.

	"github.com/gosql/gosql/internal/sqlerr"
)

// Zone is a time zone. The zero Zone is UTC.
type Zone struct{ location *time.Location }

var (
	zones         sync.Map // of Zone, by name
	offsetPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:UTC|GMT|UT)?([+-])(\d\d?)(?::?([0-5]?\d)(?::?([0-5]\d))?)?$`)
	})
)

// LoadZone finds a zone by its region, such as "Europe/Oslo", or its offset, such as "+01:00".
func LoadZone(name string) (Zone, error) {
	if name == "" || name == "UTC" || name == "Z" || name == "UT" {
		return Zone{}, nil
	}
	if known, ok := zones.Load(name); ok {
		return known.(Zone), nil
	}
	location, err := time.LoadLocation(name)
	if parts := offsetPattern().FindStringSubmatch(name); parts != nil {
		seconds := 0
		for _, digits := range parts[2:] {
			n, _ := strconv.Atoi(parts[1] + digits) // An absent part counts as 0.
			seconds = 60*seconds + n
		}
		if max(seconds, -seconds) <= 18*3600 {
			location, err = time.FixedZone(name, seconds), nil
		}
	}
	if err != nil {
		return Zone{}, sqlerr.New("INVALID_TIMEZONE", "%q is neither a region, such as America/Los_Angeles, nor an offset, such as +01:00.", name)
	}
	zones.Store(name, Zone{location})
	return Zone{location}, nil
}

func (z Zone) offset(instant int64) int64 {
	if z.location == nil {
		return 0
	}
	_, seconds := time.UnixMicro(instant).In(z.location).Zone()
	return int64(seconds) * Second
}

// Wall returns what the zone's clocks show at an instant.
func (z Zone) Wall(instant int64) int64 { return instant + z.offset(instant) }

// Instant returns when the zone's clocks show a time. As in Java, a time that
// they show twice or skip is read with the offset from before the change.
func (z Zone) Instant(wall int64) int64 {
	before, after := z.offset(wall-Day), z.offset(wall+Day)
	if before != after && z.offset(wall-before) != before && z.offset(wall-after) == after {
		return wall - after
	}
	return wall - before
}
