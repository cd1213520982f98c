//go:build linux || darwin

package doctor

import "golang.org/x/sys/unix"

func checkWritable(folder string) error { return unix.Access(folder, unix.W_OK|unix.X_OK) }

func ownersDiffer(path, other string) bool {
	var first, second unix.Stat_t
	return unix.Stat(path, &first) == nil && unix.Stat(other, &second) == nil && first.Uid != second.Uid
}

func freeSpace(folder string) (uint64, error) {
	var system unix.Statfs_t
	err := unix.Statfs(folder, &system)
	return system.Bavail * uint64(system.Bsize), err
}
