// Package jobpage serves a web page of a session's queries, jobs, stages and tasks.
//
// It listens on loopback, under a random path. Without that path, neither another
// user of the machine nor another site in the browser can read it or cancel a job.
package jobpage

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gosql/gosql/internal/engine"
)

const (
	// EnabledKey is the setting that switches the page on.
	EnabledKey = "spark.ui.enabled"
	portKey    = "spark.ui.port"
	// portsTried is how many ports are tried from the one that is asked for, as in Spark.
	portsTried = 17
)

// Page is a running server. A nil one is switched off.
type Page struct {
	url           string
	server        *http.Server
	stopListening func()
}

// Start serves the page of an engine that has run no query yet. It returns nil
// if spark.ui.enabled is false, or if that is not set and byDefault is false.
func Start(e *engine.Engine, byDefault bool) (*Page, error) {
	conf := e.Context().Conf()
	enabled, err := strconv.ParseBool(cmp.Or(conf[EnabledKey], strconv.FormatBool(byDefault)))
	if err != nil {
		return nil, fmt.Errorf("%s is %q, which is neither true nor false", EnabledKey, conf[EnabledKey])
	} else if !enabled {
		return nil, nil
	}
	listener, err := listen(cmp.Or(conf[portKey], "4040"))
	if err != nil {
		return nil, err
	}
	secret, past := rand.Text(), newHistory()
	e.Watch(past)
	p := &Page{
		url:           fmt.Sprintf("http://%s/%s/", listener.Addr(), secret),
		server:        &http.Server{Handler: guarded(secret, routes(e, past)), ReadHeaderTimeout: 10 * time.Second},
		stopListening: e.Context().Listen(past.record),
	}
	go func() { _ = p.server.Serve(listener) }() // It ends at Close.
	return p, nil
}

func listen(port string) (net.Listener, error) {
	first, err := strconv.ParseUint(port, 10, 16)
	if err != nil {
		return nil, fmt.Errorf("%s is %q, which is no port from 0 to 65535", portKey, port)
	}
	for port := first; port < first+portsTried; port++ {
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			return listener, nil
		}
	}
	return net.Listen("tcp", "127.0.0.1:0")
}

// guarded answers only requests that have the secret and come from the page itself.
func guarded(secret string, page http.Handler) http.Handler {
	page = http.NewCrossOriginProtection().Handler(http.StripPrefix("/"+secret, page))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy":      "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; require-trusted-types-for 'script'",
			"Cross-Origin-Resource-Policy": "same-origin",
			"Cross-Origin-Opener-Policy":   "same-origin",
			"X-Content-Type-Options":       "nosniff",
			"Referrer-Policy":              "no-referrer",
			"Cache-Control":                "no-store",
		} {
			w.Header().Set(name, value)
		}
		given, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch {
		case subtle.ConstantTimeCompare([]byte(given), []byte(secret)) != 1:
			http.Error(w, "Open the whole address that gosql has printed.", http.StatusForbidden)
		case r.URL.Path == "/"+secret:
			http.Redirect(w, r, r.URL.Path+"/", http.StatusFound)
		default:
			page.ServeHTTP(w, r)
		}
	})
}

// URL returns the page's address, or "" if it is switched off.
func (p *Page) URL() string {
	if p == nil {
		return ""
	}
	return p.url
}

// Close stops the server.
func (p *Page) Close() {
	if p != nil {
		p.stopListening()
		_ = p.server.Close() // Nobody is left to tell.
	}
}
