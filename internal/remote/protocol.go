// Package remote runs tasks in other processes of the same binary.
//
// An executor joins its Driver by one stream, which carries orders down and reports
// up, in order. When it breaks, the executor is lost and exits. Map output stays on its
// executor, from which readers fetch it. Broadcasts are fetched from the driver once.
// All that follows the greeting travels by package codec.
package remote

import (
	"context"
	"io"
	"os"
	"runtime"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/scheduler"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/internal/wire"
)

// The kinds of stream.
const (
	joining      = "join"
	broadcasting = "broadcast"
	fetching     = "fetch"
)

// greeting is an executor's first message, in JSON. The driver answers with its configuration.
type greeting struct {
	ID, Host string
	Address  string // at which it serves map output
	Binary   xxh3.Uint128
}

// OwnBinary returns a path of this program, if it can one that outlasts the file's replacement.
func OwnBinary() (string, error) {
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil
	}
	return os.Executable()
}

var binaryHash = sync.OnceValues(func() (sum xxh3.Uint128, err error) {
	path, err := OwnBinary()
	if err != nil {
		return sum, err
	}
	file, err := os.Open(path)
	if err != nil {
		return sum, err
	}
	defer file.Close()
	hash := xxh3.New()
	_, err = io.Copy(hash, file)
	return hash.Sum128(), err
})

// order is a message to an executor. It must not block.
type order interface{ carryOut(e *Executor) }

// report is a message to the driver. It may read what is attached to it, and must not block otherwise.
type report interface {
	deliver(m *member, stream *wire.Stream) error
}

func send(stream *wire.Stream, message any) error {
	data, err := codec.Marshal(message)
	if err != nil {
		return err
	}
	return stream.Send(data)
}

func receive[T any](ctx context.Context, stream *wire.Stream) (message T, err error) {
	data, err := stream.Receive()
	if err != nil {
		return message, err
	}
	return decode[T](ctx, data)
}

func decode[T any](ctx context.Context, data []byte) (T, error) {
	value, err := codec.Unmarshal(ctx, data)
	message, _ := value.(T)
	return message, err
}

// stage is what the tasks of a round share.
type stage struct {
	work    []byte // each task decodes its own copy
	outputs int
	inputs  []input
}

type input struct {
	stage   int64
	version int
	outputs []*location
}

// location is where the output of a map task lies.
type location struct {
	holder *peer
	task   int64
	filled vector.Bitmap // the partitions that have anything
}

type peer struct{ id, address string }

// outcome is what the driver learns of a task that has succeeded.
type outcome struct {
	result  any     // unless it is a map task
	sizes   []int64 // of a map task's output
	updates []scheduler.Counted
	metrics scheduler.Metrics
	kept    []scheduler.Kept
}
