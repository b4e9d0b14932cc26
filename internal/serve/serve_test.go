package serve

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyLoopbackIsOpen(t *testing.T) {
	for _, address := range []string{":0", "127.0.0.1:0", "localhost:0"} {
		listener, err := Security{}.Listen(address)
		if err != nil {
			t.Fatal(err)
		}
		if at := listener.Addr().(*net.TCPAddr); !at.IP.IsLoopback() {
			t.Errorf("%s listens on %s", address, at)
		}
		listener.Close()
	}
	for _, s := range []Security{{}, {Secret: "word"}, {TLS: &tls.Config{}}} {
		for _, address := range []string{"0.0.0.0:0", "[::]:0"} {
			if _, err := s.Listen(address); err == nil || !strings.Contains(err.Error(), "--tls-cert") {
				t.Errorf("%s with %+v: %v", address, s, err)
			}
		}
	}
}

func TestSecretSources(t *testing.T) {
	file := filepath.Join(t.TempDir(), "secret")
	for content, want := range map[string]string{"word\r\n": "word", "\n": "", "\ufeffword": "", "two\nlines": ""} {
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if s, err := LoadSecurity("", "", file); (err != nil) != (want == "") || err == nil && s.Secret != want {
			t.Errorf("%q gives %q, %v", content, s.Secret, err)
		}
	}
	t.Setenv(SecretVariable, "word")
	s, err := LoadSecurity("", "", "")
	if err != nil || !s.Admits("word") || s.Admits("") || s.Admits("words") {
		t.Errorf("the environment gives %q, %v", s.Secret, err)
	}
}

// busy is a server whose work never ends by itself.
type busy struct {
	failure error
	drained chan struct{}
}

func (b busy) Serve(net.Listener) error {
	if b.failure == nil {
		<-b.drained
	}
	return b.failure
}

func (b busy) Drain(ctx context.Context) {
	<-ctx.Done()
	close(b.drained)
}

func TestAFailureDrainsTheOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failure, start := errors.New("broken"), time.Now()
		err := Run(t.Context(), time.Minute, Endpoint{Server: busy{nil, make(chan struct{})}}, Endpoint{Server: busy{failure, make(chan struct{})}})
		if !errors.Is(err, failure) || time.Since(start) != time.Minute {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}
