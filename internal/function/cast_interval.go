package function

import (
	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// castIntervalToNumber counts the interval's last unit.
func (c *Call) castIntervalToNumber(out *vector.Vector, args []*vector.Vector, row int) error {
	source := args[0]
	if source.Type.Opaque == types.OpaqueTime {
		return c.setSeconds(out, source, row, source.Children[0].Int(row))
	}
	if source.Type.To == types.Second {
		return c.setSeconds(out, source, row, source.Int(row))
	}
	return c.setSeconds(out, source, row, source.Int(row)/datetime.UnitLength(source.Type.To)*datetime.Second)
}

func (c *Call) setSeconds(out, source *vector.Vector, row int, micros int64) error {
	switch {
	case c.Result.Kind == types.KindDecimal:
		value, ok := decimal.Shift(decimal.FromInt64(micros), int(c.Result.Scale)-6, decimal.HalfUp)
		strict := *c // With ANSI off, too, Spark refuses an interval that does not fit.
		strict.Env.ANSI = c.Env.ANSI || source.Type.IsInterval()
		return strict.setDecimal(out, row, value, ok)
	case setInt(out, row, micros/datetime.Second):
		return nil
	case source.Type.IsInterval():
		return c.raise(out, row, c.errCastOverflow(source, row))
	}
	return c.fail(out, row, c.errCastOverflow(source, row))
}

func (c *Call) castNumberToInterval(out *vector.Vector, args []*vector.Vector, row int) error {
	exact, ok := decimal.Mul(exactValue(args[0], row), decimal.FromInt64(datetime.UnitLength(c.Result.To)), -int(args[0].Type.Scale))
	if n, fits := exact.Int64(); setInt(out, row, n) && fits && ok {
		return nil
	}
	return c.raise(out, row, c.errCastOverflow(args[0], row))
}

func (c *Call) castTextToInterval(out *vector.Vector, args []*vector.Vector, row int) error {
	text := string(trimControls(args[0].Bytes(row)))
	if c.Result.Opaque == types.OpaqueInterval {
		interval, ok := datetime.ParseCalendarInterval(text)
		if setCalendarInterval(out, row, interval); !ok {
			out.SetNull(row)
		}
		return nil
	}
	value, err := datetime.ParseIntervalText(text, c.Result)
	if setInt(out, row, value); err != nil {
		return c.raise(out, row, func() error { return err })
	}
	return nil
}

func calendarInterval(v *vector.Vector, row int) datetime.CalendarInterval {
	return datetime.CalendarInterval{Months: int32(v.Children[0].Int(row)), Days: int32(v.Children[1].Int(row)), Micros: v.Children[2].Int(row)}
}

func setCalendarInterval(v *vector.Vector, row int, interval datetime.CalendarInterval) {
	for i, part := range [...]int64{int64(interval.Months), int64(interval.Days), interval.Micros} {
		setInt(v.Children[i], row, part)
	}
}
