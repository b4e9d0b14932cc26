package kube

import (
	"context"
	"errors"
	"io"
	"net"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gosql/gosql/internal/cluster"
	"github.com/gosql/gosql/internal/wire"
)

func init() { cluster.Register("k8s", open) }

const bundling = "bundle"

// pods is the Manager. Executors belong to the driver's pod or, if there is none, to the application's Secret.
type pods struct {
	client  *Client
	app     *cluster.App
	bundles *wire.Server
	owner   meta.OwnerReference
	created atomic.Int64
}

func open(ctx context.Context, app *cluster.App, s *cluster.Settings) (cluster.Manager, error) {
	c, err := NewClient(app.Conf)
	if err == nil {
		err = readTemplates(app.Conf)
	}
	if err != nil {
		return nil, err
	}
	server, err := url.Parse(c.config.Host)
	if err == nil {
		err = app.ReachedFrom(net.JoinHostPort(server.Hostname(), "443"))
	}
	if err != nil {
		return nil, err
	}
	app.ID = newID(app.Name())
	return c.manage(ctx, app, s)
}

func (c *Client) manage(ctx context.Context, app *cluster.App, s *cluster.Settings) (_ *pods, err error) {
	p := &pods{client: c, app: app}
	secret := &core.Secret{APIVersion: "v1", Kind: "Secret", Name: app.ID, Labels: map[string]string{appLabel: app.ID}, Immutable: new(true)}
	if name := app.Conf[driverPodKey]; name != "" {
		pod, err := c.pod(ctx, name)
		if err != nil {
			return nil, err
		}
		secret.OwnerReferences = []meta.OwnerReference{{APIVersion: "v1", Kind: "Pod", Name: name, UID: pod.UID}}
	}
	if err := c.sweep(ctx); err != nil {
		return nil, err
	}
	p.bundles, err = s.Network(app.Secret).Listen(cluster.BindHost(app.Conf), "0", wire.Handlers{bundling: func(stream *wire.Stream) error {
		return stream.SendWritten(func(w io.Writer) error { return writeBundle(w, app) })
	}})
	if err != nil {
		return nil, err
	}
	address := net.JoinHostPort(app.Conf[cluster.DriverHostKey], strconv.Itoa(p.bundles.Port()))
	ticket, err := (&cluster.Ticket{Secret: app.Secret, Agent: address}).Encode()
	if secret.Data = map[string][]byte{cluster.TicketFile: ticket}; err == nil {
		err = c.create(ctx, "secrets", secret)
	}
	if err != nil {
		p.bundles.Close()
		return nil, err
	}
	p.owner = append(secret.OwnerReferences, meta.OwnerReference{APIVersion: "v1", Kind: "Secret", Name: secret.Name, UID: secret.UID})[0]
	return p, nil
}

// sweep removes what drivers outside the cluster have left when they were killed. A living one would have replaced its executors.
func (c *Client) sweep(ctx context.Context) error {
	const longDead = 10 * time.Minute
	var list core.PodList
	if err := do(ctx, c.request("GET", "pods").Param("labelSelector", roleLabel+"="+executor).Param("resourceVersion", "0"), &list); err != nil {
		return err
	}
	alive := map[string]bool{}
	for _, pod := range list.Items {
		id, end := pod.Labels[appLabel], containerOf(&pod).Terminated
		alive[id] = alive[id] || end == nil || time.Since(end.FinishedAt.Time) < longDead
	}
	for id, alive := range alive {
		if !alive {
			c.Tidy(id)
		}
	}
	return nil
}

// Tidy removes an application's executors and its Secret. A driver's pod stays, for its log.
func (c *Client) Tidy(id string) {
	executors := c.request("DELETE", "pods").Param("labelSelector", roleLabel+"="+executor+","+appLabel+"="+id)
	if err := errors.Join(remove(executors), c.delete("secrets", id)); err != nil {
		cluster.Warn("Pods or a Secret of %s may be left behind: %v", id, err)
	}
}

func (p *pods) Run(ctx context.Context, r cluster.Request) error {
	pod, err := p.newExecutor(r)
	if err != nil {
		return err
	}
	if err := p.client.create(ctx, "pods", pod); apierrors.IsInvalid(err) {
		return err
	} else if err != nil { // A quota or an outage may pass.
		time.Sleep(time.Second)
		return cluster.ExitOf(err)
	}
	ended, err := p.client.follow(ctx, pod.Name, hasEnded)
	switch {
	case apierrors.IsNotFound(err):
		return &cluster.Exit{Status: 1, Reason: "its pod was deleted"}
	case err != nil:
		return errors.Join(err, p.client.delete("pods", pod.Name))
	case containerOf(ended).Terminated == nil: // Otherwise it stays until the application ends, for its log.
		_ = p.client.delete("pods", pod.Name) // Close tries again.
	}
	return exitOf(ended)
}

func (p *pods) newExecutor(r cluster.Request) (*core.Pod, error) {
	pod, err := newPod(p.app.Conf, p.app.ID, executor, r.Size)
	if err != nil {
		return nil, err
	}
	// A program's second session numbers its executors from 1 again.
	pod.Name, pod.OwnerReferences = p.app.ID+"-exec-"+strconv.FormatInt(p.created.Add(1), 10), []meta.OwnerReference{p.owner}
	if pod.Spec.ServiceAccountName == "" && pod.Spec.AutomountServiceAccountToken == nil {
		pod.Spec.AutomountServiceAccountToken = new(false)
	}
	mount(pod, "gosql-ticket", ticketFolder, core.VolumeSource{Secret: &core.SecretVolumeSource{SecretName: p.app.ID}})
	addEnv(pod, fromField(cluster.HostVariable, "spec.nodeName"))
	for name, value := range r.Env() {
		addEnv(pod, core.EnvVar{Name: name, Value: value})
	}
	if pod.Spec.Affinity == nil && r.Host != "" {
		onHost := core.NodeSelectorRequirement{Key: core.LabelHostname, Operator: core.NodeSelectorOpIn, Values: []string{r.Host}}
		pod.Spec.Affinity = &core.Affinity{NodeAffinity: &core.NodeAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []core.PreferredSchedulingTerm{
			{Weight: 100, Preference: core.NodeSelectorTerm{MatchExpressions: []core.NodeSelectorRequirement{onHost}}},
		}}}
	}
	return pod, nil
}

func (p *pods) Close(error) {
	p.client.Tidy(p.app.ID)
	p.bundles.Close()
}
