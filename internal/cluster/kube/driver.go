package kube

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	core "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/remotecommand"

	"github.com/gosql/gosql/internal/cluster"
)

const (
	podNameVariable, podIPVariable = "GOSQL_POD_NAME", "GOSQL_POD_IP"
	// received is what a driver's pod prints once it has the bundle.
	received = "The program has arrived."
)

func driverOf(id string) string { return id + "-" + driver }

// Submit starts an application whose driver runs in a pod, and sets its ID.
func (c *Client) Submit(ctx context.Context, app *cluster.App, s *cluster.Settings) error {
	if app.Conf[driverPodKey] != "" {
		return fmt.Errorf("%s is for client mode; in cluster mode the pod is named after --name", driverPodKey)
	}
	if err := readTemplates(app.Conf); err != nil {
		return err
	}
	app.ID, app.Conf[namespaceKey] = newID(app.Name()), c.namespace
	pod, err := newPod(app.Conf, app.ID, driver, s.Driver)
	if err != nil {
		return err
	}
	pod.Name, pod.Spec.ServiceAccountName = driverOf(app.ID), cmp.Or(app.Conf[prefix+"authenticate.driver.serviceAccountName"], pod.Spec.ServiceAccountName)
	pod.Spec.Containers[0].Stdin, pod.Spec.Containers[0].StdinOnce = true, true
	addEnv(pod, fromField(podNameVariable, "metadata.name"), fromField(podIPVariable, "status.podIP"))
	if err := c.create(ctx, "pods", pod); err != nil {
		return err
	}
	if err := c.deliver(ctx, pod.Name, app); err != nil {
		return errors.Join(fmt.Errorf("cannot start the driver's pod: %w", err), c.delete("pods", pod.Name))
	}
	return nil
}

func (c *Client) deliver(ctx context.Context, name string, app *cluster.App) error {
	pod, err := c.follow(ctx, name, func(pod *core.Pod) bool { return containerOf(pod).Running != nil || hasEnded(pod) })
	if err != nil {
		return err
	}
	if exit := exitOf(pod); exit != nil {
		return errors.New(exit.Error())
	}
	address := c.request("POST", "pods").Name(name).SubResource("attach").
		Param("container", pod.Spec.Containers[0].Name).Param("stdin", "true").Param("stderr", "true").URL()
	attachment, err := remotecommand.NewWebSocketExecutor(c.config, "GET", address.String())
	if err != nil {
		return err
	}
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	r, w := io.Pipe()
	defer r.Close()
	go func() {
		if err := writeBundle(w, app); err != nil {
			end(err)
		}
	}()
	answer := &receipt{arrived: func() { end(errArrived) }}
	err = attachment.StreamWithContext(ctx, remotecommand.StreamOptions{Stdin: r, Stderr: answer})
	if cause := context.Cause(ctx); errors.Is(cause, errArrived) {
		return nil
	} else if cause != nil || err != nil {
		return cmp.Or(cause, err)
	}
	return fmt.Errorf("it did not take the program: %s", answer.text)
}

var errArrived = errors.New(received)

// receipt looks for the pod's word that it has the bundle.
type receipt struct {
	text    []byte
	arrived func()
}

func (r *receipt) Write(p []byte) (int, error) {
	if r.text = append(r.text, p...); bytes.Contains(r.text, []byte(received)) {
		r.arrived()
	}
	return len(p), nil
}

// State returns how an application is whose driver runs in a pod.
func (c *Client) State(ctx context.Context, id string) (cluster.State, error) {
	pod, err := c.pod(ctx, driverOf(id))
	if err != nil {
		return cluster.State{}, err
	}
	switch exit := exitOf(pod); {
	case exit == nil:
		return cluster.State{Name: strings.ToUpper(string(pod.Status.Phase))}, nil
	case exit.Status == 0:
		return cluster.State{Name: "SUCCEEDED", Ended: true}, nil
	default:
		exit.Reason = id + " has FAILED: " + exit.Reason
		return cluster.State{Name: "FAILED", Ended: true, Failure: exit}, nil
	}
}

// Kill deletes a driver's pod, with all that it owns.
func (c *Client) Kill(ctx context.Context, id string) error {
	if _, err := c.pod(ctx, driverOf(id)); err != nil {
		return err
	}
	return c.delete("pods", driverOf(id))
}
