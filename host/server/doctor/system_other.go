//go:build !linux && !darwin

package doctor

import "errors"

func checkWritable(string) error { return nil }

func ownersDiffer(_, _ string) bool { return false }

func freeSpace(string) (uint64, error) { return 0, errors.ErrUnsupported }
