package function

import (
	"cmp"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func resolveSequence(s Site) error {
	ends := s.every(0, 1)
	if !s.Args[0].IsIntegral() && !s.Args[1].IsIntegral() {
		ends = ends[:2]
	}
	t, err := s.unify(ends)
	if err == nil && !t.IsIntegral() && (!t.IsDatetime() || len(s.Args) == 3 && !isSpan(s.Args[2])) {
		err = s.mismatch("SEQUENCE_WRONG_INPUT_TYPES", "it takes integers, or dates or timestamps and an interval")
	}
	s.Result = types.Array(t)
	return err
}

func sequenceKernel(s Site) kernelMaker {
	if s.Args[0].IsIntegral() {
		return givingList(integerSequence)
	}
	clock := s.clock(s.Args[0])
	return givingList(func(c *cell, elements *vector.Vector) { timeSequence(c, clock, elements) })
}

// leadsToStop reports whether a step of the given sign does, and otherwise fails the query.
func leadsToStop(c *cell, sign int) bool {
	order := cmp.Compare(c.int(1), c.int(0))
	if order != 0 && order != sign {
		c.reject("ILLEGAL_SEQUENCE_BOUNDARIES", "The step of `sequence` does not lead from %s to %s.",
			Printer{Zone: c.zone()}.Append(nil, c.args[0], c.row), Printer{Zone: c.zone()}.Append(nil, c.args[1], c.row))
	}
	return c.err == nil
}

func integerSequence(c *cell, elements *vector.Vector) {
	start, stop := c.int(0), c.int(1)
	step := c.intOr(2, int64(cmp.Compare(stop, start)))
	steps := uint64(max(start, stop)-min(start, stop)) / max(uint64(max(step, -step)), 1)
	if leadsToStop(c, cmp.Compare(step, 0)) && c.fitsList(elements.Len, max(steps, steps+1)) {
		for at := elements.Grow(int(steps) + 1); at < elements.Len; at, start = at+1, start+step {
			setInt(elements, at, start)
		}
	}
}

func timeSequence(c *cell, clock clock, elements *vector.Vector) {
	start, stop := c.int(0), c.int(1)
	step := datetime.CalendarInterval{Days: int32(cmp.Or(cmp.Compare(stop, start), 1))}
	if len(c.args) == 3 {
		switch c.Args[2].Kind {
		case types.KindYearMonth:
			step = datetime.CalendarInterval{Months: int32(c.int(2))}
		case types.KindDayTime:
			step = datetime.CalendarInterval{Days: int32(c.int(2) / datetime.Day), Micros: c.int(2) % datetime.Day}
		default:
			step = calendarInterval(c.args[2], c.row)
		}
	}
	if clock.dates && step.Months == 0 && step.Days == 0 {
		c.reject("ILLEGAL_SEQUENCE_BOUNDARIES", "The step of a sequence of dates must be at least a day.")
	}
	sign := cmp.Compare((float64(step.Months)*28+float64(step.Days))*datetime.Day+float64(step.Micros), 0)
	for n := int32(0); leadsToStop(c, sign) && c.fitsList(elements.Len, 1); n++ {
		value, ok := clock.moveByCalendar(start, 1, datetime.CalendarInterval{Months: n * step.Months, Days: n * step.Days, Micros: int64(n) * step.Micros})
		if !ok || n > 0 && (sign == 0 || cmp.Compare(value, stop) == sign) {
			return
		}
		setInt(elements, elements.Grow(1), value)
	}
}
