package cluster

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/wire"
)

// App is a ticket, and where its files are on this machine.
type App struct {
	Ticket
	Program string
	Paths   map[string]string // by the name of each of Files
}

// NewApp returns the application of a program, with the files that its settings name.
func NewApp(conf map[string]string, program string) (*App, error) {
	app := &App{Secret: wire.NewSecret(), Conf: maps.Clone(conf), Program: program, Paths: map[string]string{}}
	for key, value := range conf {
		if name, ok := strings.CutPrefix(key, "spark.executorEnv."); ok {
			app.ExecutorEnv = append(app.ExecutorEnv, []byte(name+"="+value))
		}
	}
	for entry := range strings.SplitSeq(conf[FilesKey], ",") {
		if entry = strings.TrimSpace(entry); entry != "" {
			path, alias, _ := strings.Cut(strings.TrimPrefix(entry, "file://"), "#")
			if err := app.AddFile(cmp.Or(alias, filepath.Base(path)), path); err != nil {
				return nil, fmt.Errorf("%s: %w", FilesKey, err)
			}
		}
	}
	return app, nil
}

// AddFile has a local file put in each container's working folder.
func (a *App) AddFile(name, path string) error {
	if strings.Contains(path, "://") {
		return sqlerr.Unsupported("files that are not local, as %s", path)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	switch info, err := os.Stat(path); {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is no plain file", path)
	case name == "." || name == ".." || strings.ContainsAny(name, "/\\\"'`$:\n"): // YARN writes it into a script.
		return fmt.Errorf("a file cannot have the name %q in a container; give another as FILE#NAME", name)
	case name == ProgramFile || name == TicketFile || a.Paths[name] != "":
		return fmt.Errorf("two files would have the name %s; give one another as FILE#NAME", name)
	}
	a.Files, a.Paths[name] = append(a.Files, name), path
	return nil
}

// InWorkingFolder returns the App of a container.
func (t *Ticket) InWorkingFolder() *App {
	app := &App{Ticket: *t, Program: "./" + ProgramFile, Paths: map[string]string{}}
	for _, name := range t.Files {
		app.Paths[name] = name
	}
	return app
}

// SetArgs gives the driver's command line, and the executors' unless that is the same.
func (a *App) SetArgs(driver, executor []string) {
	if a.Args, a.ExecutorArgs = asBytes(driver), asBytes(executor); executor == nil {
		a.ExecutorArgs = a.Args
	}
}

// Name returns spark.app.name.
func (a *App) Name() string { return a.Conf[NameKey] }

// Contents returns the path of each file that a container needs but the ticket, by its name there.
func (a *App) Contents() map[string]string {
	contents := maps.Clone(a.Paths)
	contents[ProgramFile] = a.Program
	return contents
}
