package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"unicode/utf8"

	"github.com/reeflective/readline"
	"golang.org/x/term"

	"github.com/gosql/gosql/internal/output"
	"github.com/gosql/gosql/sql"
)

// RunREPL reads statements from the process's terminal until the user leaves.
// Ctrl-C drops what was typed, or cancels the statement that is running.
func (s *Shell) RunREPL(ctx context.Context) error {
	editor, commands := s.newEditor(ctx), &commands{Shell: s}
	// Between statements, a second Ctrl-C must not end the session.
	late := make(chan os.Signal, 1)
	signal.Notify(late, os.Interrupt)
	defer signal.Stop(late)
	fmt.Fprintln(s.Messages, `End a statement with a semicolon. Tab completes, \? helps, Ctrl-C cancels and Ctrl-D leaves.`)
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
		if err := commands.runEntry(ctx, text); err != nil {
			return err
		}
	}
}

func (s *Shell) newEditor(ctx context.Context) *readline.Shell {
	editor := readline.NewShell()
	for name, value := range map[string]bool{
		"enable-bracketed-paste":       true,
		"convert-meta":                 false, // which would take letters outside ASCII for commands
		"input-meta":                   true,
		"completion-ignore-case":       true,
		"menu-complete-display-prefix": true,
		"output-meta":                  true,
		"cursor-position-probe":        false, // which loses the keys that arrive with the terminal's answer
	} {
		_ = editor.Config.Set(name, value) // It only stores the value.
	}
	_ = editor.Config.Set("comment-begin", "--")
	if os.Getenv("NO_COLOR") == "" {
		editor.SyntaxHighlighter = func(text []rune) string { return s.highlight(string(text)) }
	}
	editor.Completer = func(text []rune, cursor int) readline.Completions {
		word, candidates := s.complete(ctx, string(text[:cursor]), string(text[cursor:]))
		return offer(editor, string(text[:cursor]), word, candidates)
	}
	editor.Prompt.Primary(func() string { return roomFor(string(*editor.Line())) + prompt })
	editor.AcceptMultiline = func(text []rune) bool {
		return isExit(string(text)) || isCommand(string(text)) || s.isComplete(string(text))
	}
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

// offer hands the editor the candidates for the word that ends the text before the cursor.
func offer(editor *readline.Shell, before, word string, candidates []candidate) readline.Completions {
	if len(word) != utf8.RuneCountInString(word) { // The editor would replace as many characters as the word has bytes.
		if len(candidates) == 1 {
			editor.Cursor().InsertAt([]rune(candidates[0].text)[utf8.RuneCountInString(word):]...)
		}
		return readline.Completions{}
	}
	var lead string // Without a prefix, the editor would take all the text since the last space.
	if word == "" && before != "" && before[len(before)-1] < utf8.RuneSelf {
		lead = before[len(before)-1:]
	}
	values := make([]readline.Completion, len(candidates))
	for i, c := range candidates {
		values[i] = readline.Completion{Value: lead + c.text, Display: c.text, Tag: c.kind}
	}
	completions := readline.CompleteRaw(values)
	completions.PREFIX = lead + word
	return completions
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
