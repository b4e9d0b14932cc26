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
	return vector.Bit(c.Name == "+" && !a.IsDatetime() && (b.IsDatetime() || b.Kind == types.KindString) || c.Name == "*" && !a.IsInterval())
}

func resolveTemporal(s Site) error {
	i := s.subject()
	subject, amount := &s.Args[i], &s.Args[1-i]
	if s.Name != "+" && s.Name != "-" {
		if !subject.IsInterval() || s.Name == "div" || s.Name == "%" || s.expectNumber(1-i) != nil {
			if subject.IsInterval() && subject.Kind == amount.Kind {
				return sqlerr.Unsupported("`%s` of two intervals", s.Name)
			}
			return s.errOperands()
		}
		s.Result = finestInterval(*subject)
		return nil
	}
	common, related := types.Wider(*subject, *amount, true)
	switch {
	case subject.Kind == types.KindString && amount.IsInterval():
		return sqlerr.Unsupported("moving a string by an interval without a cast to DATE or TIMESTAMP")
	case subject.IsDatetime() && amount.IsInterval():
		if subject.Kind == types.KindDate && amount.To > types.Day {
			*subject = types.Timestamp
		}
		s.Result = *subject
	case subject.Kind == types.KindDate && (amount.IsIntegral() && amount.Kind != types.KindLong || amount.Kind == types.KindNull && s.Name == "+"):
		*amount, s.Result = types.Int, types.Date
	case related && common.IsInterval():
		*subject, *amount, s.Result = common, common, common
	case related && s.Name == "-":
		*subject, *amount, s.Result = common, common, types.Interval(types.Day, types.Second)
		if common.Kind == types.KindDate {
			s.Result.To = types.Day
		}
	case amount.Kind == types.KindNull:
		*amount, s.Result = types.Interval(types.Day, types.Second), *subject
	default:
		return s.errOperands()
	}
	return nil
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
	return eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
		moved, ok := clock.move(args[i].Int(row), sign*args[1-i].Int(row), amount)
		if !ok || !setInt(out, row, moved) {
			return sqlerr.New("DATETIME_OVERFLOW", "The result of `%s` lies outside the range of %s.", c.Name, c.Result.SQL())
		}
		return nil
	})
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

// move adds months, days or microseconds. Whole days pass on the wall clock, and the rest in real time.
func (k clock) move(value, amount int64, unit types.Type) (int64, bool) {
	days, micros := k.split(value)
	switch unit.Kind {
	case types.KindYearMonth:
		return k.join(datetime.AddMonths(days, int32(amount)), micros)
	case types.KindInt:
		return k.join(int64(days)+amount, micros)
	}
	ok := true
	if wholeDays := amount / datetime.Day; wholeDays != 0 {
		value, ok = k.join(int64(days)+wholeDays, micros)
	}
	moved, fits := decimal.FromInt64(value).Add(decimal.FromInt64(amount % datetime.Day)).Int64()
	return moved, ok && fits
}

func (c *Call) scaleInterval(out *vector.Vector, row int, interval int64, factor *vector.Vector) error {
	if c.Name == "/" && isZero(factor, row) {
		return sqlerr.New("INTERVAL_DIVIDED_BY_ZERO", "Division of an interval by zero.")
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
		return c.errOverflow()
	}
	return c.setChecked(out, row, scaled)
}

func isZero(number *vector.Vector, row int) bool {
	if number.Type.IsFloating() {
		return number.Float(row) == 0
	}
	return exactValue(number, row).IsZero()
}
