//go:build !unix

package storage

import (
	"io/fs"
	"os"
)

func localID(fs.FileInfo) string { return "" }

// syncLocal passes over folders, which only Unix can sync.
func syncLocal(path string) error {
	if info, err := os.Stat(path); isMissing(err) || err == nil && info.IsDir() {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Sync()
}

func sizeAndTime(file *os.File) (size, modified int64, _ error) {
	info, err := file.Stat()
	if err != nil {
		return 0, 0, err
	}
	return info.Size(), info.ModTime().UnixNano(), nil
}
