package function

import (
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func timeWindows() []Scalar {
	const events = " FROM VALUES ('2024-01-01 10:07:00'), ('2024-01-01 10:09:00') AS t(at) GROUP BY "
	return []Scalar{
		rewritten("window", "In GROUP BY or a select list, each span of some length that holds a time. Further arguments give the step between spans, and their offset.",
			Example{"window.start" + events + "window(at, '5 minutes')", "2024-01-01 10:05:00"}),
		rewritten("session_window", "In GROUP BY, the span of the rows that follow each other within a gap.",
			Example{"session_window.end" + events + "session_window(at, '5 minutes')", "2024-01-01 10:14:00"}),
		safe("window_time", "The last instant of a window.", Example{"window_time(window)" + events + "window(at, '5 minutes')", "2024-01-01 10:09:59.999999"},
			checked(1, 1, func(s Site) error {
				if t := s.Args[0]; !t.IsStruct() || len(t.Fields) != 2 || t.Fields[1].Type.Kind != types.KindTimestamp && t.Fields[1].Type.Kind != types.KindTimestampNTZ {
					return s.errArgument(0, "a window")
				}
				s.Result = s.Args[0].Fields[1].Type
				return nil
			}), giving(func(c *cell) int64 { return c.args[0].Children[1].Int(c.row) - 1 })),
		{Name: "(event time)", Resolve: checked(1, 1, eventTime, givesFirst), Kernel: always(copyFirst), Total: true},
		{Name: "(time windows)", Resolve: checked(2, 4, eventTime, resolveTimeWindows), Kernel: perKernel(listTimeWindows)},
	}
}

func eventTime(s Site) error {
	if s.Args[0].Kind == types.KindTimestampNTZ {
		return nil
	}
	return s.expect(0, types.Timestamp)
}

// windowLengths returns the length, the step and the offset, in microseconds.
func windowLengths(s Site) (length, step, offset int64) {
	const day = 24 * 60 * 60 * 1_000_000
	micros := func(i int) int64 { return s.Constant(i).Children[1].Int(0)*day + s.Constant(i).Children[2].Int(0) }
	if len(s.Args) > 3 {
		offset = micros(3)
	}
	return micros(1), micros(min(len(s.Args)-1, 2)), offset
}

func resolveTimeWindows(s Site) error {
	s.Result = types.Array(types.Struct(types.Field{Name: "start", Type: s.Args[0]}, types.Field{Name: "end", Type: s.Args[0]}))
	named := &Call{Name: "window"}
	for i := 1; i < len(s.Args); i++ {
		if length := s.Constant(i); length == nil || length.IsNull(0) || length.Children[0].Int(0) != 0 {
			return named.mismatch("UNEXPECTED_INPUT_TYPE", "argument %d must be a constant interval without months, such as '5 minutes'", i+1)
		}
	}
	if length, step, offset := windowLengths(s); step <= 0 || step > length || max(offset, -offset) >= step {
		return named.mismatch("PARAMETER_CONSTRAINT_VIOLATION", "the step must be positive, at most the length, and more than the offset")
	}
	return nil
}

func listTimeWindows(s Site) kernelMaker {
	length, step, offset := windowLengths(s)
	return givingList(func(c *cell, windows *vector.Vector) {
		at := c.int(0)
		past := (at - offset) % step
		past += past >> 63 & step
		count := int64(1)
		if step < length {
			count = (length - past + step - 1) / step
		}
		if !c.fitsList(windows.Len, uint64(count)) {
			return
		}
		first := windows.Grow(int(count))
		for i, bound := range windows.Children {
			bound.Grow(int(count))
			for k := range count {
				bound.Values[int64]()[first+int(k)] = at - past - k*step + int64(i)*length
			}
		}
	})
}
