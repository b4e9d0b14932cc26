//go:build !linux

package memory

import "os"

func temporaryFolder() string { return os.TempDir() }
