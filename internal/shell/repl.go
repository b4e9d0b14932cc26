package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/reeflective/readline"
	"golang.org/x/term"

	"github.com/gosql/gosql/internal/output"
	"github.com/gosql/gosql/sql"
)

// RunREPL reads statements from the process's terminal until the user leaves.
// Ctrl-C drops what was typed, or cancels the statement that is running.
func (s *Shell) RunREPL(ctx context.Context) error {
	editor := s.newEditor()
	// Between statements, a second Ctrl-C must not end the session.
	late := make(chan os.Signal, 1)
	signal.Notify(late, os.Interrupt)
	defer signal.Stop(late)
	fmt.Fprintln(s.Messages, "End a statement with a semicolon. Ctrl-C cancels; Ctrl-D leaves.")
	for {
		text, err := editor.Readline()
		switch {
		case errors.Is(err, readline.ErrInterrupt):
			continue
		case errors.Is(err, io.EOF), isExit(text):
			return nil
		case err != nil:
			return err
		}
		if err := s.runEntry(ctx, text); err != nil {
			return err
		}
	}
}

func (s *Shell) newEditor() *readline.Shell {
	editor := readline.NewShell()
	for name, value := range map[string]bool{
		"enable-bracketed-paste": true,
		"convert-meta":           false, // which would take letters outside ASCII for commands
		"input-meta":             true,
		"output-meta":            true,
		"cursor-position-probe":  false, // which loses the keys that arrive with the terminal's answer
	} {
		_ = editor.Config.Set(name, value) // It only stores the value.
	}
	editor.Prompt.Primary(func() string { return roomFor(string(*editor.Line())) + prompt })
	editor.AcceptMultiline = func(text []rune) bool { return isExit(string(text)) || s.isComplete(string(text)) }
	if history, err := openHistory(); err != nil {
		fmt.Fprintln(s.Messages, "History will not be saved:", err)
	} else {
		editor.History.Add("history", history)
	}
	return editor
}

const prompt = "gosql> "

// roomFor returns codes that scroll the screen until text and one more row fit
// below the cursor. Without its probe, the editor would draw over earlier results.
func roomFor(text string) string {
	columns, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || columns < 1 || height < 2 {
		return ""
	}
	rows := 0
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\t", "     "), "\n") {
		rows += 1 + (len(prompt)+output.Width([]byte(line)))/columns
	}
	rows = min(rows, height-1)
	return strings.Repeat("\v", rows) + fmt.Sprintf("\x1b[%dA", rows)
}

func (s *Shell) runEntry(ctx context.Context, text string) error {
	running, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	switch err := s.RunScript(running, strings.NewReader(text), ""); {
	case errors.Is(err, context.Canceled) && ctx.Err() == nil:
		fmt.Fprintln(s.Messages, "\nCancelled.")
	case !errors.Is(err, ErrFailed):
		return err
	}
	return nil
}

// isComplete reports whether text leaves no statement open.
func (s *Shell) isComplete(text string) bool {
	splitter := sql.NewSplitter(strings.NewReader(text))
	for {
		if source, err := splitter.Next(s.Engine.Dialect()); err != nil || !source.Terminated {
			return err != nil
		}
	}
}

func isExit(text string) bool {
	return slices.Contains([]string{"exit", "quit", `\q`}, strings.ToLower(strings.Trim(text, "; \t\n")))
}
