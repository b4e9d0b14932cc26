package function

import (
	"slices"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

const defaultTimestampPattern = "yyyy-MM-dd HH:mm:ss"

func dateTexts() []Scalar {
	parser := func(name, what, result string, t types.Type) Scalar {
		return fallible(name, "Reads "+what+" by a pattern, or else as a cast does.", Example{name + "('6.5.2024 07:08', 'd.M.y HH:mm')", result},
			checked(1, 2, resolveParse, gives(t)), parseKernel)
	}
	unixTimestamp := func(name, doc string, fewest int) Scalar {
		return fallible(name, doc, Example{name + "('1970-01-02', 'yyyy-MM-dd')", "86400"}, checked(fewest, 2, resolveParse, gives(types.Long)), parseKernel)
	}
	const timestamp = "2024-05-06 07:08:00"
	return slices.Concat(
		parser("to_date", "a date", "2024-05-06", types.Date).withTry(Example{"try_to_date('2024-02-30')", "NULL"}),
		parser("to_timestamp", "a timestamp", timestamp, types.Timestamp).withTry(Example{"try_to_timestamp('noon', 'HH')", "NULL"}),
		[]Scalar{
			parser("to_timestamp_ltz", "a timestamp", timestamp, types.Timestamp),
			parser("to_timestamp_ntz", "a wall-clock time", timestamp, types.TimestampNTZ),
			unixTimestamp("unix_timestamp", "The seconds from 1970 to a timestamp, which a pattern may read, or to now.", 0),
			unixTimestamp("to_unix_timestamp", "The seconds from 1970 to a timestamp, which a pattern may read.", 1),
			fallible("date_format", "Writes a timestamp by a pattern.", Example{"date_format('2024-05-06 19:08:09', 'EEE d MMM yyyy, h:mm a')", "Mon 6 May 2024, 7:08 PM"},
				takes(types.String, types.Timestamp, types.String), formatKernel(1)),
			fallible("from_unixtime", "Writes the timestamp some seconds after 1970, by a pattern.", Example{"from_unixtime(90000)", "1970-01-02 01:00:00"},
				takesAtLeast(1, types.String, types.Long, types.String), formatKernel(datetime.Second)),
		})
}

func patternMemo(use datetime.Use) *memo[*datetime.Pattern] {
	return &memo[*datetime.Pattern]{compile: func(text string) (*datetime.Pattern, error) { return datetime.CompilePattern(text, use) }}
}

// formatKernel writes a count of units since 1970.
func formatKernel(unit int64) kernelMaker {
	return perKernel(func(s Site) kernelMaker {
		patterns, zone := patternMemo(datetime.Formatting), s.zone()
		return givingText(func(c *cell, dst []byte) []byte {
			pattern, err := patterns.get(c.textOr(1, defaultTimestampPattern))
			if c.passes(err) {
				dst, c.err = pattern.Append(dst, c.int(0)*unit, zone)
			}
			return dst
		})
	})
}

func resolveParse(s Site) error {
	if len(s.Args) > 0 && !s.Args[0].IsDatetime() && (!s.Args[0].IsNumeric() || len(s.Args) > 1 || s.Name != "to_timestamp") {
		return rest(0, types.String)(s)
	}
	return argument(1, types.String)(s)
}

func parseKernel(s Site) (Kernel, error) {
	toSeconds := s.Result.Kind == types.KindLong
	switch {
	case len(s.Args) == 0:
		return giving(func(c *cell) int64 { return c.Env.Now / datetime.Second })(s)
	case toSeconds && s.Args[0].Kind == types.KindDate:
		zone := s.zone()
		return byDay(func(days int32) int64 {
			return zone.Instant(int64(days)*datetime.Day) / datetime.Second
		}), nil
	case toSeconds && s.Args[0].IsDatetime():
		// Unlike unix_seconds and a cast, Spark rounds toward 1970 here.
		return mapValues(func(instant int64) int64 { return instant / datetime.Second }), nil
	case s.Args[0].Kind != types.KindString || len(s.Args) == 1 && !toSeconds:
		cast, err := castKernel(s.Call)
		return func(out *vector.Vector, args []*vector.Vector) error {
			err := cast(out, args)
			out.AddNulls(args[len(args)-1].Valid)
			return err
		}, err
	}
	patterns, zone := patternMemo(datetime.Parsing), s.zone()
	return eachCell(func(c *cell) {
		source := c.textOr(1, defaultTimestampPattern)
		pattern, err := patterns.get(source)
		if !c.passes(err) {
			return
		}
		wall, value, ok := pattern.Parse(c.text(0), zone)
		switch {
		case !ok:
			c.invalid("CANNOT_PARSE_TIMESTAMP", "The text %q does not fit the pattern '%s'. try_to_timestamp gives NULL for such text.", c.text(0), source)
		case toSeconds:
			value /= datetime.Second
		case c.Result.Kind == types.KindDate:
			value = datetime.FloorDiv(zone.Wall(value), datetime.Day)
		case c.Result.Kind == types.KindTimestampNTZ:
			value = wall
		}
		setInt(c.out, c.row, value)
	})(s)
}
