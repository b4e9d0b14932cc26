package shell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/output"
	"github.com/gosql/gosql/planner/spec"
)

const help = `SQL runs when a line ends with a semicolon. SELECT * FROM 'trips.csv' reads a file.

  \d              list the tables and views
  \d NAME         list the columns of a table, a view or a 'file'
  \h NAME         explain a function; \h alone lists them
  \x              switch to a line for each value, and back
  \format NAME    print results as box, vertical, table (every row), tsv, csv or json
  \timing         switch the time of each statement on or off
  \q              leave

Tab completes, Up and Ctrl-R find earlier entries, and Ctrl-C cancels.
`

var commandNames = []string{`\d`, `\format`, `\h`, `\q`, `\timing`, `\x`}

func isCommand(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), `\`) || bare(text) == "help"
}

func isExit(text string) bool { return slices.Contains([]string{"exit", "quit", `\q`}, bare(text)) }

func bare(text string) string { return strings.ToLower(strings.Trim(text, "; \t\n")) }

// commands runs what is entered in the REPL: statements, or one of its own commands.
type commands struct {
	*Shell
	horizontal *output.Format // what \x goes back to
}

func (c *commands) runEntry(ctx context.Context, text string) (err error) {
	running, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	if !isCommand(text) {
		err = c.RunScript(running, strings.NewReader(text), "")
	} else if err := c.runCommand(running, text); err != nil && !errors.Is(err, ErrFailed) {
		fmt.Fprintln(c.Messages, "Error:", shown(err.Error()))
	}
	switch {
	case errors.Is(err, context.Canceled) && ctx.Err() == nil:
		fmt.Fprintln(c.Messages, "\nCancelled.")
	case !errors.Is(err, ErrFailed):
		return err
	}
	return nil
}

func (c *commands) runCommand(ctx context.Context, text string) error {
	name, argument, _ := strings.Cut(strings.Trim(text, "; \t\n"), " ")
	switch name, argument = strings.ToLower(name), strings.TrimSpace(argument); {
	case name == `\?` || name == "help" || name == `\help`:
		fmt.Fprint(c.Messages, help)
	case (name == `\d` || name == `\dt`) && argument == "":
		return c.execute(ctx, &spec.ShowTables{Pattern: "*"}, c.Results)
	case name == `\d`:
		return c.RunScript(ctx, strings.NewReader("DESCRIBE QUERY SELECT * FROM "+argument), "")
	case name == `\h` && argument == "":
		fmt.Fprintln(c.Messages, output.Escape(strings.Join(c.functionNames(ctx), " ")))
	case name == `\h`:
		return c.execute(ctx, &spec.DescribeFunction{Name: strings.Split(strings.TrimRight(argument, "()"), ".")}, c.Results)
	case name == `\x` && argument == "":
		c.switchVertical()
	case name == `\format`:
		format, err := output.ParseFormat(argument)
		if err == nil {
			c.Format, c.horizontal = format, nil
		}
		return err
	case name == `\timing` && slices.Contains([]string{"", "on", "off"}, argument):
		c.Timing = argument == "on" || argument == "" && !c.Timing
		c.tell("Timing", c.Timing)
	default:
		return fmt.Errorf(`there is no command %s; \? lists them`, strings.TrimSpace(text))
	}
	return nil
}

func (c *commands) switchVertical() {
	if c.horizontal != nil {
		c.Format, c.horizontal = *c.horizontal, nil
	} else {
		c.horizontal = new(c.Format)
		c.Format, _ = output.ParseFormat("vertical") // The name is valid.
	}
	c.tell("Vertical mode", c.horizontal != nil)
}

func (c *commands) tell(what string, on bool) {
	fmt.Fprintln(c.Messages, what, map[bool]string{true: "is on.", false: "is off."}[on])
}
