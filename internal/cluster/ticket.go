package cluster

import (
	"encoding/json/v2"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/gosql/gosql/internal/wire"
	"github.com/gosql/gosql/storage"
)

// The variables that give a process its part. Their values need no quoting in a shell.
const (
	TicketVariable   = "GOSQL_TICKET" // a file's name, or ticketInPipe
	RoleVariable     = "GOSQL_ROLE"
	HostVariable     = "GOSQL_EXECUTOR_HOST"
	executorVariable = "GOSQL_EXECUTOR_ID"
	driverVariable   = "GOSQL_DRIVER"

	ticketInPipe = "fd:3"
	driverRole   = "driver"
	executorRole = "executor"
	// ContainerRole becomes an executor, once it has given itself the ticket's arguments.
	ContainerRole = "container"
)

// The files that every container has in its working folder, beside the user's.
const (
	ProgramFile = "gosql-program"
	TicketFile  = "gosql-ticket.json"
)

// Ticket is what a process needs to take part in an application. It may pass between versions of gosql.
type Ticket struct {
	Secret     wire.Secret
	ID         string // the manager's, once it has one
	Conf       map[string]string
	Hadoop     map[string]string // its whole configuration, or nil for a process to read its own
	HadoopUser string
	// These are bytes, as they need not be text. Args begins with the program's name.
	Args, ExecutorArgs, ExecutorEnv [][]byte
	Files                           []string // the names of the user's
	Agent                           string   // the address at which a driver asks for executors
}

func asBytes(texts []string) (all [][]byte) {
	for _, text := range texts {
		all = append(all, []byte(text))
	}
	return all
}

func texts(all [][]byte) (texts []string) {
	for _, b := range all {
		texts = append(texts, string(b))
	}
	return texts
}

// Encode returns a ticket's file.
func (t *Ticket) Encode() ([]byte, error) { return json.Marshal(t, json.FormatNilMapAsNull(true)) }

// ReadTicket reads what Encode made.
func ReadTicket(name string) (*Ticket, error) {
	var file *os.File
	var err error
	if name == ticketInPipe {
		file = os.NewFile(3, name)
	} else if file, err = os.Open(name); err != nil {
		return nil, err
	}
	defer file.Close()
	t := &Ticket{}
	data, err := io.ReadAll(file)
	if err == nil && json.Unmarshal(data, t) != nil { // Its error could quote the secret.
		err = fmt.Errorf("%s is no ticket of this version of gosql", name)
	}
	return t, err
}

// part is what this process was started as.
var part struct {
	ticket                       *Ticket // nil for a program that gosql did not start
	role, executor, driver, host string
}

// The part is read before main can start a child, which would inherit it.
func init() {
	name, role := os.Getenv(TicketVariable), os.Getenv(RoleVariable)
	if name == "" || role != driverRole && role != executorRole && role != ContainerRole { // Any other is a manager's.
		return
	}
	t, err := ReadTicket(name)
	if err == nil && role == ContainerRole {
		err = t.ExecExecutor()
	}
	if err != nil {
		Fatal(err)
	}
	for variable, field := range map[string]*string{
		TicketVariable: &name, RoleVariable: &part.role, executorVariable: &part.executor, driverVariable: &part.driver, HostVariable: &part.host,
	} {
		*field = os.Getenv(variable)
		_ = os.Unsetenv(variable) // It fails only for a bad name.
	}
	part.ticket = t
	t.AdoptHadoop()
}

// AdoptHadoop makes this process use Hadoop as the submitter does.
func (t *Ticket) AdoptHadoop() {
	if t.Hadoop != nil {
		storage.InheritHadoopConf(t.Hadoop)
	}
	if t.HadoopUser != "" {
		_ = os.Setenv("HADOOP_USER_NAME", t.HadoopUser) // It came from a variable, or is a user's name.
	}
}

// Fatal ends a process that has no caller to return an error to.
func Fatal(err error) {
	fmt.Fprintln(os.Stderr, "Error:", err)
	os.Exit(1)
}

// Warn tells the user of trouble that no call is there to return.
func Warn(format string, args ...any) { fmt.Fprintf(os.Stderr, "Warning: "+format+"\n", args...) }

// ticketOf returns this process's ticket if it has the given role, and otherwise nil.
func ticketOf(role string) *Ticket {
	if part.role != role {
		return nil
	}
	return part.ticket
}

// SubmittedConf returns the settings that gosql submit gave this process.
func SubmittedConf() map[string]string {
	if t := ticketOf(driverRole); t != nil {
		return t.Conf
	}
	return nil
}

// ExecExecutor replaces a container's process with the program in its working folder. So no shell sees the arguments.
func (t *Ticket) ExecExecutor() error {
	env := map[string]string{}
	for _, pair := range slices.Concat(os.Environ(), texts(t.ExecutorEnv), []string{RoleVariable + "=" + executorRole, TicketVariable + "=" + TicketFile}) {
		name, _, _ := strings.Cut(pair, "=")
		env[name] = pair
	}
	err := syscall.Exec("./"+ProgramFile, texts(t.ExecutorArgs), slices.Collect(maps.Values(env)))
	return errCannotStart(err)
}

func errCannotStart(err error) error {
	return fmt.Errorf("cannot start the program: %w; it must be built for this system, and with CGO_ENABLED=0 unless its C libraries are here", err)
}
