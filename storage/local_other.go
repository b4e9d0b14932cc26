//go:build !unix

package storage

import "io/fs"

func localID(fs.FileInfo) string { return "" }
