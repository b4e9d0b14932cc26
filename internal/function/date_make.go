package function

import (
	"math"
	"slices"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

var seconds = types.Decimal(18, 6)

func dateConstructors() []Scalar {
	const fields = " from a year, month, day, hour, minute and second, or from a date and a time"
	timestamp := func(name, doc string, t types.Type) []Scalar {
		return fallible(name, doc, Example{name + "(2024, 5, 6, 7, 8, 9.5)", "2024-05-06 07:08:09.5"}, resolveMakeTimestamp(t), perKernel(makeTimestamp)).
			withTry(Example{"try_" + name + "(2024, 2, 30, 0, 0, 0)", "NULL"})
	}
	sinceEpoch := func(name, unit, result string, length int64) Scalar {
		return safe(name, "The whole "+unit+" from 1970 to a timestamp.", Example{name + "(TIMESTAMP'1970-01-01 00:00:01.5')", result},
			checked(1, 1, exactly(0, types.Timestamp), gives(types.Long)), always(mapValues(func(micros int64) int64 { return datetime.FloorDiv(micros, length) })))
	}
	afterEpoch := func(name, unit, result string, length int64, rule resolver) Scalar {
		return fallible(name, "The timestamp some "+unit+" after 1970.", Example{name + "(1500)", result},
			checked(1, 1, rule, gives(types.Timestamp)), giving(func(c *cell) int64 { return toMicros(c, length) }))
	}
	return slices.Concat(
		timestamp("make_timestamp", "Makes a timestamp"+fields+", and perhaps a zone.", types.Timestamp),
		timestamp("make_timestamp_ltz", "The same as `make_timestamp`.", types.Timestamp),
		timestamp("make_timestamp_ntz", "Makes a wall-clock time"+fields+".", types.TimestampNTZ),
		fallible("make_interval", "Makes a calendar interval from years, months, weeks, days, hours, minutes and seconds.",
			Example{"make_interval(0, 14, 1, 0, 2)", "1 years 2 months 7 days 2 hours"},
			takesAtLeast(0, types.CalendarInterval, types.Int, types.Int, types.Int, types.Int, types.Int, types.Int, seconds), eachCell(makeCalendarInterval)).
			withTry(Example{"try_make_interval(200000000)", "NULL"}),
		[]Scalar{
			fallible("make_date", "Makes a date from a year, month and day.", Example{"make_date(2024, 2, 29)", "2024-02-29"},
				takes(types.Date, types.Int, types.Int, types.Int), giving(func(c *cell) int32 { return int32(makeDate(c)) })),
			fallible("make_ym_interval", "Makes an interval from years and months.", Example{"make_ym_interval(1, 14)", "2-2"},
				takesAtLeast(0, types.Interval(types.Year, types.Month), types.Int, types.Int), makeInterval(12, 1)),
			fallible("make_dt_interval", "Makes an interval from days, hours, minutes and seconds.", Example{"make_dt_interval(1, 25)", "2 01:00:00.000000000"},
				takesAtLeast(0, types.Interval(types.Day, types.Second), types.Int, types.Int, types.Int, seconds), makeInterval(datetime.Day, datetime.Hour, datetime.Minute, 1)),
			safe("unix_date", "The days from 1970 to a date.", Example{"unix_date(DATE'1970-02-01')", "31"},
				checked(1, 1, exactly(0, types.Date), gives(types.Int)), always(copyFirst)),
			safe("date_from_unix_date", "The date some days after 1970.", Example{"date_from_unix_date(31)", "1970-02-01"}, takes(types.Date, types.Int), always(copyFirst)),
			sinceEpoch("unix_seconds", "seconds", "1", datetime.Second),
			sinceEpoch("unix_millis", "milliseconds", "1500", 1000),
			sinceEpoch("unix_micros", "microseconds", "1500000", 1),
			afterEpoch("timestamp_seconds", "seconds", "1970-01-01 00:25:00", datetime.Second, number(0)),
			afterEpoch("timestamp_millis", "milliseconds", "1970-01-01 00:00:01.5", 1000, integer(0, types.Long)),
			afterEpoch("timestamp_micros", "microseconds", "1970-01-01 00:00:00.0015", 1, integer(0, types.Long)),
		})
}

func toMicros(c *cell, length int64) int64 {
	if t := c.Args[0]; t.IsFloating() {
		if f := c.float(0); math.IsNaN(f) || math.IsInf(f, 0) {
			c.setNull()
		}
		micros, _ := saturate(c.float(0)*float64(length), 64)
		return micros
	}
	exact, ok := exactValue(c.args[0], c.row).MulChecked(decimal.FromInt64(length))
	if scale := int(c.Args[0].Scale); scale > 0 {
		whole, _ := decimal.Shift(exact, -scale, decimal.Down)
		back, _ := decimal.Shift(whole, scale, decimal.Down)
		exact, ok = whole, ok && back == exact
	}
	micros, fits := exact.Int64()
	if !ok || !fits {
		c.reject("DATETIME_OVERFLOW", "The argument of `%s` is no whole number of microseconds within a timestamp's range.", c.Name)
	}
	return micros
}

func makeDate(c *cell) int64 {
	days, ok := datetime.ValidDays(c.int(0), c.int(1), c.int(2))
	if !ok || days != int64(int32(days)) {
		c.invalid("DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION", "The year %d has no month %d with a day %d.", c.int(0), c.int(1), c.int(2))
	}
	return days
}

func resolveMakeTimestamp(t types.Type) resolver {
	zones := vector.Bit(t.Kind == types.KindTimestamp)
	return func(s Site) error {
		if len(s.Args) > 2+zones {
			return takesAtLeast(6, t, []types.Type{types.Int, types.Int, types.Int, types.Int, types.Int, types.Decimal(16, 6), types.String}[:6+zones]...)(s)
		}
		return checked(2-zones, 3, exactly(0, types.Date), exactly(1, types.Time), exactly(2, types.String), gives(t))(s)
	}
}

func makeTimestamp(s Site) kernelMaker {
	var named zoneArgument
	zone := s.clock(s.Result).zone
	return giving(func(c *cell) int64 {
		days, micros := c.int(0), int64(0)
		if count := len(c.args); count >= 6 {
			days, micros = makeDate(c), makeTime(c)
		} else if count > 1 {
			micros = c.args[1].Children[0].Int(c.row)
		}
		if last := len(c.args) - 1; last == 2 || last == 6 {
			zone = named.of(c, last)
		}
		wall, ok := datetime.Join(days, micros)
		if !ok {
			c.invalid("DATETIME_OVERFLOW", "The result of `%s` lies outside the range of a timestamp.", c.Name)
		}
		return zone.Instant(wall)
	})
}

// makeTime takes second 60, a leap second, as the start of the next minute.
func makeTime(c *cell) int64 {
	hour, minute, micros := c.int(3), c.int(4), c.int(5)
	if micros > datetime.Minute && micros < datetime.Minute+datetime.Second {
		c.invalid("INVALID_FRACTION_OF_SECOND", "Second 60 cannot have a fraction.")
	} else if uint64(hour) > 23 || uint64(minute) > 59 || uint64(micros) > datetime.Minute {
		c.invalid("DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION", "A day has no time %d:%d:%d.", hour, minute, micros/datetime.Second)
	}
	return hour*datetime.Hour + minute*datetime.Minute + micros
}

// weightedSum adds the arguments from first on that are given, each times its weight.
func (c *cell) weightedSum(first int, weights ...int64) (int64, bool) {
	var sum decimal.Int128
	for i, weight := range weights {
		term, _ := decimal.FromInt64(c.intOr(first+i, 0)).MulChecked(decimal.FromInt64(weight))
		sum = sum.Add(term)
	}
	return sum.Int64()
}

func makeInterval(weights ...int64) kernelMaker {
	return eachCell(func(c *cell) {
		if sum, fits := c.weightedSum(0, weights...); !fits || !setInt(c.out, c.row, sum) {
			c.err = c.errOverflow()
		}
	})
}

func makeCalendarInterval(c *cell) {
	months, _ := c.weightedSum(0, 12, 1)
	days, _ := c.weightedSum(2, 7, 1)
	micros, fits := c.weightedSum(4, datetime.Hour, datetime.Minute, 1)
	c.setInterval(months, days, micros, fits)
}

func (c *cell) setInterval(months, days, micros int64, fits bool) {
	parts := c.out.Children
	if !fits || !setInt(parts[0], c.row, months) || !setInt(parts[1], c.row, days) || !setInt(parts[2], c.row, micros) {
		c.invalid("ARITHMETIC_OVERFLOW", "The result of `%s` does not fit in an interval.", c.Name)
	}
}
