package sandbox

import (
	"context"
	"encoding/binary"
	"time"

	"github.com/crafthost/crafthost/abi"
)

const wasiModule = "wasi_snapshot_preview1"

type errno uint64

const (
	errnoSuccess        errno = 0
	errnoBadDescriptor  errno = 8
	errnoInvalid        errno = 28
	errnoNotImplemented errno = 52
)

const (
	standardInput = iota
	standardOutput
	standardError
)

const (
	// maxVectors bounds the buffers of one read or write, and the subscriptions of one poll.
	maxVectors = 1024
	// quickTransfers is how many reads and writes a call makes before each looks at the deadline. Its limits bound their length.
	quickTransfers = 2
	// clockStep is how far the clocks move at each reading. They start at clockStart.
	clockStep  = time.Microsecond
	clockStart = time.Second
	// randomPiece is how many random bytes are made between looks at the deadline.
	randomPiece = 64 << 10
)

// wasiImports is all of WASI preview 1, so that any toolchain's output links.
// It leads only to the three standard streams, a false clock and a fixed random sequence.
var wasiImports = withAbsentFiles(map[string]hostFunction{
	"fd_read":           wasi("iiii", (*guest).read),
	"fd_write":          wasi("iiii", (*guest).write),
	"fd_fdstat_get":     wasi("ii", (*guest).describe),
	"clock_time_get":    wasi("ili", (*guest).readClock),
	"clock_res_get":     wasi("ii", (*guest).clockResolution),
	"poll_oneoff":       wasi("iiii", (*guest).poll),
	"random_get":        wasi("ii", (*guest).fillRandom),
	"args_sizes_get":    wasi("ii", (*guest).emptyList),
	"environ_sizes_get": wasi("ii", (*guest).emptyList),
	"args_get":          wasiAnswer("ii", errnoSuccess),
	"environ_get":       wasiAnswer("ii", errnoSuccess),
	"sched_yield":       wasiAnswer("", errnoSuccess),
	"proc_raise":        wasiAnswer("i", errnoNotImplemented),
	"proc_exit": {signature("i", ""), func(_ context.Context, _ *guest, stack []uint64) {
		panic(faultf(FaultExit, "exited with status %d", uint32(stack[0])))
	}},
})

func withAbsentFiles(imports map[string]hostFunction) map[string]hostFunction {
	for name, params := range map[string]string{
		"fd_advise": "illi", "fd_allocate": "ill", "fd_close": "i", "fd_datasync": "i",
		"fd_fdstat_set_flags": "ii", "fd_fdstat_set_rights": "ill", "fd_filestat_get": "ii",
		"fd_filestat_set_size": "il", "fd_filestat_set_times": "illi", "fd_pread": "iiili",
		"fd_prestat_get": "ii", "fd_prestat_dir_name": "iii", "fd_pwrite": "iiili", "fd_readdir": "iiili",
		"fd_renumber": "ii", "fd_seek": "ilii", "fd_sync": "i", "fd_tell": "ii",
		"path_create_directory": "iii", "path_filestat_get": "iiiii", "path_filestat_set_times": "iiiilli",
		"path_link": "iiiiiii", "path_open": "iiiiillii", "path_readlink": "iiiiii", "path_remove_directory": "iii",
		"path_rename": "iiiiii", "path_symlink": "iiiii", "path_unlink_file": "iii",
		"sock_accept": "iii", "sock_recv": "iiiiii", "sock_send": "iiiii", "sock_shutdown": "ii",
	} {
		imports[name] = wasiAnswer(params, errnoBadDescriptor)
	}
	return imports
}

// wasi clears the upper half of each parameter, which is undefined for an i32. No function here uses an i64.
func wasi(params string, run func(g *guest, args []uint64) errno) hostFunction {
	return hostFunction{signature(params, "i"), func(_ context.Context, g *guest, stack []uint64) {
		for i := range len(params) {
			stack[i] = uint64(uint32(stack[i]))
		}
		stack[0] = uint64(run(g, stack))
	}}
}

func wasiAnswer(params string, answer errno) hostFunction {
	return wasi(params, func(*guest, []uint64) errno { return answer })
}

// transfer passes each buffer of a read or write to move, and stores how many bytes moved.
func (g *guest) transfer(args []uint64, move func(buffer []byte) int) errno {
	const vectorBytes = 8
	list, count, result := args[1], args[2], args[3]
	if count > maxVectors {
		return errnoInvalid
	}
	moved := 0
	for vectors := g.bytes(list, count*vectorBytes); len(vectors) > 0; vectors = vectors[vectorBytes:] {
		moved += move(g.bytes(uint64(binary.LittleEndian.Uint32(vectors)), uint64(binary.LittleEndian.Uint32(vectors[4:]))))
	}
	binary.LittleEndian.PutUint32(g.bytes(result, 4), uint32(moved))
	g.call.transfers++
	if g.call.transfers > quickTransfers {
		g.checkDeadline()
	}
	return errnoSuccess
}

func (g *guest) read(args []uint64) errno {
	if args[0] != standardInput {
		return errnoBadDescriptor
	}
	return g.transfer(args, func(buffer []byte) (moved int) {
		for call := &g.call; moved < len(buffer) && len(call.request) > 0; {
			count := copy(buffer[moved:], call.request[0])
			call.request[0] = call.request[0][count:]
			if len(call.request[0]) == 0 {
				call.request = call.request[1:]
			}
			moved += count
		}
		return moved
	})
}

// write treats standard output as the log too when it does not carry a reply.
func (g *guest) write(args []uint64) errno {
	if args[0] == abi.ProgressDescriptor {
		return g.writeProgress(args)
	}
	if args[0] != standardOutput && args[0] != standardError {
		return errnoBadDescriptor
	}
	replying := args[0] == standardOutput && g.call.replyLimit > 0 && g.kernel.memory == nil
	return g.transfer(args, func(buffer []byte) int {
		if replying {
			g.addReply(buffer)
		} else {
			g.call.log.write(buffer)
		}
		return len(buffer)
	})
}

// writeProgress replaces the call's report.
func (g *guest) writeProgress(args []uint64) errno {
	g.progress = g.progress[:0]
	return g.transfer(args, func(buffer []byte) int {
		g.progress = append(g.progress, buffer[:min(len(buffer), abi.MaxProgressBytes-len(g.progress))]...)
		return len(buffer)
	})
}

func (g *guest) describe(args []uint64) errno {
	const statBytes, rightsOffset, readAndWrite = 24, 8, 1<<1 | 1<<6
	if args[0] > standardError {
		return errnoBadDescriptor
	}
	stat := g.bytes(args[1], statBytes)
	clear(stat)
	stat[rightsOffset] = readAndWrite
	return errnoSuccess
}

func (g *guest) readClock(args []uint64) errno {
	g.clock += clockStep
	binary.LittleEndian.PutUint64(g.bytes(args[2], 8), uint64(clockStart+g.clock))
	return errnoSuccess
}

func (g *guest) clockResolution(args []uint64) errno {
	binary.LittleEndian.PutUint64(g.bytes(args[1], 8), uint64(clockStep))
	return errnoSuccess
}

// poll reports every subscription as ready at once, and moves the clock as far as a sleep would have.
func (g *guest) poll(args []uint64) errno {
	const (
		subscriptionBytes, tagOffset, timeoutOffset, flagsOffset = 48, 8, 24, 40
		eventBytes, eventTagOffset                               = 32, 10
		clockTag, absoluteFlag, longestSleep                     = 0, 1, uint64(24 * time.Hour)
	)
	count := args[2]
	if count == 0 || count > maxVectors {
		return errnoInvalid
	}
	for i := range count {
		subscription := [subscriptionBytes]byte(g.bytes(args[0]+i*subscriptionBytes, subscriptionBytes))
		event := g.bytes(args[1]+i*eventBytes, eventBytes)
		clear(event)
		copy(event, subscription[:tagOffset])
		event[eventTagOffset] = subscription[tagOffset]
		if subscription[tagOffset] == clockTag {
			sleep := binary.LittleEndian.Uint64(subscription[timeoutOffset:])
			if subscription[flagsOffset]&absoluteFlag != 0 {
				sleep -= min(sleep, uint64(clockStart+g.clock))
			}
			g.clock += time.Duration(min(sleep, longestSleep))
		}
	}
	binary.LittleEndian.PutUint32(g.bytes(args[3], 4), uint32(count))
	g.checkDeadline()
	return errnoSuccess
}

func (g *guest) fillRandom(args []uint64) errno {
	buffer := g.bytes(args[0], args[1])
	for i := range buffer {
		if i%randomPiece == 0 {
			g.checkDeadline()
		}
		buffer[i] = byte(g.random.Uint64())
	}
	return errnoSuccess
}

func (g *guest) emptyList(args []uint64) errno {
	clear(g.bytes(args[0], 4))
	clear(g.bytes(args[1], 4))
	return errnoSuccess
}
