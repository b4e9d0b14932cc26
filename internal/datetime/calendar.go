// Package datetime converts between dates, timestamps, intervals and their text, on the proleptic Gregorian calendar.
package datetime

import (
	"time"
)

// Lengths of time in microseconds.
const (
	Second = 1_000_000
	Minute = 60 * Second
	Hour   = 60 * Minute
	Day    = 24 * Hour
)

const secondsPerDay = Day / Second

// FloorDiv divides by a positive number, rounding down.
func FloorDiv(a, b int64) int64 { return a/b + (a%b)>>63 }

// Midnight returns the start of a date, in UTC.
func Midnight(days int32) time.Time { return time.Unix(int64(days)*secondsPerDay, 0).UTC() }

// The conversions below count years from March, so that a leap day comes last, and from long enough ago that all is positive.
const (
	daysPerEra  = 146097 // in 400 years
	shiftedEras = 1 << 23
	shiftedDays = shiftedEras*daysPerEra + 719468
)

// From 1904 to 2099 the calendar repeats every four years.
const (
	cycleDays, cycles     = 1461, 49
	cycleYear, cycleStart = 1904, -24107
)

var cycle = func() (dates [cycleDays]struct{ year, month, day, _ uint8 }) {
	for i := range dates {
		year, month, day := anyCivil(cycleStart + int32(i))
		dates[i].year, dates[i].month, dates[i].day = uint8(year-cycleYear), uint8(month), uint8(day)
	}
	return dates
}()

// Civil returns the year, month and day of a date.
func Civil(days int32) (year int, month time.Month, day int) {
	since := uint32(days - cycleStart)
	if since >= cycles*cycleDays {
		return anyCivil(days)
	}
	date := &cycle[since%cycleDays]
	return cycleYear + 4*int(since/cycleDays) + int(date.year), time.Month(date.month), int(date.day)
}

func anyCivil(days int32) (year int, month time.Month, day int) {
	quarters := 4*uint64(int64(days)+shiftedDays) + 3
	centuries, quarters32 := quarters/daysPerEra, uint32(quarters%daysPerEra)|3
	years, dayOfYear := quarters32/1461, quarters32%1461/4
	months := (5*dayOfYear + 2) / 153
	nextYear := (months + 6) >> 4 // 1 for January and February
	return int(100*centuries) + int(years+nextYear) - 400*shiftedEras, time.Month(months + 3 - 12*nextYear), int(dayOfYear-(153*months+2)/5) + 1
}

// Days returns the date of a year, month and day, which carry over if they are out of range.
func Days(year int, month time.Month, day int) int64 {
	months := uint64(12*(int64(year)+400*shiftedEras) + int64(month) - 3)
	years := months / 12
	return int64(365*years+years/4-years/100+years/400+(153*(months%12)+2)/5) + int64(day) - 1 - shiftedDays
}

// Split cuts a wall-clock time into its date and the microseconds since midnight.
func Split(wall int64) (days int32, micros int64) {
	whole := FloorDiv(wall, Day)
	return int32(whole), wall - whole*Day
}

// AddMonths moves a date by whole months, to the month's last day if it is too short.
func AddMonths(days, months int32) int64 {
	year, month, day := Civil(days)
	month += time.Month(months)
	return min(Days(year, month, day), Days(year, month+1, 0))
}

// Join is the inverse of Split. It reports false if the result takes more than 64 bits.
func Join(days, micros int64) (int64, bool) {
	wall := days*Day + micros
	return wall, FloorDiv(wall, Day) == days+FloorDiv(micros, Day)
}

// ValidDays is Days for a month and a day that must exist.
func ValidDays(year, month, day int64) (int64, bool) {
	if month < 1 || month > 12 || day < 1 || day > 31 {
		return 0, false
	}
	days := Days(int(year), time.Month(month), int(day))
	return days, day <= 28 || days < Days(int(year), time.Month(month)+1, 1)
}
