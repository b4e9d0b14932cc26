package session

import (
	"fmt"
	"maps"
	"slices"
	"sync"
)

// Options collects the configuration of a session.
type Options struct{ conf map[string]string }

// Builder starts the configuration of a session.
func Builder() *Options { return &Options{conf: map[string]string{}} }

// AppName names the application.
func (o *Options) AppName(name string) *Options { return o.Config("spark.app.name", name) }

// Master says where tasks run: local, local[N], local[*] (the default) or local[N,F].
func (o *Options) Master(url string) *Options { return o.Config("spark.master", url) }

// Config sets an option by its name in Spark.
func (o *Options) Config(key, value string) *Options {
	o.conf[key] = value
	return o
}

var active struct {
	sync.Mutex
	session *Session
}

// GetOrCreate returns the process's running session, or starts one. A running
// session keeps its name, and other options that differ from its own are an error.
func (o *Options) GetOrCreate() (*Session, error) {
	active.Lock()
	defer active.Unlock()
	if s := active.session; s != nil && !s.context.Stopped() {
		if err := o.checkAgainst(s.context.Conf()); err != nil {
			return nil, err
		}
		return s, nil
	}
	s, err := newSession(o.conf)
	active.session = s
	return s, err
}

func (o *Options) checkAgainst(running map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(o.conf)) {
		if key != "spark.app.name" && o.conf[key] != running[key] {
			return fmt.Errorf("a session is running with another value of %s; stop it first", key)
		}
	}
	return nil
}
