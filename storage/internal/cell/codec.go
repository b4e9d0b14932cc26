package cell

import (
	"cmp"
	"strconv"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/javatext"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
)

// Style is how dates and timestamps are written. It is plain data. An empty pattern is the default.
type Style struct{ TimeZone, Date, Timestamp, TimestampNTZ string }

// StyleOf reads the options that CSV and JSON share.
func StyleOf(options *format.Options) Style {
	options.Only("enableDateTimeParsingFallback", "false")
	return Style{
		TimeZone: options.TimeZone(), Date: options.Text("dateFormat", ""),
		Timestamp: options.Text("timestampFormat", ""), TimestampNTZ: options.Text("timestampNTZFormat", ""),
	}
}

// Codec reads or writes values in one Style. It belongs to one goroutine.
type Codec struct {
	zone                          datetime.Zone
	date, timestamp, timestampNTZ *datetime.Pattern
	// Err is the first fault of AppendStyled.
	Err error
}

// Codec fails if the style has an unknown zone, or a pattern that is bad for its use.
func (s Style) Codec(use datetime.Use) (c *Codec, err error) {
	c = &Codec{}
	if c.zone, err = datetime.LoadZone(s.TimeZone); err != nil {
		return nil, sqlerr.New("INVALID_TIMEZONE", "There is no time zone named %s.", s.TimeZone)
	}
	if c.date, err = compile(s.Date, use); err != nil {
		return nil, err
	}
	if c.timestamp, err = compile(s.Timestamp, use); err != nil {
		return nil, err
	}
	c.timestampNTZ, err = compile(s.TimestampNTZ, use)
	return c, err
}

func compile(pattern string, use datetime.Use) (*datetime.Pattern, error) {
	if pattern == "" {
		return nil, nil
	}
	return datetime.CompilePattern(pattern, use)
}

// InZone returns a codec with no patterns.
func InZone(name string) (*Codec, error) { return Style{TimeZone: name}.Codec(datetime.Formatting) }

func (c *Codec) patternFor(kind types.Kind) *datetime.Pattern {
	switch kind {
	case types.KindDate:
		return c.date
	case types.KindTimestamp:
		return c.timestamp
	}
	return c.timestampNTZ
}

// Append writes a row of a flat vector, neither NULL nor nested, as a cast to STRING does.
func (c *Codec) Append(dst []byte, v *vector.Vector, row int) []byte {
	switch t := &v.Type; t.Kind {
	case types.KindString, types.KindBinary:
		return append(dst, v.Bytes(row)...)
	case types.KindBoolean:
		return strconv.AppendBool(dst, v.Values[bool]()[row])
	case types.KindDecimal:
		if v.Layout == vector.Int64s {
			return appendDecimal(dst, v.Values[int64]()[row], int(t.Scale))
		}
		return decimal.Append(dst, v.Decimal(row), int(t.Scale))
	case types.KindFloat:
		return javatext.AppendFloat(dst, v.Float(row), 32)
	case types.KindDouble:
		return appendDouble(dst, v.Values[float64]()[row])
	case types.KindDate:
		return appendDate(dst, v.Values[int32]()[row])
	case types.KindLong:
		return appendInteger(dst, v.Values[int64]()[row])
	case types.KindTimestamp:
		return datetime.AppendTimestamp(dst, c.zone.Wall(v.Int(row)))
	case types.KindTimestampNTZ:
		return datetime.AppendTimestamp(dst, v.Int(row))
	case types.KindYearMonth, types.KindDayTime:
		return datetime.AppendInterval(dst, v.Int(row), *t)
	}
	return appendInteger(dst, v.Int(row))
}

// AppendStyled is Append, but writes dates and timestamps by their patterns, or else as ISO 8601.
func (c *Codec) AppendStyled(dst []byte, v *vector.Vector, row int) []byte {
	kind := v.Type.Kind
	if kind < types.KindDate || kind > types.KindTimestampNTZ {
		return c.Append(dst, v, row)
	}
	if p := c.patternFor(kind); p != nil {
		return c.appendPattern(dst, p, v.Int(row), kind)
	}
	if kind == types.KindDate {
		return c.Append(dst, v, row)
	}
	wall := v.Int(row)
	if kind == types.KindTimestampNTZ {
		return appendISO(dst, wall)
	}
	wall = c.zone.Wall(wall)
	return appendOffset(appendISO(dst, wall), (wall-v.Int(row))/datetime.Second)
}

func (c *Codec) appendPattern(dst []byte, p *datetime.Pattern, value int64, kind types.Kind) []byte {
	var zone datetime.Zone
	switch kind {
	case types.KindDate:
		value *= datetime.Day
	case types.KindTimestamp:
		zone = c.zone
	}
	written, err := p.Append(dst, value, zone)
	if err != nil {
		c.Err = cmp.Or(c.Err, err)
		return dst
	}
	return written
}
