// Package remote runs tasks in other processes of the same binary.
//
// A Driver is a scheduler backend and an Executor runs its tasks. They talk
// through a Link each way, so a cluster backend adds only processes and a
// transport. Stages, results, errors and broadcasts travel by package codec.
// Map output stays on its executor, and readers fetch it through the driver.
package remote

import (
	"context"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/scheduler"
)

// Link passes a request to the other side's Serve and returns the reply. Many
// calls run at once, and some for long. An error means that the other side is gone.
type Link func(request []byte) (reply []byte, err error)

// request is a message that a server of type S answers.
type request[S any] interface {
	answer(server S) (any, error)
}

type reply struct {
	value any
	err   error
}

// call sends a request whose answer is an R, or nil.
func call[R, S any](ctx context.Context, link Link, r request[S]) (answer R, err error) {
	data, err := codec.Marshal(r)
	if err != nil {
		return answer, err
	}
	if data, err = link(data); err != nil {
		return answer, err
	}
	decoded, err := codec.Unmarshal(ctx, data)
	if err != nil {
		return answer, err
	}
	answer, _ = decoded.(reply).value.(R)
	return answer, decoded.(reply).err
}

// serve answers an encoded request. A panic becomes the request's error.
func serve[S any](ctx context.Context, server S, data []byte) []byte {
	encoded := make(chan []byte, 1)
	answer := func() (any, error) {
		r, err := codec.Unmarshal(ctx, data)
		if err != nil {
			return nil, err
		}
		return r.(request[S]).answer(server)
	}
	go scheduler.Execute(answer, func(value any, err error) {
		if err != nil {
			value = nil
		}
		data, err := codec.Marshal(reply{value, portable(err)})
		if err != nil {
			data, _ = codec.Marshal(reply{err: portable(err)}) // That is sure to encode.
		}
		encoded <- data
	})
	return <-encoded
}
