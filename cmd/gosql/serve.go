package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gosql/gosql/internal/connect"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/jobpage"
	"github.com/gosql/gosql/internal/mysqlserver"
	"github.com/gosql/gosql/internal/serve"
	"github.com/gosql/gosql/rdd"
)

// protocol is one that gosql serve speaks, at the address in its flag.
type protocol struct {
	flag, title string
	// newServer returns a server whose sessions are siblings of an engine.
	newServer func(*engine.Engine, *serveFlags, serve.Security) (serve.Server, error)
}

var protocols = []protocol{
	{"connect", "Spark Connect", func(e *engine.Engine, f *serveFlags, security serve.Security) (serve.Server, error) {
		return connect.New(e, security, f.idleTimeout), nil
	}},
	{"mysql", "MySQL", func(e *engine.Engine, f *serveFlags, security serve.Security) (serve.Server, error) {
		return mysqlserver.New(e, security, f.idleTimeout)
	}},
}

type serveFlags struct {
	addresses                    map[string]*string // by protocol's flag
	certificate, key, secretFile string
	master, cpuProfile           string
	settings                     []string
	idleTimeout, drainTimeout    time.Duration
}

func serveCommand() *cobra.Command {
	f := serveFlags{addresses: map[string]*string{}}
	command := &cobra.Command{
		Use:   "serve",
		Short: "Answer PySpark programs and MySQL clients",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return withCPUProfile(f.cpuProfile, func() error { return f.run(command.Context()) })
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	for _, p := range protocols {
		f.addresses[p.flag] = flags.String(p.flag, "", "speak "+p.title+" at `HOST:PORT`; with no host, on loopback")
	}
	flags.StringVar(&f.certificate, "tls-cert", "", "accept only TLS, with the PEM certificate in `FILE`")
	flags.StringVar(&f.key, "tls-key", "", "the certificate's key is in `FILE`")
	flags.StringVar(&f.secretFile, "secret-file", "", "clients must give the token or password in `FILE` (default $"+serve.SecretVariable+")")
	flags.DurationVar(&f.idleTimeout, "idle-timeout", time.Hour, "end a session that is idle for this `DURATION`")
	flags.DurationVar(&f.drainTimeout, "drain-timeout", 25*time.Second, "on SIGTERM, wait this `DURATION` for running queries")
	flags.StringArrayVar(&f.settings, "conf", nil, "set a setting for all sessions, as `key=value`")
	flags.StringVar(&f.master, "master", "", "run tasks on `URL` (default local[*])")
	flags.StringVar(&f.cpuProfile, "cpu-profile", "", "write a CPU profile for go tool pprof to `FILE`")
	return command
}

func (f *serveFlags) run(ctx context.Context) error {
	chosen := slices.DeleteFunc(slices.Clone(protocols), func(p protocol) bool { return *f.addresses[p.flag] == "" })
	switch {
	case len(chosen) == 0:
		return errors.New("give an address to listen on; see gosql serve --help")
	case f.idleTimeout <= 0:
		return errors.New("--idle-timeout must be more than zero")
	}
	conf, err := (&sqlFlags{settings: f.settings, master: f.master}).conf()
	if err != nil {
		return err
	}
	cluster, err := rdd.NewContext(conf) // An executor never returns from here, so it needs no secret and opens no port.
	if err != nil {
		return err
	}
	defer cluster.Stop()
	cluster.Budget().TuneCollector()
	security, err := serve.LoadSecurity(f.certificate, f.key, f.secretFile)
	if err != nil {
		return err
	}
	e, err := engine.New(cluster, cluster.Conf())
	if err != nil {
		return err
	}
	page, err := jobpage.Start(e, true)
	if err != nil {
		return err
	}
	defer page.Close()
	endpoints := make([]serve.Endpoint, len(chosen))
	for i, p := range chosen {
		if endpoints[i].Listener, err = security.Listen(*f.addresses[p.flag]); err != nil {
			return fmt.Errorf("--%s: %w", p.flag, err)
		}
		defer endpoints[i].Listener.Close()
		if endpoints[i].Server, err = p.newServer(e, f, security); err != nil {
			return fmt.Errorf("--%s: %w", p.flag, err)
		}
	}
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	if page != nil {
		fmt.Fprintln(os.Stderr, "Job page:", page.URL())
	}
	for i, p := range chosen {
		fmt.Fprintf(os.Stderr, "%s: %s\n", p.title, endpoints[i].Listener.Addr())
	}
	return serve.Run(ctx, f.drainTimeout, endpoints...)
}
