package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/crafthost/crafthost/host/quota"
)

// size is a flag for a number of bytes.
type size struct{ bytes *int64 }

func (s size) Set(text string) error {
	if err := (*quota.Bytes)(s.bytes).UnmarshalText([]byte(text)); err != nil || *s.bytes <= 0 {
		return errors.New("it must be a size such as 512MiB")
	}
	return nil
}

func (s size) String() string { return quota.Bytes(*s.bytes).String() }

func (size) Type() string { return "size" }

// checkedFlag is a flag whose parser says what a good value looks like.
type checkedFlag[T any] struct {
	value *T
	parse func(string) (T, error)
}

func checked[T any](value *T, usual T, parse func(string) (T, error)) pflag.Value {
	*value = usual
	return checkedFlag[T]{value, parse}
}

func (f checkedFlag[T]) Set(text string) error {
	value, err := f.parse(text)
	if err == nil {
		*f.value = value
	}
	return err
}

func (f checkedFlag[T]) String() string { return fmt.Sprint(*f.value) }

func (checkedFlag[T]) Type() string { return "value" }

// repeated is a flag that may be given several times.
type repeated func(string) error

func (r repeated) Set(text string) error { return r(text) }

func (repeated) String() string { return "" }

func (repeated) Type() string { return "valueArray" }

func parseAddress(text string) (string, error) {
	_, port, err := net.SplitHostPort(text)
	if _, notPort := strconv.ParseUint(port, 10, 16); cmp.Or(err, notPort) != nil {
		return "", errors.New("it must be a host and a port, such as 127.0.0.1:8080, or :8080 for every address")
	}
	return text, nil
}

func parseCount(text string) (int64, error) {
	count, err := strconv.ParseInt(text, 10, 32)
	if err != nil || count < 1 {
		return 0, errors.New("it must be a whole number from 1, in digits alone")
	}
	return count, nil
}

func parseTime(least time.Duration) func(string) (time.Duration, error) {
	return func(text string) (time.Duration, error) {
		duration, err := time.ParseDuration(text)
		if err != nil || duration < least {
			return 0, fmt.Errorf("it must be a time of at least %v, with its unit, such as 30s or 2m", least)
		}
		return duration, nil
	}
}

func parseLogFormat(text string) (string, error) {
	if text = strings.ToLower(text); text != "text" && text != "json" {
		return "", errors.New("it must be text or json")
	}
	return text, nil
}

func parseLogLevel(text string) (level slog.Level, err error) {
	if level.UnmarshalText([]byte(text)) != nil {
		return 0, errors.New("it must be debug, info, warn or error")
	}
	return level, nil
}
