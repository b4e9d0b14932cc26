package function

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func dates() []Scalar {
	shift := func(name, doc, result, operator string, unit types.Type, resolve resolver, aliases ...string) Scalar {
		return fallible(name, doc, Example{name + "('2024-01-31', 1)", result}, resolve, func(s Site) (Kernel, error) {
			return temporalKernel(&Call{Name: operator, Args: []types.Type{types.Date, unit}, Result: s.Result}), nil
		}, aliases...)
	}
	byDays := checked(2, 2, func(s Site) error {
		if t := s.Args[1]; t.IsNumeric() && t.Kind > types.KindInt {
			return s.errArgument(1, `"INT", "SMALLINT" or "TINYINT"`)
		}
		if s.Args[1].Kind != types.KindString || s.Env.ANSI {
			return nil
		}
		days := s.Constant(1)
		if days == nil {
			return s.errArgument(1, "an integer or a constant string")
		}
		if _, ok := parseInteger(trimControls(days.Bytes(0)), false); !ok && !days.IsNull(0) {
			return sqlerr.New("SECOND_FUNCTION_ARGUMENT_NOT_INTEGER", "The second argument of `%s` must be an integer.", s.Name)
		}
		return nil
	}, takes(types.Date, types.Date, types.Int))
	return []Scalar{
		shift("date_add", "Moves a date forward by days.", "2024-02-01", "+", types.Int, byDays, "dateadd"),
		shift("date_sub", "Moves a date back by days.", "2024-01-30", "-", types.Int, byDays),
		shift("add_months", "Moves a date by months, to the last day of a shorter month.", "2024-02-29", "+",
			types.Interval(types.Month, types.Month), takes(types.Date, types.Date, types.Int)),
		safe("datediff", "The days from the second date to the first.", Example{"datediff('2024-03-01', '2024-02-01')", "29"},
			takes(types.Int, types.Date, types.Date), always(integerKernel(&Call{Name: "-", Result: types.Int})), "date_diff"),
		safe("last_day", "The last day of a date's month.", Example{"last_day('2024-02-10')", "2024-02-29"},
			takes(types.Date, types.Date), func(Site) (Kernel, error) { return byDay(lastDay), nil }),
		fallible("next_day", "The first later date that falls on a day of the week.", Example{"next_day('2024-05-06', 'Mon')", "2024-05-13"},
			takes(types.Date, types.Date, types.String), giving(nextDay)),
		safe("trunc", "The first day of a date's year, quarter, month or week.", Example{"trunc('2024-05-06', 'quarter')", "2024-04-01"},
			takes(types.Date, types.Date, types.String), truncateDate),
		safe("date_trunc", "Cuts a timestamp down to a unit, from year to microsecond.", Example{"date_trunc('hour', '2024-05-06 07:08:09')", "2024-05-06 07:00:00"},
			takes(types.Timestamp, types.String, types.Timestamp), truncateTimestamp),
		safe("months_between", "The months from the second timestamp to the first, with a month of 31 days, rounded to 8 digits unless the third argument is false.",
			Example{"months_between('2024-03-31', '2024-01-15')", "2.51612903"},
			takesAtLeast(2, types.Double, types.Timestamp, types.Timestamp, types.Boolean), perKernel(monthsBetween)),
		fallible("timestampadd", "Moves a timestamp by a number of units.", Example{"timestampadd(WEEK, 2, TIMESTAMP'2024-05-06 07:00:00')", "2024-05-20 07:00:00"},
			checked(3, 3, argument(1, types.Long), anyTimestamp(2), func(s Site) error { return gives(s.Args[2])(s) }), addUnits),
		safe("timestampdiff", "The whole units from the first timestamp to the second.", Example{"timestampdiff(MONTH, '2024-01-31', '2024-03-30')", "1"},
			checked(3, 3, rest(1, types.Timestamp), gives(types.Long)), countUnits),
		now("current_timestamp", "When the statement began.", types.Timestamp, "now"),
		now("localtimestamp", "When the statement began, on the session's wall clock.", types.TimestampNTZ),
		now("current_date", "The date on which the statement began.", types.Date, "curdate"),
		safe("current_timezone", "The session's time zone.", Example{"current_timezone()", "UTC"},
			takes(types.String), repeatedText(func(s Site) string { return cmp.Or(s.Env.TimeZone, "UTC") })),
		fallible("from_utc_timestamp", "What a zone's clocks show when those of UTC show a timestamp.", Example{"from_utc_timestamp('2024-07-01', 'Europe/Oslo')", "2024-07-01 02:00:00"},
			takes(types.Timestamp, types.Timestamp, types.String), inZone(datetime.Zone.Wall)),
		fallible("to_utc_timestamp", "What the clocks of UTC show when a zone's show a timestamp.", Example{"to_utc_timestamp('2024-07-01', 'Europe/Oslo')", "2024-06-30 22:00:00"},
			takes(types.Timestamp, types.Timestamp, types.String), inZone(datetime.Zone.Instant)),
		fallible("convert_timezone", "Moves a wall-clock time from a zone, the session's if left out, to another.",
			Example{"convert_timezone('Asia/Tokyo', 'Europe/Oslo', '2024-01-01 09:00:00')", "2024-01-01 01:00:00"},
			checked(2, 3, func(s Site) error {
				return takes(types.TimestampNTZ, []types.Type{types.String, types.String, types.TimestampNTZ}[3-len(s.Args):]...)(s)
			}), perKernel(convertZone)),
	}
}

// anyTimestamp is the rule that argument i is a timestamp of either kind.
func anyTimestamp(i int) resolver {
	return func(s Site) error {
		if s.Args[i].Kind == types.KindTimestampNTZ {
			return nil
		}
		return s.expect(i, types.Timestamp)
	}
}

func now(name, doc string, t types.Type, aliases ...string) Scalar {
	return safe(name, doc, Example{name + "() > '2020-01-01'", "true"}, takes(t), repeated(func(s Site) (*vector.Vector, error) {
		value, one := s.Env.Now, vector.New(t, 1)
		if t.Kind != types.KindTimestamp {
			value = s.zone().Wall(value)
		}
		if t.Kind == types.KindDate {
			value = datetime.FloorDiv(value, datetime.Day)
		}
		setInt(one, 0, value)
		return one, nil
	}), aliases...)
}

func lastDay(days int32) int32 {
	year, month, _ := datetime.Civil(days)
	return int32(datetime.Days(year, month+1, 0))
}

func nextDay(c *cell) int32 {
	days, text := int32(c.int(0)), c.text(1)
	for day := time.Sunday; day <= time.Saturday; day++ {
		if name := day.String(); (len(text) == 2 || len(text) == 3 || len(text) == len(name)) && strings.EqualFold(name[:len(text)], string(text)) {
			return days + 1 + int32(day-datetime.Midnight(days).Weekday()+6)%7
		}
	}
	c.invalid("ILLEGAL_DAY_OF_WEEK", "%q is not a day of the week.", text)
	return 0
}

// timeUnit is a length in months or else in microseconds. The zero timeUnit is none.
type timeUnit struct{ months, micros int64 }

const week = 7 * datetime.Day

var timeUnits = map[string]timeUnit{
	"year": {months: 12}, "quarter": {months: 3}, "month": {months: 1}, "week": {micros: week}, "day": {micros: datetime.Day},
	"hour": {micros: datetime.Hour}, "minute": {micros: datetime.Minute}, "second": {micros: datetime.Second},
	"millisecond": {micros: 1000}, "microsecond": {micros: 1},
}

func truncationUnit(name string) timeUnit {
	name = strings.ToLower(name)
	return timeUnits[cmp.Or(map[string]string{"yyyy": "year", "yy": "year", "mon": "month", "mm": "month", "dd": "day"}[name], name)]
}

func (u timeUnit) spansDays() bool { return u.months > 0 || u.micros == week }

// firstDay returns the start of the year, quarter, month or week around a date.
func (u timeUnit) firstDay(days int32) int64 {
	if u.months == 0 {
		return int64(days) - int64(daysSinceMonday(days))
	}
	year, month, _ := datetime.Civil(days)
	return datetime.Days(year, month-(month-1)%time.Month(u.months), 1)
}

// truncator sets dst to the start of the unit around each value.
type truncator[T int32 | int64] func(dst, values []T)

// truncation returns a kernel whose unit is named by one of two arguments. A nil truncator gives NULL.
func truncation[T int32 | int64](s Site, unitArg int, truncatorOf func(timeUnit) truncator[T]) Kernel {
	truncators := memo[truncator[T]]{compile: func(name string) (truncator[T], error) { return truncatorOf(truncationUnit(name)), nil }}
	constant := s.Constant(unitArg) != nil
	return func(out *vector.Vector, args []*vector.Vector) error {
		step := 1
		if constant {
			step = out.Len
		}
		for row := 0; row < out.Len; row += step {
			if out.IsNull(row) && !constant {
				continue
			}
			if truncate, _ := truncators.get(args[unitArg].Bytes(row)); truncate != nil {
				truncate(out.Values[T]()[row:][:step], args[1-unitArg].Values[T]()[row:][:step])
				continue
			}
			for i := range step {
				out.SetNull(row + i)
			}
		}
		return nil
	}
}

func truncateDate(s Site) (Kernel, error) {
	return truncation(s, 1, func(unit timeUnit) truncator[int32] {
		if !unit.spansDays() {
			return nil
		}
		return (&dayTable[int32]{compute: func(days int32) int32 { return int32(unit.firstDay(days)) }}).lookUp
	}), nil
}

func truncateTimestamp(s Site) (Kernel, error) {
	clock := &wallClock{zone: s.zone()}
	return truncation(s, 0, func(unit timeUnit) truncator[int64] {
		if unit == (timeUnit{}) {
			return nil
		}
		if !unit.spansDays() {
			return func(dst, instants []int64) {
				for i, wall := range clock.walls(instants) {
					if dst[i] = datetime.FloorDiv(wall, unit.micros) * unit.micros; !clock.isUTC() {
						dst[i] = clock.zone.InstantNear(dst[i], instants[i])
					}
				}
			}
		}
		var dates []int32
		starts := dayTable[int64]{compute: func(days int32) int64 { return clock.zone.Instant(unit.firstDay(days) * datetime.Day) }}
		return func(dst, instants []int64) {
			dates = memory.Resize(dates, len(instants))
			clock.dates(dates, instants)
			starts.lookUp(dst, dates)
		}
	}), nil
}

func monthsBetween(s Site) kernelMaker {
	zone := s.zone()
	split := func(instant int64) (months, day, seconds int64, last bool) {
		days, _ := datetime.Split(zone.Wall(instant))
		year, month, dayOfMonth := datetime.Civil(days)
		return int64(12*year + int(month)), int64(dayOfMonth), (instant - zone.Instant(int64(days)*datetime.Day)) / datetime.Second, days == lastDay(days)
	}
	return giving(func(c *cell) float64 {
		const secondsPerDay = 86400
		months, day, seconds, last := split(c.int(0))
		otherMonths, otherDay, otherSeconds, otherLast := split(c.int(1))
		between := float64(months - otherMonths)
		if day == otherDay || last && otherLast {
			return between
		}
		between += float64((day-otherDay)*secondsPerDay+seconds-otherSeconds) / (31 * secondsPerDay)
		if len(c.args) == 2 || c.bool(2) {
			return math.Floor(between*1e8+0.5) / 1e8
		}
		return between
	})
}

func (s Site) timeUnit() (timeUnit, error) {
	name, err := s.constantText(0)
	unit, known := timeUnits[strings.TrimSuffix(strings.ToLower(name), "ofyear")]
	if err == nil && !known {
		err = sqlerr.New("INVALID_PARAMETER_VALUE.DATETIME_UNIT", "`%s` has no unit %s.", s.Name, name)
	}
	return unit, err
}

func addUnits(s Site) (Kernel, error) {
	unit, err := s.timeUnit()
	if err != nil {
		return nil, err
	}
	clock, kind := s.clock(s.Result), types.Interval(types.Day, types.Second)
	if unit.months > 0 {
		kind = types.Interval(types.Year, types.Month)
	} else if unit.micros < datetime.Day {
		clock.zone = datetime.Zone{} // Hours pass in real time, however many they are.
	}
	return giving(func(c *cell) int64 {
		amount, fits := multiplyExact(c.int(1), unit.months+unit.micros)
		moved, ok := clock.move(c.int(2), amount, kind)
		if !fits || !ok || unit.months > 0 && amount != int64(int32(amount)) {
			c.reject("DATETIME_OVERFLOW", "Moving a timestamp by %d units takes it out of range.", c.int(1))
		}
		return moved
	})(s)
}

func multiplyExact(a, b int64) (int64, bool) {
	product, _ := decimal.FromInt64(a).MulChecked(decimal.FromInt64(b))
	return product.Int64()
}

func countUnits(s Site) (Kernel, error) {
	unit, err := s.timeUnit()
	if err != nil {
		return nil, err
	}
	zone := s.zone()
	// position counts months of 32 days, in which a part of a month never makes a whole one.
	position := func(days int32) int64 {
		year, month, day := datetime.Civil(days)
		return int64((12*year+int(month))*32 + day)
	}
	return giving(func(c *cell) int64 {
		start, end := zone.Wall(c.int(1)), zone.Wall(c.int(2))
		if unit.months > 0 {
			// As in Java, only whole days count.
			first, _ := datetime.Split(start)
			return (position(first+int32((end-start)/datetime.Day)) - position(first)) / (32 * unit.months)
		}
		return (end - start) / unit.micros
	})(s)
}

// zoneArgument reads an argument that names a time zone.
type zoneArgument struct{ memo[datetime.Zone] }

func (z *zoneArgument) of(c *cell, arg int) datetime.Zone {
	z.compile = datetime.LoadZone
	zone, err := z.get(c.text(arg))
	if err != nil && c.try {
		c.setNull()
	} else {
		c.passes(err)
	}
	return zone
}

func inZone(convert func(datetime.Zone, int64) int64) kernelMaker {
	return perKernel(func(Site) kernelMaker {
		var zone zoneArgument
		return giving(func(c *cell) int64 { return convert(zone.of(c, 1), c.int(0)) })
	})
}

func convertZone(s Site) kernelMaker {
	var source, target zoneArgument
	from, last := s.zone(), len(s.Args)-1
	return giving(func(c *cell) int64 {
		if last == 2 {
			from = source.of(c, 0)
		}
		return target.of(c, last-1).Wall(from.Instant(c.int(last)))
	})
}
