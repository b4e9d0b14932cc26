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

func startInTerminal(t *testing.T, history string, args ...string) *terminal {
	gosql := command(t, args...)
	check(t, os.WriteFile(filepath.Join(gosql.Dir, "cities.csv"), []byte("city,people\n東京,14\n"), 0o600))
	gosql.Env = append(gosql.Env, "TERM=xterm", "GOSQL_HISTORY="+history, "INPUTRC="+os.DevNull, "NO_COLOR=")
	device, err := pty.StartWithSize(gosql, &pty.Winsize{Rows: 40, Cols: 120})
	check(t, err)
	t.Cleanup(func() { device.Close() })
	return &terminal{T: t, gosql: gosql, device: device}
}

func startREPL(t *testing.T, history string) *terminal {
	term := startInTerminal(t, history, "--conf", "spark.ui.port=0")
	term.press("", "Job page: http://127.0.0.1:", "gosql> ")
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
	repl.press("SELECT 41 + 1; SELECT sum(id % 7) FROM range(1000000000000000); DROP VIEW v;\r", " 42 │")
	repl.press("", " partitions, ")
	repl.press(ctrlC, "Cancelled.", ready)
	repl.press("TABLE v;\r", "│ é;日本 │", ready)
	repl.press("\x1b[200~SELECT\r\t6 * 7;\x1b[201~\r", " 42 │", ready)
	repl.leave(ctrlD)

	repl = startREPL(t, history)
	repl.press(up+"\r", " 42 │", ready)
	repl.leave("quit\r")
	if info, err := os.Stat(history); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("want a history that only its owner reads, got %v, %v", info, err)
	}
}

func TestCompletionAndCommands(t *testing.T) {
	repl := startREPL(t, os.DevNull)
	repl.press("CREATE TEMP VIEW trips AS SELECT 41 AS größe, 1 AS distance;\r", "\x1b[32mCREATE", ready)
	repl.press("sele\t * FROM tri\t WHERE grö\t + trips.dista\t = 42;\r", "│    41 │        1 │", ready)
	repl.press("SELECT * FROM 'ci\t';\r", "│ string │    int │", "│ 東京   │     14 │", ready)
	repl.press(`\x`+"\r", "Vertical mode is on.", ready)
	repl.press(`\d 'cities.csv'`+"\r", "col_name  │ people", ready)
	repl.press(`\x`+"\r", "Vertical mode is off.", ready)
	repl.press(`\timing`+"\r", "Timing is on.", ready)
	repl.press("SELECT id FROM range(1000);\r", " 19 │", "⋮", " 980 │", "1000 rows (40 shown)", "Time: ", ready)
	repl.press(`\h upper`+"\r", "Example: SELECT upper(", ready)
	repl.press(`\nothing`+"\r", `there is no command \nothing`, ready)
	repl.leave(`\q` + "\r")
}

func TestAScriptOnATerminalShowsProgress(t *testing.T) {
	script := startInTerminal(t, os.DevNull, "-e", "SELECT sum(id % 7) FROM range(1000000000000000)")
	script.press("", "Stage 1 ▕", "/4096 partitions, ")
	check(t, script.gosql.Process.Kill())
	_ = script.gosql.Wait() // It reports the kill.
}
