package hadoopconf

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func load(t *testing.T, files, overrides map[string]string) (map[string]string, error) {
	dir := t.TempDir()
	t.Setenv("HADOOP_CONF_DIR", dir)
	for name, body := range files {
		text := `<?xml version="1.0" encoding="ISO-8859-1"?><configuration xmlns:xi="http://www.w3.org/2001/XInclude">` + body + "</configuration>"
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load(overrides)
}

func property(name, value string) string {
	return "<property><name>" + name + "</name><value>\n " + value + " </value><description>text</description></property>"
}

func TestIncludesVariablesAndFinalProperties(t *testing.T) {
	t.Setenv("CLUSTER_PORT", "9000")
	got, err := load(t, map[string]string{
		"core-site.xml": property("fs.default.name", "hdfs://${host}:${env.CLUSTER_PORT}") + property("host", "old") +
			`<property><name>fixed</name><value>first</value><final>true</final></property>` +
			`<xi:include href="more.xml"/><xi:include href="absent.xml"><xi:fallback/></xi:include>`,
		"more.xml":      property("loop", "${loop}") + property("unset", "${env.NO_SUCH_VARIABLE:-none} ${nothing}"),
		"hdfs-site.xml": property("fixed", "second"),
	}, map[string]string{"host": "new"})
	want := map[string]string{
		"fs.default.name": "hdfs://new:9000", "fs.defaultFS": "hdfs://new:9000", "host": "new",
		"fixed": "first", "loop": "${loop}", "unset": "none ${nothing}",
	}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestABadFileIsNamed(t *testing.T) {
	for body, want := range map[string]string{
		"<property>":                         "core-site.xml: XML syntax error",
		`<xi:include href="core-site.xml"/>`: "includes itself",
		`<xi:include href="absent.xml"/>`:    "absent.xml",
	} {
		if _, err := load(t, map[string]string{"core-site.xml": body}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", body, err)
		}
	}
}
