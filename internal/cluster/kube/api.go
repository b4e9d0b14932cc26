// Package kube runs applications on Kubernetes. Only the gosql command links it.
//
// Every pod starts as the image's gosql, which gets the user's program in a bundle: a driver's pod
// on its standard input, through the API server, and an executor's pod from the driver's side.
package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"github.com/gosql/gosql/internal/cluster"
)

const (
	callTimeout = 30 * time.Second
	// outagePatience is how long the API server may be away while a pod is followed.
	outagePatience = 5 * time.Minute
)

// Client works in one namespace. It leaves out client-go's typed clients, which would double the command's start-up time.
type Client struct {
	config    *rest.Config
	rest      *rest.RESTClient
	namespace string
}

// NewClient returns a client of the master in a configuration, with the credentials of the user's kubeconfig.
func NewClient(conf map[string]string) (*Client, error) {
	if err := checkSettings(conf); err != nil {
		return nil, err
	}
	server := strings.TrimPrefix(conf[cluster.MasterKey], "k8s://")
	if server != "" && !strings.Contains(server, "://") {
		server = "https://" + server
	}
	overrides := &clientcmd.ConfigOverrides{CurrentContext: conf[prefix+"context"]}
	overrides.ClusterInfo.Server, overrides.Context.Namespace = server, conf[namespaceKey]
	overrides.ClusterInfo.CertificateAuthority = cmp.Or(conf[prefix+"authenticate.submission.caCertFile"], conf[prefix+"authenticate.caCertFile"])
	overrides.AuthInfo.TokenFile = cmp.Or(conf[prefix+"authenticate.submission.oauthTokenFile"], conf[prefix+"authenticate.oauthTokenFile"])
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(clientcmd.NewDefaultClientConfigLoadingRules(), overrides)
	config, err := loader.ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("cannot find the Kubernetes cluster: %w", err)
	}
	namespace, _, err := loader.Namespace()
	if err != nil {
		return nil, err
	}
	return newClient(config, namespace)
}

func newClient(config *rest.Config, namespace string) (*Client, error) {
	klog.SetSlogLogger(slog.New(slog.DiscardHandler)) // It would log the end of an attachment as an error.
	scheme := runtime.NewScheme()
	meta.AddToGroupVersion(scheme, core.SchemeGroupVersion)
	config.APIPath, config.GroupVersion, config.NegotiatedSerializer = "/api", &core.SchemeGroupVersion, serializer.NewCodecFactory(scheme).WithoutConversion()
	config.QPS, config.Burst = 100, 200
	client, err := rest.RESTClientFor(config)
	return &Client{config: config, rest: client, namespace: namespace}, err
}

func (c *Client) request(verb, resource string) *rest.Request {
	return c.rest.Verb(verb).Namespace(c.namespace).Resource(resource).SetHeader("Content-Type", "application/json")
}

// do reads the reply into an object, unless that is nil.
func do[T any](ctx context.Context, request *rest.Request, reply *T) error {
	result := request.Timeout(callTimeout).Do(ctx)
	data, _ := result.Raw()
	if err := result.Error(); err != nil {
		return fmt.Errorf("Kubernetes: %w", err)
	}
	if reply == nil {
		return nil
	}
	return json.Unmarshal(data, reply)
}

// create also fills in what the server has added to the object.
func (c *Client) create[T core.Pod | core.Secret](ctx context.Context, resource string, object *T) error {
	body, err := json.Marshal(object)
	if err != nil {
		return err
	}
	return do(context.WithoutCancel(ctx), c.request("POST", resource).Body(body), object)
}

func (c *Client) pod(ctx context.Context, name string) (*core.Pod, error) {
	pod := &core.Pod{}
	return pod, do(ctx, c.request("GET", "pods").Name(name), pod)
}

// remove takes what is missing for removed.
func remove(request *rest.Request) error {
	if err := do[meta.Status](context.Background(), request, nil); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}

func (c *Client) delete(resource, name string) error {
	return remove(c.request("DELETE", resource).Name(name))
}

// follow returns a pod once it has some property. The error of one that has been deleted is "not found".
func (c *Client) follow(ctx context.Context, name string, wanted func(*core.Pod) bool) (*core.Pod, error) {
	for lastSeen := time.Now(); ctx.Err() == nil; {
		pod, err := c.pod(ctx, name)
		switch {
		case err == nil && wanted(pod):
			return pod, nil
		case apierrors.IsNotFound(err), apierrors.IsForbidden(err), err != nil && time.Since(lastSeen) > outagePatience:
			return nil, err
		case err == nil:
			err, lastSeen = c.awaitChange(ctx, pod), time.Now()
		}
		if err != nil {
			select {
			case <-ctx.Done():
			case <-time.After(time.Second):
			}
		}
	}
	return nil, context.Cause(ctx)
}

func (c *Client) awaitChange(ctx context.Context, pod *core.Pod) error {
	events, err := c.request("GET", "pods").Param("watch", "true").Param("fieldSelector", "metadata.name="+pod.Name).
		Param("resourceVersion", pod.ResourceVersion).Param("timeoutSeconds", "300").Stream(ctx)
	if err != nil {
		return err
	}
	defer events.Close()
	var event struct{ Type string }
	if err = json.NewDecoder(events).Decode(&event); event.Type == "ERROR" { // The version is too old to watch from.
		err = errors.New("the watch has failed")
	}
	return err
}
