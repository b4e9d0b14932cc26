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
var dateFields = map[string]func(time.Time) int{
	"year":      time.Time.Year,
	"quarter":   func(t time.Time) int { return (int(t.Month()) + 2) / 3 },
	"month":     func(t time.Time) int { return int(t.Month()) },
	"day":       time.Time.Day,
	"dayofweek": func(t time.Time) int { return int(t.Weekday()) + 1 },
	"dayofyear": time.Time.YearDay,
	"weekofyear": func(t time.Time) int {
		_, week := t.ISOWeek()
		return week
	},
}

var fieldSpellings = map[string]string{
	"year": "year", "y": "year", "years": "year", "yr": "year", "yrs": "year", "quarter": "quarter", "qtr": "quarter",
	"month": "month", "mon": "month", "mons": "month", "months": "month", "week": "weekofyear", "w": "weekofyear", "weeks": "weekofyear",
	"day": "day", "d": "day", "days": "day", "dayofweek": "dayofweek", "dow": "dayofweek", "doy": "dayofyear",
	"hour": "hour", "h": "hour", "hours": "hour", "hr": "hour", "hrs": "hour",
	"minute": "minute", "m": "minute", "min": "minute", "mins": "minute", "minutes": "minute",
	"second": "second", "s": "second", "sec": "second", "secs": "second", "seconds": "second",
}

func dates() []Scalar {
	field := func(name, doc, result string, aliases ...string) Scalar {
		return Scalar{
			Name: name, Aliases: aliases, Doc: doc, Examples: []Example{{name + "(TIMESTAMP'2024-05-06 07:08:09.5')", result}}, Total: true,
			Resolve: func(s Site) error {
				if err := s.arity(1, 1); err != nil {
					return err
				}
				return s.resolveField(name, 0)
			},
			Kernel: func(s Site) (Kernel, error) { return s.fieldKernel(name, 0), nil },
		}
	}
	shift := func(name, doc, result, operator string, unit types.Type) Scalar {
		return Scalar{
			Name: name, Doc: doc, Examples: []Example{{name + "('2024-01-31', 1)", result}},
			Resolve: takes(types.Date, types.Date, types.Int),
			Kernel: func(s Site) (Kernel, error) {
				return temporalKernel(&Call{Name: operator, Args: []types.Type{types.Date, unit}, Result: s.Result}), nil
			},
		}
	}
	return []Scalar{
		field("year", "The year of a date.", "2024"),
		field("quarter", "The quarter of a date, from 1 to 4.", "2"),
		field("month", "The month of a date, from 1 to 12.", "5"),
		field("weekofyear", "The ISO week of a date.", "19"),
		field("day", "The day of a date's month.", "6", "dayofmonth"),
		field("dayofweek", "The day of a date's week, from 1 for Sunday.", "2"),
		field("dayofyear", "The day of a date's year.", "127"),
		field("hour", "The hour of a timestamp.", "7"),
		field("minute", "The minute of a timestamp.", "8"),
		field("second", "The whole second of a timestamp.", "9"),
		{
			Name: "extract", Aliases: []string{"date_part", "datepart"}, Doc: "One field of a date or timestamp.", Total: true,
			Examples: []Example{{"extract(SECOND FROM TIMESTAMP'2024-05-06 07:08:09.5')", "9.500000"}},
			Resolve:  resolveExtract,
			Kernel: func(s Site) (Kernel, error) {
				name, err := s.constantText(0)
				return s.fieldKernel(fieldSpellings[strings.ToLower(name)], 1), err
			},
		},
		shift("date_add", "Moves a date forward by days.", "2024-02-01", "+", types.Int),
		shift("date_sub", "Moves a date back by days.", "2024-01-30", "-", types.Int),
		shift("add_months", "Moves a date by months, to the last day of a shorter month.", "2024-02-29", "+", types.Interval(types.Month, types.Month)),
		{
			Name: "datediff", Aliases: []string{"date_diff"}, Doc: "The days from the second date to the first.",
			Examples: []Example{{"datediff('2024-03-01', '2024-02-01')", "29"}},
			Resolve:  takes(types.Int, types.Date, types.Date), Total: true,
			Kernel: always(integerKernel(&Call{Name: "-", Result: types.Int})),
		},
		now("current_timestamp", "When the statement began.", types.Timestamp, "now"),
		now("current_date", "The date on which the statement began.", types.Date, "curdate"),
	}
}

func now(name, doc string, t types.Type, alias string) Scalar {
	return Scalar{
		Name: name, Aliases: []string{alias}, Doc: doc, Examples: []Example{{name + "() > '2020-01-01'", "true"}},
		Resolve: takes(t), Total: true,
		Kernel: func(s Site) (Kernel, error) {
			value := s.Env.Now
			if t.Kind == types.KindDate {
				value = datetime.FloorDiv(s.zone().Wall(value), datetime.Day)
			}
			return eachRow(func(out *vector.Vector, _ []*vector.Vector, row int) error {
				setInt(out, row, value)
				return nil
			}), nil
		},
	}
}

func resolveExtract(s Site) error {
	if err := s.arity(2, 2); err != nil {
		return err
	}
	spelling, err := s.constantText(0)
	name := fieldSpellings[strings.ToLower(spelling)]
	switch {
	case err != nil:
		return err
	case s.Args[1].IsInterval():
		return sqlerr.Unsupported("EXTRACT from an interval")
	case name == "":
		return sqlerr.New("INVALID_EXTRACT_FIELD", "Cannot extract `%s` from a date or timestamp.", spelling)
	}
	err = s.resolveField(name, 1)
	if name == "second" {
		s.Result = types.Decimal(8, 6)
	}
	return err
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

func (c *Call) fieldKernel(name string, source int) Kernel {
	if field := dateFields[name]; field != nil {
		kernel := mapValues(func(days int32) int32 { return int32(field(datetime.Midnight(days))) })
		return func(out *vector.Vector, args []*vector.Vector) error { return kernel(out, args[source:]) }
	}
	clock := c.clock(c.Args[source])
	unit, within := int64(datetime.Second), int64(datetime.Minute)
	switch {
	case name == "hour":
		unit, within = datetime.Hour, datetime.Day
	case name == "minute":
		unit, within = datetime.Minute, datetime.Hour
	case c.Result.Kind == types.KindDecimal:
		unit = 1
	}
	return eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
		_, micros := clock.split(args[source].Int(row))
		setInt(out, row, micros%within/unit)
		return nil
	})
}
