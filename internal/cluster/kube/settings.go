package kube

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/gosql/gosql/internal/cluster"
	"github.com/gosql/gosql/internal/sqlerr"
)

const (
	prefix       = "spark.kubernetes."
	namespaceKey = prefix + "namespace"
	imageKey     = prefix + "container.image"
	driverPodKey = prefix + "driver.pod.name"
	// A template's file is read once, into this setting, so that it reaches a driver's pod.
	templateSuffix = ".podTemplate"
)

func checkSettings(conf map[string]string) error {
	known := regexp.MustCompile(`^(context|namespace|container\.image(\.pullPolicy|\.pullSecrets)?|driver\.pod\.name|node\.selector\..+|submission\.waitAppCompletion|` +
		`authenticate\.(driver\.serviceAccountName|(submission\.)?(caCertFile|oauthTokenFile))|(driver|executor)\.(podTemplate(File)?|request\.cores|label\..+))$`)
	for key := range conf {
		if name, ok := strings.CutPrefix(key, prefix); ok && !known.MatchString(name) {
			return sqlerr.Unsupported("the setting %s; a pod template may do it", key)
		}
	}
	return nil
}

// readTemplates also checks that pods can be made of the settings.
func readTemplates(conf map[string]string) error {
	if conf[imageKey] == "" {
		return fmt.Errorf("set %s to an image of gosql", imageKey)
	}
	for _, role := range []string{driver, executor} {
		if path := conf[prefix+role+templateSuffix+"File"]; path != "" {
			template, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			conf[prefix+role+templateSuffix] = string(template)
		}
		if _, err := newPod(conf, "", role, cluster.Size{}); err != nil {
			return err
		}
	}
	return nil
}
