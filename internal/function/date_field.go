package function

import (
	"strings"
	"time"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// dateFields are the parts of a date, by their functions' names.
var dateFields = map[string]func(days int32) int32{
	"year": func(days int32) int32 {
		year, _, _ := datetime.Civil(days)
		return int32(year)
	},
	"quarter": func(days int32) int32 { return (monthOf(days) + 2) / 3 },
	"month":   monthOf,
	"day": func(days int32) int32 {
		_, _, day := datetime.Civil(days)
		return int32(day)
	},
	"dayofweek":     func(days int32) int32 { return (daysSinceMonday(days)+1)%7 + 1 },
	"weekday":       daysSinceMonday,
	"dayofweek_iso": func(days int32) int32 { return daysSinceMonday(days) + 1 },
	"dayofyear":     func(days int32) int32 { return int32(datetime.Midnight(days).YearDay()) },
	"weekofyear": func(days int32) int32 {
		_, week := datetime.Midnight(days).ISOWeek()
		return int32(week)
	},
	"yearofweek": func(days int32) int32 {
		year, _ := datetime.Midnight(days).ISOWeek()
		return int32(year)
	},
}

func monthOf(days int32) int32 {
	_, month, _ := datetime.Civil(days)
	return int32(month)
}

func daysSinceMonday(days int32) int32 { return (days%7 + 10) % 7 }

var fieldSpellings = map[string]string{
	"year": "year", "y": "year", "years": "year", "yr": "year", "yrs": "year", "quarter": "quarter", "qtr": "quarter",
	"month": "month", "mon": "month", "mons": "month", "months": "month", "week": "weekofyear", "w": "weekofyear", "weeks": "weekofyear",
	"day": "day", "d": "day", "days": "day", "dayofweek": "dayofweek", "dow": "dayofweek", "doy": "dayofyear",
	"yearofweek": "yearofweek", "dayofweek_iso": "dayofweek_iso", "dow_iso": "dayofweek_iso",
	"hour": "hour", "h": "hour", "hours": "hour", "hr": "hour", "hrs": "hour",
	"minute": "minute", "m": "minute", "min": "minute", "mins": "minute", "minutes": "minute",
	"second": "second", "s": "second", "sec": "second", "secs": "second", "seconds": "second",
}

func dateParts() []Scalar {
	field := func(name, doc, result string, aliases ...string) Scalar {
		return safe(name, doc, Example{name + "(TIMESTAMP'2024-05-06 07:08:09.5')", result},
			checked(1, 1, func(s Site) error { return s.resolveField(name, 0) }),
			func(s Site) (Kernel, error) { return s.fieldKernel(name), nil }, aliases...)
	}
	abbreviation := func(name, of, result string, spell func(time.Time) string) Scalar {
		return safe(name, "The first three letters of a date's "+of+".", Example{name + "('2024-05-06')", result}, takes(types.String, types.Date),
			givingText(func(c *cell, dst []byte) []byte { return append(dst, spell(datetime.Midnight(int32(c.int(0))))[:3]...) }))
	}
	return []Scalar{
		field("year", "The year of a date.", "2024"),
		field("quarter", "The quarter of a date, from 1 to 4.", "2"),
		field("month", "The month of a date, from 1 to 12.", "5"),
		field("weekofyear", "The ISO week of a date.", "19"),
		field("day", "The day of a date's month.", "6", "dayofmonth"),
		field("dayofweek", "The day of a date's week, from 1 for Sunday.", "2"),
		field("weekday", "The day of a date's week, from 0 for Monday.", "0"),
		field("dayofyear", "The day of a date's year.", "127"),
		field("hour", "The hour of a timestamp.", "7"),
		field("minute", "The minute of a timestamp.", "8"),
		field("second", "The whole second of a timestamp.", "9"),
		abbreviation("dayname", "day of the week", "Mon", func(t time.Time) string { return t.Weekday().String() }),
		abbreviation("monthname", "month", "May", func(t time.Time) string { return t.Month().String() }),
		safe("extract", "One field of a date, timestamp or interval.", Example{"extract(SECOND FROM TIMESTAMP'2024-05-06 07:08:09.5')", "9.500000"},
			checked(2, 2, resolveExtract), extractKernel, "date_part", "datepart"),
	}
}

func resolveExtract(s Site) error {
	if field := s.Constant(0); field != nil && field.IsNull(0) {
		s.Result = types.Double
		return nil
	}
	spelling, err := s.constantText(0)
	if err != nil {
		return errConstantArgument(s.Name, "field")
	}
	name, t := fieldSpellings[strings.ToLower(spelling)], s.Args[1]
	unit, isUnit := datetime.Field(name)
	switch calendar := t.Opaque == types.OpaqueInterval; {
	case name == "", calendar && !isUnit, t.IsInterval() && (!isUnit || unit < t.From || unit > t.To):
		return sqlerr.New("INVALID_EXTRACT_FIELD", "Cannot extract `%s` from %s.", spelling, t.SQL())
	case !calendar && !t.IsInterval():
		err = s.resolveField(name, 1)
	case unit == types.Year || unit == types.Day:
		s.Result = types.Int
	default:
		s.Result = types.Byte
	}
	if name == "second" {
		s.Result = types.Decimal(8, 6)
	}
	return err
}

func extractKernel(s Site) (Kernel, error) {
	if s.Result.Kind == types.KindDouble {
		return allNull, nil
	}
	spelling, err := s.constantText(0)
	name := fieldSpellings[strings.ToLower(spelling)]
	if err != nil || s.Args[1].IsDatetime() {
		kernel := s.fieldKernel(name)
		return func(out *vector.Vector, args []*vector.Vector) error { return kernel(out, args[1:]) }, err
	}
	unit, _ := datetime.Field(name)
	return eachCell(func(c *cell) {
		var months, days, micros int64
		switch c.Args[1].Kind {
		case types.KindYearMonth:
			months = c.int(1)
		case types.KindDayTime:
			micros = c.int(1)
		default:
			interval := calendarInterval(c.args[1], c.row)
			months, days, micros = int64(interval.Months), int64(interval.Days), interval.Micros
		}
		parts := [...]int64{months / 12, months % 12, days + micros/datetime.Day, micros / datetime.Hour % 24, micros / datetime.Minute % 60, micros % datetime.Minute}
		setInt(c.out, c.row, parts[unit])
	})(s)
}

func (c *Call) resolveField(name string, source int) error {
	c.Result = types.Int
	switch {
	case dateFields[name] != nil:
		return c.expect(source, types.Date)
	case c.Args[source].Kind == types.KindTimestampNTZ:
		return nil
	}
	return c.expect(source, types.Timestamp)
}

// fieldKernel takes a field of one vector, of the type of the last argument.
func (c *Call) fieldKernel(name string) Kernel {
	if field := dateFields[name]; field != nil {
		return byDay(field)
	}
	clock := wallClock{zone: c.clock(c.Args[len(c.Args)-1]).zone}
	return func(out *vector.Vector, args []*vector.Vector) error {
		walls := clock.walls(args[0].Values[int64]())
		if c.Result.Kind == types.KindDecimal {
			for i, wall := range walls {
				out.Values[int64]()[i] = int64(timeOfDay(wall) % datetime.Minute)
			}
			return nil
		}
		// Each loop divides by a constant, which takes no division.
		switch results := out.Values[int32](); name {
		case "hour":
			for i, wall := range walls {
				results[i] = int32(timeOfDay(wall) / datetime.Hour)
			}
		case "minute":
			for i, wall := range walls {
				results[i] = int32(timeOfDay(wall) / datetime.Minute % 60)
			}
		default:
			for i, wall := range walls {
				results[i] = int32(timeOfDay(wall) / datetime.Second % 60)
			}
		}
		return nil
	}
}

func timeOfDay(wall int64) uint64 {
	rest := wall % datetime.Day
	return uint64(rest + rest>>63&datetime.Day)
}
