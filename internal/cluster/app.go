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

// NewApp returns the application of a program, which runs with args as its driver and, unless they are nil, with executorArgs as an executor.
func NewApp(conf map[string]string, program string, args, executorArgs []string) (*App, error) {
	app := &App{Secret: wire.NewSecret(), Conf: maps.Clone(conf), Args: asBytes(args), Program: program, Paths: map[string]string{}}
	if app.ExecutorArgs = asBytes(executorArgs); executorArgs == nil {
		app.ExecutorArgs = app.Args
	}
	for key, value := range conf {
		if name, ok := strings.CutPrefix(key, "spark.executorEnv."); ok {
			app.ExecutorEnv = append(app.ExecutorEnv, []byte(name+"="+value))
		}
	}
	if user := os.Getenv("HADOOP_USER_NAME"); user != "" {
		app.ExecutorEnv = append(app.ExecutorEnv, []byte("HADOOP_USER_NAME="+user))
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
