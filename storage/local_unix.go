//go:build unix

package storage

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

func localID(info fs.FileInfo) string {
	return strconv.FormatUint(info.Sys().(*syscall.Stat_t).Ino, 10)
}

func syncLocal(path string) error {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		err = file.Sync()
	}
	// Some file systems cannot sync a folder, and one above ours need not be readable.
	if isMissing(err) || errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

// sizeAndTime is File.Stat without an allocation.
func sizeAndTime(file *os.File) (size, modified int64, _ error) {
	var info unix.Stat_t
	err := unix.Fstat(int(file.Fd()), &info)
	for err == unix.EINTR {
		err = unix.Fstat(int(file.Fd()), &info)
	}
	return info.Size, info.Mtim.Nano(), os.NewSyscallError("fstat", err)
}
