package session

import (
	"errors"
	"strings"
	"testing"

	"github.com/gosql/gosql/rdd"
)

func TestGetOrCreate(t *testing.T) {
	first, err := Builder().AppName("first").Master("local[3]").GetOrCreate()
	if err != nil {
		t.Fatal(err)
	}
	if c := first.Context(); c.AppName() != "first" || c.DefaultParallelism() != 3 || c.Budget().Limit() <= 0 {
		t.Errorf("the configuration is %v", c.Conf())
	}
	if again, err := Builder().AppName("other").Master("local[3]").GetOrCreate(); again != first {
		t.Errorf("got another session, or %v", err)
	}
	if _, err := Builder().Master("local").GetOrCreate(); err == nil || !strings.Contains(err.Error(), "spark.master") {
		t.Errorf("got %v", err)
	}
	first.Stop()
	if _, err := first.Context().Parallelize([]int{1}).Count(t.Context()); !errors.Is(err, rdd.ErrStopped) {
		t.Errorf("got %v", err)
	}
	second, err := Builder().GetOrCreate()
	if err != nil {
		t.Fatal(err)
	}
	defer second.Stop()
	if second.Context().AppID() == first.Context().AppID() {
		t.Error("two applications have one id")
	}
}

func TestDriverMemory(t *testing.T) {
	for size, want := range map[string]int64{
		"512m": 512 << 20, "2G": 2 << 30, "100": 100 << 20, "64kb": 64 << 10,
		"": 0, "0": 0, "-1g": 0, "1.5g": 0, "1gm": 0, "lots": 0, "9999999p": 0,
	} {
		var got int64
		s, err := Builder().Config("spark.driver.memory", size).GetOrCreate()
		if err == nil {
			got = s.Context().Budget().Limit()
			s.Stop()
		}
		if got != want {
			t.Errorf("%q: got %d, %v", size, got, err)
		}
	}
}

func TestARunningSessionTakesSQLSettings(t *testing.T) {
	if _, err := Builder().Config("spark.sql.ansi.enabled", "perhaps").GetOrCreate(); err == nil {
		t.Fatal("a session started with an invalid setting")
	}
	s, err := Builder().GetOrCreate()
	if err != nil {
		t.Fatal(err)
	}
	defer s.Stop()
	if again, err := Builder().Config("answer", "42").GetOrCreate(); again != s {
		t.Fatalf("got another session, or %v", err)
	}
	if got, err := s.SQL(t.Context(), "SELECT ${answer}").Collect[int](t.Context()); err != nil || len(got) != 1 || got[0] != 42 {
		t.Errorf("got %v, %v", got, err)
	}
}
