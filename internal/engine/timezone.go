package engine

import (
	"os"
	"strings"
	"time"

	"github.com/gosql/gosql/internal/datetime"
)

// systemTimeZone names the machine's zone, so that tasks on other machines can use it too.
func systemTimeZone() string {
	name, given := os.LookupEnv("TZ")
	if name = strings.TrimPrefix(name, ":"); !given || name == "/etc/localtime" {
		name, _ = os.Readlink("/etc/localtime")
	}
	if _, region, ok := strings.Cut(name, "zoneinfo/"); ok {
		name = region
	}
	if name == "Etc/UTC" || given && name == "" {
		return "UTC"
	}
	if _, err := datetime.LoadZone(name); err != nil || name == "" {
		return unnamedTimeZone()
	}
	return name
}

func unnamedTimeZone() string {
	if name, offset := time.Now().Zone(); name == "UTC" && offset == 0 {
		return "UTC"
	}
	return "Local"
}
