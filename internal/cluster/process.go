package cluster

import (
	"context"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/term"
)

// child is a program that gets a ticket through a pipe.
type child struct {
	*exec.Cmd
	log excerpt // of whatever is written to it
}

func newChild(ctx context.Context, program, role string, args [][]byte) *child {
	cmd := exec.CommandContext(ctx, program)
	cmd.Args, cmd.Env = texts(args), append(os.Environ(), TicketVariable+"="+ticketInPipe, RoleVariable+"="+role)
	cmd.WaitDelay = time.Second // A child that it leaves behind may hold its output.
	return &child{Cmd: cmd}
}

func (c *child) start(t *Ticket) error {
	data, err := t.Encode()
	if err != nil {
		return err
	}
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	defer r.Close()
	go func() {
		defer w.Close()
		_, _ = w.Write(data) // A program that does not read it fails by itself.
	}()
	c.ExtraFiles = []*os.File{r}
	if err := c.Start(); err != nil {
		return errCannotStart(err)
	}
	return nil
}

func (c *child) wait() *Exit {
	if err := c.Wait(); c.ProcessState == nil {
		return ExitOf(err)
	}
	exit := &Exit{Status: c.ProcessState.ExitCode(), Reason: c.ProcessState.String(), Log: string(c.log.kept)}
	if status, ok := c.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		exit.Status = 128 + int(status.Signal())
	}
	return exit
}

// logBytes is how much of a log goes into an error.
const logBytes = 4096

// excerpt keeps the end of a log or, as that tells more, the start of a crash.
type excerpt struct {
	kept    []byte
	crashed bool
}

func (e *excerpt) Write(p []byte) (int, error) {
	if e.crashed {
		e.kept = append(e.kept, p[:min(len(p), logBytes-len(e.kept))]...)
		return len(p), nil
	}
	e.kept = append(e.kept, p...)
	if at := crashStart.FindIndex(e.kept); at != nil {
		e.kept, e.crashed = e.kept[at[0]:min(at[0]+logBytes, len(e.kept))], true
	}
	e.kept = e.kept[max(len(e.kept)-logBytes, 0):]
	return len(p), nil
}

var crashStart = regexp.MustCompile(`(?m)^(panic|fatal error): `)

// Supervise runs an application's driver as a child, and gives it executors from a manager, unless that is nil.
// It returns nil if the driver succeeds. With keepLog, an *Exit has the end of the driver's standard error.
func Supervise(app *App, s *Settings, m Manager, keepLog bool) error {
	ticket := app.Ticket
	if m != nil {
		agent, err := ServeAgent(s.Network(app.Secret), loopback, m)
		if err != nil {
			return err
		}
		defer agent.Close()
		ticket.Agent = net.JoinHostPort(loopback, strconv.Itoa(agent.Port()))
	}
	cmd := newChild(context.Background(), app.Program, driverRole, app.Args)
	if cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr; keepLog {
		cmd.Stderr = io.MultiWriter(&cmd.log, os.Stderr)
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer close(signals)
	defer signal.Stop(signals)
	if err := cmd.start(&ticket); err != nil {
		return err
	}
	go func() {
		for received := range signals {
			if received != os.Interrupt || !term.IsTerminal(int(os.Stdin.Fd())) { // A terminal has told both.
				_ = cmd.Process.Signal(received) // It may have exited.
			}
		}
	}()
	if exit := cmd.wait(); exit.Status != 0 {
		return exit
	}
	return nil
}
