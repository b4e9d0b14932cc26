package yarn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gosql/gosql/internal/cluster"
	"github.com/gosql/gosql/internal/settings"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/wire"
)

func init() { cluster.Register("yarn", open) }

const (
	pollInterval = 200 * time.Millisecond
	// endPatience is how long an ApplicationMaster gets to report the end.
	endPatience = 30 * time.Second
)

// Client submits applications.
type Client struct {
	mu   sync.Mutex
	rm   *resourceManager
	conf map[string]string
}

// NewClient returns a client of the cluster in an app's Hadoop configuration.
func NewClient(app *cluster.App) (*Client, error) {
	for key := range app.Conf {
		if strings.HasPrefix(key, "spark.yarn.") && strings.HasSuffix(key, ".nodeLabelExpression") {
			return nil, sqlerr.Unsupported("node labels, as in %s", key)
		}
	}
	rm, err := newClient(app.Hadoop)
	return &Client{rm: rm, conf: app.Conf}, err
}

func (c *Client) call(ctx context.Context, method string, request message) (message, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.rm.call(ctx, method, request)
}

func nameOf(id message) string { return fmt.Sprintf("application_%d_%04d", id.Number(2), id.Number(1)) }

// about returns a request that has only an ApplicationId.
func about(name string) (message, error) {
	var stamp, number int64
	_, err := fmt.Sscanf(name, "application_%d_%d", &stamp, &number)
	id := message{}.WithNumber(1, number).WithNumber(2, stamp)
	if err != nil || nameOf(id) != name {
		return nil, fmt.Errorf("%q is no id such as application_1700000000000_0001", name)
	}
	return message{}.With(1, id), nil
}

// Submit starts an application whose driver runs in the cluster, and sets its ID.
func (c *Client) Submit(ctx context.Context, app *cluster.App, s *cluster.Settings) error {
	return c.submit(ctx, app, supervisorRole, s.Driver, s.Executor)
}

func (c *Client) submit(ctx context.Context, app *cluster.App, role string, master, executor cluster.Size) (err error) {
	reply, err := c.call(ctx, "getNewApplication", nil)
	if err != nil {
		return err
	}
	id, most := reply.Get(1), reply.Get(2)
	for _, size := range []cluster.Size{master, executor} {
		if size.Megabytes() > most.Number(1) || int64(size.Cores) > most.Number(2) {
			return fmt.Errorf("a container of %d MB, with its overhead, and %d cores is more than YARN allows: %d MB and %d cores", size.Megabytes(), size.Cores, most.Number(1), most.Number(2))
		}
	}
	app.ID = nameOf(id)
	stage, err := stagingOf(&app.Ticket)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			stage.remove()
		}
	}()
	if err := stage.upload(ctx, app); err != nil {
		return fmt.Errorf("cannot stage the application: %w", err)
	}
	launch, err := stage.launchContext(ctx)
	if err != nil {
		return err
	}
	const attempts = 1 // A second run of a driver would repeat what the first has done.
	submission := message{}.With(1, id).With(2, app.Name()).With(3, cmp.Or(app.Conf["spark.yarn.queue"], "default")).
		With(5, inRole(launch, role, nil)).WithNumber(8, attempts).With(9, resourceOf(master)).With(10, "GOSQL")
	_, err = c.call(context.WithoutCancel(ctx), "submitApplication", message{}.With(1, submission))
	return err
}

// The fields of an ApplicationReport, and its states.
const (
	reportHost, reportPort, reportState, reportDiagnostics, reportStatus = 5, 6, 8, 10, 13

	running, finished         = 5, 6
	succeeded, failedToFinish = 1, 2
)

var (
	stateNames = []string{"UNKNOWN", "NEW", "NEW_SAVING", "SUBMITTED", "ACCEPTED", "RUNNING", "FINISHED", "FAILED", "KILLED"}
	// driverStatus finds what the ApplicationMaster has put in the diagnostics.
	driverStatus = regexp.MustCompile(`^The driver has ended with status (\d+)`)
)

func (c *Client) report(ctx context.Context, id string) (message, error) {
	request, err := about(id)
	if err != nil {
		return nil, err
	}
	reply, err := c.call(ctx, "getApplicationReport", request)
	return reply.Get(1), err
}

func stateOf(id string, report message) cluster.State {
	number, diagnostics := report.Number(reportState), strings.TrimSpace(report.Text(reportDiagnostics))
	state := cluster.State{Name: stateNames[0], Ended: number >= finished}
	if number > 0 && number < int64(len(stateNames)) {
		state.Name = stateNames[number]
	}
	switch {
	case number == finished && report.Number(reportStatus) == succeeded:
		state.Name = "SUCCEEDED"
	case state.Ended:
		if number == finished {
			state.Name = "FAILED"
		}
		state.Failure = &cluster.Exit{Status: 1, Reason: id + " is " + state.Name, Log: diagnostics, Where: "`yarn logs -applicationId " + id + "`"}
		if match := driverStatus.FindStringSubmatch(diagnostics); match != nil {
			state.Failure.Status, _ = strconv.Atoi(match[1]) // It has matched.
		}
	}
	return state
}

// State returns how an application is.
func (c *Client) State(ctx context.Context, id string) (cluster.State, error) {
	report, err := c.report(ctx, id)
	return stateOf(id, report), err
}

// Kill ends an application, unless it has ended, and removes what it left.
func (c *Client) Kill(ctx context.Context, id string) error {
	request, err := about(id)
	for err == nil {
		var reply message
		if reply, err = c.call(ctx, "forceKillApplication", request); reply.Number(1) != 0 {
			c.Tidy(id)
			break
		}
		sleep(ctx, pollInterval)
	}
	return err
}

// Tidy removes the staging folder, which an ApplicationMaster that was killed could not.
func (c *Client) Tidy(id string) {
	if stage, err := stagingOf(&cluster.Ticket{ID: id, Conf: c.conf}); err == nil { // Otherwise nothing was staged.
		stage.remove()
	}
}

// await returns the first report that is in some state or a later one.
func (c *Client) await(ctx context.Context, id string, state int64) (message, error) {
	for {
		report, err := c.report(ctx, id)
		if err != nil || report.Number(reportState) >= state {
			return report, err
		}
		if !sleep(ctx, pollInterval) {
			return nil, context.Cause(ctx)
		}
	}
}

// session is the Manager of a driver outside the cluster.
type session struct {
	*cluster.AgentClient
	client *Client
	id     string
}

func open(ctx context.Context, app *cluster.App, s *cluster.Settings) (cluster.Manager, error) {
	c, err := NewClient(app)
	if err != nil {
		return nil, err
	}
	r := settings.Reader{Conf: app.Conf}
	master := cluster.Size{Cores: 1, Memory: r.Size("spark.yarn.am.memory", 512<<20), Overhead: 384 << 20}
	if err := cmp.Or(r.Err, app.ReachedFrom(c.rm.addresses[0])); err != nil {
		return nil, err
	}
	if err := c.submit(ctx, app, agentRole, master, s.Executor); err != nil {
		return nil, err
	}
	waiting := time.AfterFunc(cluster.SlowStart, func() {
		cluster.Warn("YARN has not started %s yet. Its queue may be full.", app.ID)
	})
	defer waiting.Stop()
	opened := &session{client: c, id: app.ID}
	if err := opened.connect(ctx, s.Network(app.Secret)); err != nil {
		return nil, errors.Join(err, c.Kill(context.WithoutCancel(ctx), app.ID))
	}
	return opened, nil
}

func (s *session) connect(ctx context.Context, network wire.Network) error {
	report, err := s.client.await(ctx, s.id, running)
	if err != nil {
		return err
	}
	if failure := stateOf(s.id, report).Failure; failure != nil {
		return errors.New(failure.Error())
	}
	address := net.JoinHostPort(report.Text(reportHost), strconv.FormatInt(report.Number(reportPort), 10))
	if s.AgentClient, err = cluster.DialAgent(network, address); err != nil {
		return err
	}
	if err := s.Hold(); err != nil {
		s.AgentClient.Close(err)
		return fmt.Errorf("cannot reach the ApplicationMaster at %s: %w", address, err)
	}
	return nil
}

// Run explains the loss of the ApplicationMaster.
func (s *session) Run(ctx context.Context, r cluster.Request) error {
	err := s.AgentClient.Run(ctx, r)
	if _, ended := errors.AsType[*cluster.Exit](err); !ended {
		soon, cancel := context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
		if report, _ := s.client.await(soon, s.id, finished); stateOf(s.id, report).Failure != nil {
			return errors.New(stateOf(s.id, report).Failure.Error()) // It is no executor's Exit.
		}
	}
	return err
}

func (s *session) Close(outcome error) {
	s.AgentClient.Close(outcome)
	ctx, cancel := context.WithTimeout(context.Background(), endPatience)
	defer cancel()
	_, _ = s.client.await(ctx, s.id, finished) // YARN ends it in any case, once its master has.
	s.client.Tidy(s.id)
}
