package streamed

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"testing"
	"testing/synctest"
)

func randomBytes(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestReadsSurviveStreamsThatEndEarly(t *testing.T) {
	data, random := randomBytes(1<<20), rand.New(rand.NewPCG(1, 2))
	f := New(t.Context(), "file", int64(len(data)), func(offset, length int64) (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(data[offset:][:1+random.Int64N(length)])), nil
	})
	defer f.Close()
	for range 2000 {
		offset, size := random.Int64N(int64(len(data))+10), 1+random.IntN(100_000)
		got, want := make([]byte, size), make([]byte, size)
		n, err := f.ReadAt(got, offset)
		if wantN, wantErr := bytes.NewReader(data).ReadAt(want, offset); n != wantN || !errors.Is(err, wantErr) || !bytes.Equal(got, want) {
			t.Fatalf("%d bytes at %d: got %d, %v", size, offset, n, err)
		}
	}
}

func TestASequentialReadMakesFewRequests(t *testing.T) {
	data, requests := randomBytes(16<<20), 0
	f := New(t.Context(), "file", int64(len(data)), func(offset, length int64) (io.ReadCloser, error) {
		requests++
		return io.NopCloser(bytes.NewReader(data[offset:][:length])), nil
	})
	if n, err := io.Copy(io.Discard, io.NewSectionReader(f, 0, 1<<40)); n != int64(len(data)) || err != nil || requests > 5 {
		t.Errorf("got %d bytes in %d requests, %v", n, requests, err)
	}
}

func TestAFileThatIsCutShortDoesNotJustEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := New(t.Context(), "file", 10, func(int64, int64) (io.ReadCloser, error) { return io.NopCloser(&bytes.Reader{}), nil })
		if _, err := f.ReadAt(make([]byte, 5), 0); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("got %v", err)
		}
	})
}
