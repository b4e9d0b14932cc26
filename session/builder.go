package session

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/gosql/gosql/internal/engine"
)

// Options collects the configuration of a session.
type Options struct{ conf map[string]string }

// Builder starts the configuration of a session.
func Builder() *Options { return &Options{conf: map[string]string{}} }

// AppName names the application.
func (o *Options) AppName(name string) *Options { return o.Config("spark.app.name", name) }

// Master says where tasks run: local, local[N], local[*] (the default), local[N,F],
// local-cluster[N,cores,MB] or yarn. It overrides the one from gosql submit.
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

// GetOrCreate returns the process's running session, or starts one. A running session
// keeps its name and takes the SQL settings. Other options must equal its own.
//
// An executor is the same program, started with the same arguments. There this call never returns.
func (o *Options) GetOrCreate() (*Session, error) {
	active.Lock()
	defer active.Unlock()
	if s := active.session; s != nil && !s.context.Stopped() {
		if err := o.applyTo(s); err != nil {
			return nil, err
		}
		return s, nil
	}
	s, err := newSession(o.conf)
	active.session = s
	return s, err
}

func (o *Options) applyTo(running *Session) error {
	keys, conf := slices.Sorted(maps.Keys(o.conf)), running.context.Conf()
	for _, key := range keys {
		if engine.IsStatic(key) && key != "spark.app.name" && o.conf[key] != conf[key] {
			return fmt.Errorf("a session is running with another value of %s; stop it first", key)
		}
	}
	for _, key := range slices.DeleteFunc(keys, engine.IsStatic) {
		if err := running.engine.Set(key, o.conf[key]); err != nil {
			return err
		}
	}
	return nil
}
