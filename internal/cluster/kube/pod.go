package kube

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"

	"github.com/gosql/gosql/internal/cluster"
)

const (
	driver, executor    = "driver", "executor"
	appLabel, roleLabel = "gosql-app", "gosql-role"
	workFolder          = "/var/gosql/work"
	ticketFolder        = "/var/gosql/ticket"
)

func roleOf(kind string) string { return "pod-" + kind }

// newID returns a name that is also a label's value.
func newID(appName string) string {
	const mostLetters = 30
	name := regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(appName), "-")
	return cmp.Or(strings.Trim(name[:min(len(name), mostLetters)], "-"), "gosql") + "-" + strings.ToLower(rand.Text()[:10])
}

// newPod returns a pod with no name yet, whose first container is gosql's.
func newPod(conf map[string]string, id, role string, size cluster.Size) (*core.Pod, error) {
	pod := &core.Pod{}
	if err := yaml.UnmarshalStrict([]byte(conf[prefix+role+templateSuffix]), pod); err != nil {
		return nil, fmt.Errorf("the %s's pod template: %w", role, err)
	}
	pod.APIVersion, pod.Kind, pod.Namespace, pod.Spec.RestartPolicy = "v1", "Pod", "", core.RestartPolicyNever
	pod.Labels = withSettings(pod.Labels, conf, prefix+role+".label.")
	pod.Labels[appLabel], pod.Labels[roleLabel] = id, role
	pod.Spec.NodeSelector = withSettings(pod.Spec.NodeSelector, conf, prefix+"node.selector.")
	for name := range strings.FieldsFuncSeq(conf[imageKey+".pullSecrets"], func(r rune) bool { return r == ',' || r == ' ' }) {
		pod.Spec.ImagePullSecrets = append(pod.Spec.ImagePullSecrets, core.LocalObjectReference{Name: name})
	}
	if len(pod.Spec.Containers) == 0 {
		pod.Spec.Containers = make([]core.Container, 1)
	}
	c := &pod.Spec.Containers[0]
	c.Name, c.Image, c.WorkingDir = cmp.Or(c.Name, "gosql"), conf[imageKey], workFolder
	c.ImagePullPolicy = cmp.Or(core.PullPolicy(conf[imageKey+".pullPolicy"]), c.ImagePullPolicy)
	c.TerminationMessagePolicy = core.TerminationMessageFallbackToLogsOnError
	cores, err := resource.ParseQuantity(cmp.Or(conf[prefix+role+".request.cores"], strconv.Itoa(size.Cores)))
	if err != nil {
		return nil, fmt.Errorf("%s%s.request.cores: %w", prefix, role, err)
	}
	if c.Resources.Requests == nil {
		c.Resources.Requests = core.ResourceList{}
	}
	if c.Resources.Limits == nil {
		c.Resources.Limits = core.ResourceList{}
	}
	memory := *resource.NewQuantity(size.Megabytes()<<20, resource.BinarySI)
	c.Resources.Requests[core.ResourceCPU], c.Resources.Requests[core.ResourceMemory], c.Resources.Limits[core.ResourceMemory] = cores, memory, memory
	mount(pod, "gosql-work", workFolder, core.VolumeSource{EmptyDir: &core.EmptyDirVolumeSource{}})
	c.Env = append([]core.EnvVar{{Name: cluster.RoleVariable, Value: roleOf(role)}, {Name: "TMPDIR", Value: workFolder}}, c.Env...)
	return pod, nil
}

func withSettings(values, conf map[string]string, keyPrefix string) map[string]string {
	if values == nil {
		values = map[string]string{}
	}
	for key, value := range conf {
		if name, ok := strings.CutPrefix(key, keyPrefix); ok {
			values[name] = value
		}
	}
	return values
}

func mount(pod *core.Pod, name, folder string, source core.VolumeSource) {
	c := &pod.Spec.Containers[0]
	pod.Spec.Volumes = append(pod.Spec.Volumes, core.Volume{Name: name, VolumeSource: source})
	c.VolumeMounts = append(c.VolumeMounts, core.VolumeMount{Name: name, MountPath: folder})
}

func addEnv(pod *core.Pod, variables ...core.EnvVar) {
	pod.Spec.Containers[0].Env = append(pod.Spec.Containers[0].Env, variables...)
}

func fromField(name, path string) core.EnvVar {
	return core.EnvVar{Name: name, ValueFrom: &core.EnvVarSource{FieldRef: &core.ObjectFieldSelector{FieldPath: path}}}
}

func containerOf(pod *core.Pod) (state core.ContainerState) {
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == pod.Spec.Containers[0].Name {
			state = status.State
		}
	}
	return state
}

// hopeless are the reasons for which a container waits until someone mends its image or settings.
var hopeless = []string{"ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "CreateContainerConfigError", "CreateContainerError"}

// exitOf returns nil unless gosql's container has ended or cannot start.
func exitOf(pod *core.Pod) *cluster.Exit {
	switch state := containerOf(pod); {
	case state.Terminated != nil:
		return &cluster.Exit{
			Status: int(state.Terminated.ExitCode), Reason: fmt.Sprintf("exit status %d (%s)", state.Terminated.ExitCode, state.Terminated.Reason),
			Log: state.Terminated.Message, Where: fmt.Sprintf("`kubectl logs -n %s %s`", pod.Namespace, pod.Name),
		}
	case state.Waiting != nil && slices.Contains(hopeless, state.Waiting.Reason):
		return &cluster.Exit{Status: 1, Reason: state.Waiting.Reason + ": " + state.Waiting.Message}
	case pod.Status.Phase == core.PodFailed:
		return &cluster.Exit{Status: 1, Reason: pod.Status.Reason + ": " + pod.Status.Message}
	}
	return nil
}

func hasEnded(pod *core.Pod) bool { return exitOf(pod) != nil }
