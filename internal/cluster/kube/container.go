package kube

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"k8s.io/client-go/rest"

	"github.com/gosql/gosql/internal/cluster"
	"github.com/gosql/gosql/internal/wire"
)

// bundlePatience is how long a pod waits for its bundle.
const bundlePatience = 15 * time.Minute

// ServeIfPod never returns in a pod that gosql has made.
func ServeIfPod() {
	switch os.Getenv(cluster.RoleVariable) {
	case roleOf(executor):
		cluster.Fatal(becomeExecutor())
	case roleOf(driver):
		outcome := superviseDriver()
		if exit, ok := errors.AsType[*cluster.Exit](outcome); ok {
			os.Exit(exit.Status)
		} else if outcome != nil {
			cluster.Fatal(outcome)
		}
		os.Exit(0)
	}
}

func becomeExecutor() error {
	key, err := cluster.ReadTicket(ticketFolder + "/" + cluster.TicketFile)
	if err != nil {
		return err
	}
	t, err := fetchBundle(key)
	if err != nil {
		return fmt.Errorf("cannot fetch the program from %s: %w", key.Agent, err)
	}
	return t.ExecExecutor()
}

func fetchBundle(key *cluster.Ticket) (*cluster.Ticket, error) {
	client, err := wire.Network{Secret: key.Secret, Heartbeat: time.Minute, Timeout: time.Minute}.Dial(key.Agent)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(context.Background(), bundlePatience)
	defer cancel()
	stream, err := client.Open(ctx, bundling, nil)
	if err != nil {
		return nil, err
	}
	return unpack(stream.Reader())
}

func superviseDriver() error {
	deadline := time.AfterFunc(bundlePatience, func() { cluster.Fatal(errors.New("gosql submit has not sent the program")) })
	t, err := unpack(os.Stdin)
	if deadline.Stop(); err != nil {
		return fmt.Errorf("cannot read the program: %w", err)
	}
	fmt.Fprintln(os.Stderr, received)
	if os.Stdin, err = os.Open(os.DevNull); err != nil { // The end of the archive is not for the driver.
		return err
	}
	app := t.InWorkingFolder()
	app.Conf[driverPodKey], app.Conf[cluster.DriverHostKey] = os.Getenv(podNameVariable), os.Getenv(podIPVariable)
	s, err := cluster.ReadSettings(app.Conf)
	if err != nil {
		return err
	}
	config, err := rest.InClusterConfig()
	if err != nil {
		return err
	}
	c, err := newClient(config, app.Conf[namespaceKey])
	if err != nil {
		return err
	}
	manager, err := c.manage(context.Background(), app, s)
	if err != nil {
		return fmt.Errorf("%w; does the driver's service account have the role in deploy/rbac.yaml?", err)
	}
	defer manager.Close(nil)
	return cluster.Supervise(app, s, manager, false)
}
