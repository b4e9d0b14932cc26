package function

import (
	"math"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func isCalendar(t types.Type) bool { return t.Opaque == types.OpaqueInterval }

// calendarKernel computes an operator whose result is a calendar interval.
func calendarKernel(s Site) (Kernel, error) {
	subject := s.subject()
	return eachCell(func(c *cell) {
		a := calendarInterval(c.args[subject], c.row)
		if c.Name == "*" || c.Name == "/" {
			scaleCalendar(c, a, c.float(1-subject))
			return
		}
		var b datetime.CalendarInterval
		sign := int64(1 - 2*vector.Bit(c.Name != "+"))
		if c.Name == "negative" {
			a, b = b, a
		} else {
			b = calendarInterval(c.args[1], c.row)
		}
		micros, fits := decimal.FromInt64(a.Micros).Add(decimal.FromInt64(sign * b.Micros)).Int64()
		c.setInterval(int64(a.Months)+sign*int64(b.Months), int64(a.Days)+sign*int64(b.Days), micros, fits)
	})(s)
}

// scaleCalendar drops a fraction of a month, and turns one of a day into time.
func scaleCalendar(c *cell, interval datetime.CalendarInterval, factor float64) {
	parts := [...]float64{float64(interval.Months), float64(interval.Days), float64(interval.Micros)}
	for i := range parts {
		if c.Name == "*" {
			parts[i] *= factor
		} else {
			parts[i] /= factor
		}
	}
	if c.Name == "/" && factor == 0 {
		c.invalid("INTERVAL_DIVIDED_BY_ZERO", "Division of an interval by zero.")
		return
	}
	months, _ := saturate(parts[0], 64)
	days, _ := saturate(parts[1], 64)
	micros, fits := saturate(math.Floor(parts[2]+datetime.Day*(parts[1]-float64(days))+0.5), 64)
	c.setInterval(months, days, micros, fits)
}

// moveByCalendar adds or subtracts months, then days, and then time.
func (k clock) moveByCalendar(value, sign int64, interval datetime.CalendarInterval) (int64, bool) {
	days, micros := k.split(value)
	if k.dates {
		return datetime.AddMonths(days, int32(sign)*interval.Months) + sign*int64(interval.Days), true
	}
	// The months come first, and may lead to a time that the clocks skip.
	moved, ok := k.joinNear(datetime.AddMonths(days, int32(sign)*interval.Months), micros, value)
	if days, micros = k.split(moved); ok {
		moved, ok = k.joinNear(int64(days)+sign*int64(interval.Days), micros, moved)
	}
	moved, fits := decimal.FromInt64(moved).Add(decimal.FromInt64(sign * interval.Micros)).Int64()
	return moved, ok && fits
}

// moveMidnight moves the start of a date, and returns the date that it reaches.
func (k clock) moveMidnight(days, sign int64, interval datetime.CalendarInterval) (int64, bool) {
	start, fits := k.join(days, 0)
	moved, ok := k.moveByCalendar(start, sign, interval)
	date, _ := k.split(moved)
	return int64(date), fits && ok
}
