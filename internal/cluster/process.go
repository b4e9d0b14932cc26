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

// command returns a program that gets a ticket through a pipe. Close the pipe once it has started.
func command(ctx context.Context, program, role string, args [][]byte, t *Ticket) (_ *exec.Cmd, pipe io.Closer, _ error) {
	data, err := t.Encode()
	if err != nil {
		return nil, nil, err
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	go func() {
		defer w.Close()
		_, _ = w.Write(data) // A program that does not read it fails by itself.
	}()
	cmd := exec.CommandContext(ctx, program)
	cmd.Args, cmd.ExtraFiles, cmd.Env = texts(args), []*os.File{r}, append(os.Environ(), TicketVariable+"="+ticketInPipe, RoleVariable+"="+role)
	cmd.WaitDelay = time.Second // A child that it leaves behind may hold its output.
	return cmd, r, nil
}

func exitOfProcess(state *os.ProcessState) *Exit {
	exit := &Exit{Status: state.ExitCode(), Reason: state.String()}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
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
	cmd, pipe, err := command(context.Background(), app.Program, driverRole, app.Args, &ticket)
	if err != nil {
		return err
	}
	var log excerpt
	if cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr; keepLog {
		cmd.Stderr = io.MultiWriter(&log, os.Stderr)
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer close(signals)
	defer signal.Stop(signals)
	err = cmd.Start()
	if pipe.Close(); err != nil {
		return errCannotStart(err)
	}
	go func() {
		for received := range signals {
			if received != os.Interrupt || !term.IsTerminal(int(os.Stdin.Fd())) { // A terminal has told both.
				_ = cmd.Process.Signal(received) // It may have exited.
			}
		}
	}()
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return err
	} else if cmd.ProcessState.Success() {
		return nil
	}
	exit := exitOfProcess(cmd.ProcessState)
	exit.Log = string(log.kept)
	return exit
}
