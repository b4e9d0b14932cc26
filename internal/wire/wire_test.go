package wire

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc/mem"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newNetwork() Network {
	return Network{Secret: NewSecret(), Heartbeat: time.Minute, Timeout: time.Minute}
}

func serve(t *testing.T, n Network, handle func(*Stream) error) (address string) {
	server := must(n.Listen("127.0.0.1", "0", Handlers{"test": handle}))
	t.Cleanup(server.Close)
	return fmt.Sprint("127.0.0.1:", server.Port())
}

func dial(t *testing.T, n Network, address string) *Client {
	client := must(n.Dial(address))
	t.Cleanup(client.Close)
	return client
}

// echo answers in pieces of all sizes.
func echo(s *Stream) error {
	message, err := s.Receive()
	if err != nil {
		return err
	}
	return s.SendWritten(func(w io.Writer) (err error) {
		for size := 1; len(message) > 0 && err == nil; size *= 3 {
			n := min(size, len(message))
			_, err = w.Write(message[:n])
			message = message[n:]
		}
		return err
	})
}

func TestMessagesOfAnySizeArriveWhole(t *testing.T) {
	n := newNetwork()
	client := dial(t, n, serve(t, n, echo))
	for _, size := range []int{0, 1, chunkBytes - 1, chunkBytes, chunkBytes + 1, 5 << 20} {
		message := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(message)
		if got := must(client.Call(t.Context(), "test", message)); !bytes.Equal(got, message) {
			t.Errorf("%d bytes came back as %d", size, len(got))
		}
		if got := must(io.ReadAll(must(client.Open(t.Context(), "test", message)).Reader())); !bytes.Equal(got, message) {
			t.Errorf("%d bytes were read as %d", size, len(got))
		}
	}
}

func TestAMessageThatIsCutShortIsAnError(t *testing.T) {
	for _, outcome := range []error{nil, errors.New("the disk broke")} {
		n := newNetwork()
		client := dial(t, n, serve(t, n, func(s *Stream) error {
			_ = s.send(make([]byte, 1000), false)
			return outcome
		}))
		_, readErr := io.ReadAll(must(client.Open(t.Context(), "test", nil)).Reader())
		_, callErr := client.Call(t.Context(), "test", nil)
		for _, err := range []error{readErr, callErr} {
			if err == nil || outcome != nil && err.Error() != outcome.Error() {
				t.Errorf("got %v after %v", err, outcome)
			}
		}
	}
}

func TestOnlyTheSecretGetsIn(t *testing.T) {
	var served atomic.Bool
	n := newNetwork()
	address := serve(t, n, func(s *Stream) error {
		served.Store(true)
		return echo(s)
	})
	if _, err := dial(t, newNetwork(), address).Call(t.Context(), "test", nil); err == nil || served.Load() {
		t.Errorf("another secret got %v", err)
	}
	// This client trusts the server, so only the server can refuse.
	config := must(n.Secret.tlsConfig())
	config.Certificates, config.ServerName, config.NextProtos = must(NewSecret().tlsConfig()).Certificates, certifiedName, []string{"h2"}
	conn := must(tls.Dial("tcp", address, config))
	defer conn.Close()
	if _, err := conn.Read(make([]byte, 1)); err == nil {
		t.Error("the server talks to a client with another certificate")
	}
	if text := fmt.Sprintf("%v %+v %#v %s", n, n, n, n.Secret); strings.Count(text, "(secret)") != 4 {
		t.Errorf("the secret prints as %s", text)
	}
}

func TestNothingTravelsInTheClear(t *testing.T) {
	n := newNetwork()
	address, tap := serve(t, n, echo), must(net.Listen("tcp", "127.0.0.1:0"))
	defer tap.Close()
	heard := make(chan []byte)
	go func() {
		near, far := must(tap.Accept()), must(net.Dial("tcp", address))
		defer far.Close()
		go func() { _, _ = io.Copy(near, far) }()
		all, _ := io.ReadAll(io.TeeReader(near, far))
		heard <- all
	}()
	client, message := dial(t, n, tap.Addr().String()), bytes.Repeat([]byte("salaries"), 1000)
	must(client.Call(t.Context(), "test", message))
	client.Close()
	if all := <-heard; len(all) < len(message) || bytes.Contains(all, []byte("salaries")) {
		t.Errorf("%d bytes were heard, or the message in them", len(all))
	}
}

func TestAWriterWaitsForItsReader(t *testing.T) {
	const total = 64 << 20
	var written atomic.Int64
	n := newNetwork()
	client := dial(t, n, serve(t, n, func(s *Stream) error {
		return s.SendWritten(func(w io.Writer) (err error) {
			for ; written.Load() < total && err == nil; written.Add(chunkBytes) {
				_, err = w.Write(make([]byte, chunkBytes))
			}
			return err
		})
	}))
	r := must(client.Open(t.Context(), "test", nil)).Reader()
	for read := int64(0); read < total; read += must(io.CopyN(io.Discard, r, chunkBytes)) {
		if read == chunkBytes {
			time.Sleep(100 * time.Millisecond) // A chance to run ahead.
		}
		if ahead := written.Load() - read; ahead > 2*window {
			t.Fatalf("the writer is %d bytes ahead", ahead)
		}
	}
}

func FuzzChunks(f *testing.F) {
	f.Add(bytes.Repeat([]byte("abc"), 1000), true, 17)
	f.Add([]byte("abc"), false, 1)
	f.Fuzz(func(t *testing.T, data []byte, compress bool, damageAt int) {
		data = data[:min(len(data), chunkBytes)]
		encoded := must(chunkCodec{}.Marshal(&chunk{data: data, compress: compress, last: true})).Materialize()
		var got chunk
		if err := (chunkCodec{}).Unmarshal(mem.BufferSlice{mem.SliceBuffer(encoded)}, &got); err != nil || !bytes.Equal(got.data, data) || !got.last {
			t.Fatalf("got %v", err)
		}
		encoded[uint(damageAt)%uint(len(encoded)-trailerBytes+4)] ^= 4
		if err := (chunkCodec{}).Unmarshal(mem.BufferSlice{mem.SliceBuffer(encoded)}, &got); err == nil && !bytes.Equal(got.data, data) {
			t.Error("damage went unnoticed")
		}
	})
}
