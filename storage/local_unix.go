//go:build unix

package storage

import (
	"io/fs"
	"strconv"
	"syscall"
)

func localID(info fs.FileInfo) string {
	return strconv.FormatUint(info.Sys().(*syscall.Stat_t).Ino, 10)
}
