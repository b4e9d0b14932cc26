package memory

import (
	"os"

	"golang.org/x/sys/unix"
)

// temporaryFolder passes over a /tmp that lies in memory, as it does on many systems, unless the user chose it.
func temporaryFolder() string {
	const onDisk = "/var/tmp"
	var volume unix.Statfs_t
	if os.Getenv("TMPDIR") == "" && unix.Statfs(os.TempDir(), &volume) == nil && volume.Type == unix.TMPFS_MAGIC && unix.Access(onDisk, unix.W_OK) == nil {
		return onDisk
	}
	return os.TempDir()
}
