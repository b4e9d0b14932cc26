package function

import (
	"math"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// subject returns the position of the operand that an operator moves or scales. The other says by how much.
func (c *Call) subject() int {
	a, b := c.Args[0], c.Args[1]
	return vector.Bit(c.Name == "+" && !a.IsDatetime() && (b.IsDatetime() || b.Kind == types.KindString && a.Kind != types.KindString) || c.Name == "*" && !isSpan(a))
}

func resolveScaling(s Site) error {
	i := s.subject()
	subject, amount := s.Args[i], s.Args[1-i]
	switch {
	case s.Name == "div" && subject.IsInterval() && subject.Kind == amount.Kind:
		s.Result = types.Long
		return nil
	case !isSpan(subject) || s.Name != "*" && s.Name != "/" || s.expectNumber(1-i) != nil:
		return s.errOperands()
	case isCalendar(subject):
		s.Args[1-i], s.Result = types.Double, subject
	default:
		s.Result = finestInterval(subject)
	}
	return nil
}

func resolveTemporal(s Site) error {
	if s.Name != "+" && s.Name != "-" {
		return resolveScaling(s)
	}
	i := s.subject()
	subject, amount := &s.Args[i], &s.Args[1-i]
	common, related := types.Wider(*subject, *amount, true)
	if !s.Env.ANSI && (amount.Kind == types.KindString || subject.Kind == types.KindString && amount.Kind != types.KindDate) {
		related = false
	}
	if subject.IsDatetime() && amount.Kind == types.KindNull && s.Name == "+" {
		*amount = types.Interval(types.Day, types.Second)
	}
	switch {
	case subject.Kind == types.KindString && isSpan(*amount) && amount.Kind != types.KindYearMonth:
		s.Result = types.String
	case subject.IsDatetime() && isSpan(*amount):
		if subject.Kind == types.KindDate && amount.To > types.Day {
			*subject = types.Timestamp
		}
		s.Result = *subject
	case subject.Kind == types.KindDate && amount.IsIntegral() && amount.Kind != types.KindLong:
		*amount, s.Result = types.Int, types.Date
	case related && isSpan(common):
		*subject, *amount, s.Result = common, common, common
	case related && s.Name == "-":
		*subject, *amount, s.Result = common, common, types.Interval(types.Day, types.Second)
		if common.Kind == types.KindDate {
			s.Result.To = types.Day
		}
	default:
		return s.errOperands()
	}
	return nil
}

// moveText moves the timestamp that a string spells, and spells the result.
func moveText(c *Call) (Kernel, error) {
	i, move := c.subject(), *c
	move.Args, move.Result = []types.Type{types.Timestamp, c.Args[1-i]}, types.Timestamp
	read, _ := c.converter(types.String, types.Timestamp)
	write, _ := c.converter(types.Timestamp, types.String)
	kernel := temporalKernel(&move)
	var moved vector.Vector
	return func(out *vector.Vector, args []*vector.Vector) error {
		instants, err := read.convert(args[i])
		if err != nil {
			return err
		}
		moved.Reset(types.Timestamp, out.Len).AddNulls(instants.Valid)
		moved.AddNulls(out.Valid)
		if err := kernel(&moved, []*vector.Vector{instants, args[1-i]}); err != nil {
			return err
		}
		texts, _ := write.convert(&moved)
		out.Gather(texts, vector.AllRows(out.Len))
		return nil
	}, nil
}

// finestInterval returns the type of the same kind that has every unit.
func finestInterval(t types.Type) types.Type {
	if t.Kind == types.KindYearMonth {
		return types.Interval(types.Year, types.Month)
	}
	return types.Interval(types.Day, types.Second)
}

func temporalKernel(c *Call) Kernel {
	i := c.subject()
	subject, amount, clock := c.Args[i], c.Args[1-i], c.clock(c.Args[i])
	switch {
	case c.Name == "*" || c.Name == "/":
		return eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
			return c.scaleInterval(out, row, args[i].Int(row), args[1-i])
		})
	case subject.IsInterval():
		return integerKernel(c)
	case amount.IsDatetime():
		return eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
			return c.setChecked(out, row, clock.wall(args[0].Int(row)).Add(clock.wall(args[1].Int(row)).Neg()))
		})
	}
	sign := int64(1 - 2*vector.Bit(c.Name == "-"))
	errRange := func() error {
		if clock.dates {
			return c.errOverflow()
		}
		return sqlerr.New("DATETIME_OVERFLOW", "The result of `%s` lies outside the range of %s.", c.Name, c.Result.SQL())
	}
	exact := eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
		moved, ok := args[i].Int(row), false
		switch {
		case isCalendar(amount):
			interval := calendarInterval(args[1-i], row)
			switch {
			case !clock.dates || interval.Micros == 0:
				moved, ok = clock.moveByCalendar(moved, sign, interval)
			case c.Env.ANSI:
				return c.raise(out, row, func() error {
					return sqlerr.New("INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION", "A date cannot move by hours, minutes or seconds.")
				})
			default:
				moved, ok = c.clock(types.Timestamp).moveMidnight(moved, sign, interval)
			}
		default:
			moved, ok = clock.move(moved, sign*args[1-i].Int(row), amount)
		}
		if !ok || !setInt(out, row, moved) {
			return c.raise(out, row, errRange)
		}
		return nil
	})
	if amount.Kind == types.KindInt || amount.Kind == types.KindDayTime && !clock.dates && clock.zone == (datetime.Zone{}) {
		return withIntegerLoop(c.Name, exact)
	}
	return exact
}

// clock reads the values of one date or timestamp type as wall-clock times.
type clock struct {
	zone  datetime.Zone
	dates bool
}

func (c *Call) clock(t types.Type) clock {
	if t.Kind == types.KindTimestamp {
		return clock{zone: c.zone()}
	}
	return clock{dates: t.Kind == types.KindDate}
}

// wall takes 128 bits because dates reach further than timestamps.
func (k clock) wall(value int64) decimal.Int128 {
	if k.dates {
		wall, _ := decimal.FromInt64(value).MulChecked(decimal.FromInt64(datetime.Day))
		return wall
	}
	return decimal.FromInt64(k.zone.Wall(value))
}

func (k clock) split(value int64) (days int32, micros int64) {
	if k.dates {
		return int32(value), 0
	}
	return datetime.Split(k.zone.Wall(value))
}

func (k clock) join(days, micros int64) (int64, bool) {
	if k.dates {
		return days, true
	}
	wall, ok := datetime.Join(days, micros)
	return k.zone.Instant(wall), ok
}

// joinNear is join for a value that moved from an instant, whose offset it keeps if it can.
func (k clock) joinNear(days, micros, from int64) (int64, bool) {
	if k.dates {
		return days, true
	}
	wall, ok := datetime.Join(days, micros)
	return k.zone.InstantNear(wall, from), ok
}

// move adds months, days or microseconds. Whole days pass on the wall clock, and the rest in real time.
func (k clock) move(value, amount int64, unit types.Type) (int64, bool) {
	days, micros := k.split(value)
	switch unit.Kind {
	case types.KindYearMonth:
		return k.joinNear(datetime.AddMonths(days, int32(amount)), micros, value)
	case types.KindInt:
		return k.join(int64(days)+amount, micros)
	}
	ok := true
	if wholeDays := amount / datetime.Day; wholeDays != 0 {
		value, ok = k.joinNear(int64(days)+wholeDays, micros, value)
	}
	moved, fits := decimal.FromInt64(value).Add(decimal.FromInt64(amount % datetime.Day)).Int64()
	return moved, ok && fits
}

func (c *Call) scaleInterval(out *vector.Vector, row int, interval int64, factor *vector.Vector) error {
	if c.Name == "/" && isZero(factor, row) {
		return c.raise(out, row, func() error { return sqlerr.New("INTERVAL_DIVIDED_BY_ZERO", "Division of an interval by zero.") })
	}
	var scaled decimal.Int128
	var ok bool
	switch digits := int(factor.Type.Scale); {
	case factor.Type.IsFloating():
		result := math.Round(float64(interval) * factor.Float(row))
		if c.Name == "/" {
			result = math.Round(float64(interval) / factor.Float(row))
		}
		scaled, ok = decimal.FromInt64(int64(result)), math.Abs(result) < 1<<63
	case c.Name == "/":
		scaled, ok = decimal.Div(decimal.FromInt64(interval), exactValue(factor, row), digits, decimal.HalfUp)
	default:
		scaled, ok = decimal.Mul(decimal.FromInt64(interval), exactValue(factor, row), -digits)
	}
	if !ok {
		return c.raise(out, row, c.errOverflow)
	}
	return c.setChecked(out, row, scaled)
}

func isZero(number *vector.Vector, row int) bool {
	if number.Type.IsFloating() {
		return number.Float(row) == 0
	}
	return exactValue(number, row).IsZero()
}
