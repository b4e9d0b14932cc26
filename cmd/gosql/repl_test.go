//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// terminal is a REPL in a pseudo-terminal.
type terminal struct {
	*testing.T
	gosql  *exec.Cmd
	device *os.File
	unread string
}

func startREPL(t *testing.T, history string) *terminal {
	gosql := command(t)
	gosql.Env = append(gosql.Env, "TERM=xterm", "GOSQL_HISTORY="+history, "INPUTRC="+os.DevNull)
	device, err := pty.StartWithSize(gosql, &pty.Winsize{Rows: 40, Cols: 120})
	check(t, err)
	t.Cleanup(func() { device.Close() })
	term := &terminal{T: t, gosql: gosql, device: device}
	term.expect("gosql> ")
	return term
}

// press types some keys, and waits for each text in turn.
func (t *terminal) press(keys string, texts ...string) {
	t.Helper()
	_, err := io.WriteString(t.device, keys)
	check(t.T, err)
	for _, text := range texts {
		t.expect(text)
	}
}

func (t *terminal) expect(text string) {
	t.Helper()
	for buffer := make([]byte, 4096); !strings.Contains(t.unread, text); {
		n, err := t.device.Read(buffer)
		if t.unread += string(buffer[:n]); err != nil {
			t.Fatalf("waiting for %q: %v, after %q", text, err, t.unread)
		}
	}
	_, t.unread, _ = strings.Cut(t.unread, text)
}

func (t *terminal) leave(keys string) {
	t.press(keys)
	_, _ = io.Copy(io.Discard, t.device) // It ends in an error once the other side closes.
	check(t.T, t.gosql.Wait())
}

// ready is what the line editor writes when it begins to take keys: the switch for bracketed paste.
const ready = "\x1b[?2004h"

func TestREPL(t *testing.T) {
	const ctrlC, ctrlD, up = "\x03", "\x04", "\x1b[A"
	history := filepath.Join(t.TempDir(), "history")
	repl := startREPL(t, history)
	repl.press("CREATE TEMP VIEW v AS\rSELECT 'é;' || '日本' AS text;\r", ready)
	repl.press("SELECT missing;\r", "Error: [UNRESOLVED_COLUMN", ready)
	repl.press("SELECT 'dropped"+ctrlC, ready)
	repl.press("SELECT 41 + 1; SELECT sum(id % 7) FROM range(1000000000000000); DROP VIEW v;\r", " 42 |")
	repl.press(ctrlC, "Cancelled.", ready)
	repl.press("TABLE v;\r", "| é;日本 |", ready)
	repl.press("\x1b[200~SELECT\r\t6 * 7;\x1b[201~\r", " 42 |", ready)
	repl.leave(ctrlD)

	repl = startREPL(t, history)
	repl.press(up+"\r", " 42 |", ready)
	repl.leave("quit\r")
	if info, err := os.Stat(history); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("want a history that only its owner reads, got %v, %v", info, err)
	}
}
