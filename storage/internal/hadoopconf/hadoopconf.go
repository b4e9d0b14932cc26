// Package hadoopconf reads Hadoop's configuration files. Unlike the HDFS library's
// reader, it follows includes, honours final properties and expands variables.
package hadoopconf

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"
)

// maxDepth bounds includes and variables, either of which may lead back to itself.
const maxDepth = 20

// Load reads core-site.xml, hdfs-site.xml and yarn-site.xml in HADOOP_CONF_DIR or
// YARN_CONF_DIR, or else under HADOOP_HOME, and then applies overrides.
func Load(overrides map[string]string) (map[string]string, error) {
	l := loader{values: map[string]string{}, final: map[string]bool{}}
	dir := cmp.Or(os.Getenv("HADOOP_CONF_DIR"), os.Getenv("YARN_CONF_DIR"))
	if dir != "" {
		if _, err := os.Stat(dir); err != nil {
			return nil, fmt.Errorf("HADOOP_CONF_DIR: %w", err)
		}
	} else if home := os.Getenv("HADOOP_HOME"); home != "" {
		dir = filepath.Join(home, "etc", "hadoop")
	}
	for _, name := range []string{"core-site.xml", "hdfs-site.xml", "yarn-site.xml"} {
		if path := filepath.Join(dir, name); dir != "" && !isMissing(path) {
			if err := l.read(path, 0); err != nil {
				return nil, err
			}
		}
	}
	maps.Copy(l.values, overrides)
	l.values["fs.defaultFS"] = cmp.Or(l.values["fs.defaultFS"], l.values["fs.default.name"])
	conf := map[string]string{}
	for key, value := range l.values {
		conf[key] = l.expand(value)
	}
	return conf, nil
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

type loader struct {
	values map[string]string
	final  map[string]bool
}

// element is a configuration, a property or an include.
type element struct {
	XMLName  xml.Name
	Name     string    `xml:"name"`
	Value    string    `xml:"value"`
	Final    string    `xml:"final"`
	Href     string    `xml:"href,attr"`
	Children []element `xml:",any"`
}

func (l loader) read(path string, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("%s includes itself", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var root element
	decoder := xml.NewDecoder(file)
	decoder.CharsetReader = charset.NewReaderLabel
	if err := decoder.Decode(&root); err != nil {
		return fmt.Errorf("cannot read %s: %w", path, err)
	}
	return l.add(root, filepath.Dir(path), depth)
}

func (l loader) add(e element, dir string, depth int) error {
	switch name := strings.TrimSpace(e.Name); e.XMLName.Local {
	case "property":
		if !l.final[name] {
			l.values[name], l.final[name] = strings.TrimSpace(e.Value), strings.TrimSpace(e.Final) == "true"
		}
	case "include":
		path := strings.TrimPrefix(e.Href, "file:")
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if hasFallback := len(e.Children) > 0; !hasFallback || !isMissing(path) {
			return l.read(path, depth+1)
		}
	}
	for _, child := range e.Children {
		if err := l.add(child, dir, depth); err != nil {
			return err
		}
	}
	return nil
}

var variable = regexp.MustCompile(`\$\{[^${} ]+\}`)

// expand leaves a variable that has no value as it is written.
func (l loader) expand(value string) string {
	for range maxDepth {
		at := variable.FindStringIndex(value)
		if at == nil {
			break
		}
		replacement, ok := l.lookUp(value[at[0]+2 : at[1]-1])
		if !ok {
			break
		}
		value = value[:at[0]] + replacement + value[at[1]:]
	}
	return value
}

func (l loader) lookUp(name string) (string, bool) {
	if name, ok := strings.CutPrefix(name, "env."); ok {
		name, otherwise, hasDefault := strings.Cut(name, ":-")
		value := cmp.Or(os.Getenv(name), otherwise)
		return value, value != "" || hasDefault
	}
	if name == "user.name" {
		if current, err := user.Current(); err == nil {
			return current.Username, true
		}
	}
	value, ok := l.values[name]
	return value, ok
}
