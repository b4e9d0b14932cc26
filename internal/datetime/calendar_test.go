package datetime

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for turn := range int32(200_000) {
		days := turn - 40_000 // Each day from 1860 to 2134, and then any.
		if turn >= 100_000 {
			days = int32(random.Uint32()) >> random.IntN(20)
		}
		year, month, day := Civil(days)
		if y, m, d := Midnight(days).Date(); y != year || m != month || d != day {
			t.Fatalf("day %d is %d-%d-%d, want %d-%d-%d", days, year, month, day, y, m, d)
		}
		month, day = month+time.Month(random.IntN(100)-50), day+random.IntN(100)-50
		if got, want := Days(year, month, day), time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix()/secondsPerDay; got != want {
			t.Fatalf("%d-%d-%d is day %d, want %d", year, month, day, got, want)
		}
	}
}

func TestZonesAgreeWithPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"America/Sao_Paulo", "Africa/Casablanca", "Europe/Oslo", "Asia/Tokyo", "+05:30"} {
		zone, err := LoadZone(name)
		if err != nil {
			t.Fatal(err)
		}
		for range 20_000 {
			instant := random.Int64N(300*365*Day) - 100*365*Day
			if _, want := time.UnixMicro(instant).In(zone.rules.location).Zone(); zone.offset(instant) != int64(want)*Second {
				t.Fatalf("%s at %d has the offset %d, want %d s", name, instant, zone.offset(instant), want)
			}
		}
	}
}
