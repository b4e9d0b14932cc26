package yarn

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"github.com/gosql/gosql/internal/cluster"
	"github.com/gosql/gosql/internal/hadooprpc"
)

// The roles of an ApplicationMaster, in client mode and in cluster mode.
const (
	agentRole      = "yarn-agent"
	supervisorRole = "yarn-supervisor"
)

// clientPatience is how long an ApplicationMaster waits for a driver outside the cluster.
const clientPatience = 2 * time.Minute

// None of the user's main may run in an ApplicationMaster.
func init() {
	if role := os.Getenv(cluster.RoleVariable); role == agentRole || role == supervisorRole {
		if err := runMaster(role); err != nil {
			cluster.Fatal(err)
		}
		os.Exit(0)
	}
}

func runMaster(role string) error {
	t, err := cluster.ReadTicket(cluster.TicketFile)
	if err != nil {
		return err
	}
	t.AdoptHadoop()
	stage, err := stagingOf(t)
	if err != nil {
		return err
	}
	a, err := newAllocator(t, stage)
	if err != nil {
		stage.remove()
		return err
	}
	outcome := a.serve(role, t)
	stage.remove()
	return a.finish(cluster.ExitOf(outcome))
}

func masterToken() (*hadooprpc.Token, error) {
	credentials, err := hdfs.LoadCredentialsFile(os.Getenv("HADOOP_TOKEN_FILE_LOCATION"))
	if err != nil {
		return nil, err
	}
	token, err := credentials.GetToken("YARN_AM_RM_TOKEN")
	if err != nil {
		return nil, err
	}
	return &hadooprpc.Token{Identifier: token.Identifier, Password: token.Password}, nil
}

// serve returns the driver's outcome.
func (a *allocator) serve(role string, t *cluster.Ticket) error {
	s, err := cluster.ReadSettings(t.Conf)
	if err != nil {
		return err
	}
	a.host = os.Getenv("NM_HOST")
	agent, err := cluster.ServeAgent(s.Network(t.Secret), a.host, a)
	if err != nil {
		return err
	}
	defer agent.Close()
	a.port = agent.Port()
	if err := a.register(); err != nil {
		return err
	}
	a.start()
	defer a.Close(nil)
	if role == supervisorRole {
		app := t.InWorkingFolder()
		app.Conf[cluster.DriverHostKey] = a.host
		return cluster.Supervise(app, s, a, true)
	}
	select {
	case <-agent.Held:
	case <-time.After(clientPatience):
		return fmt.Errorf("no driver has come within %v", clientPatience)
	}
	select {
	case outcome := <-agent.Released:
		return outcome
	case <-a.lifetime.Done():
		return context.Cause(a.lifetime)
	}
}

func (a *allocator) register() error {
	_, err := a.rm.call(context.Background(), "registerApplicationMaster", message{}.With(1, a.host).WithNumber(2, int64(a.port)))
	return err
}

func (a *allocator) finish(failure *cluster.Exit) error {
	request := message{}.WithNumber(3, succeeded)
	if failure != nil {
		request = message{}.WithNumber(3, failedToFinish).With(1, fmt.Sprintf("The driver has ended with status %d: %s\n%s", failure.Status, failure.Reason, failure.Log))
	}
	for {
		reply, err := a.rm.call(context.Background(), "finishApplicationMaster", request)
		if hadooprpc.IsException(err, notRegistered) {
			err = a.register()
		}
		if err != nil || reply.Number(1) != 0 {
			return err
		}
		time.Sleep(pollInterval)
	}
}
