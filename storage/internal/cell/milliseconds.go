package cell

import "cmp"

// InMilliseconds gives timestamps that have no pattern Spark's own, which drops microseconds.
func (s Style) InMilliseconds() Style {
	s.Timestamp, s.TimestampNTZ = cmp.Or(s.Timestamp, "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"), cmp.Or(s.TimestampNTZ, "yyyy-MM-dd'T'HH:mm:ss.SSS")
	return s
}
