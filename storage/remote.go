package storage

import (
	"context"
	"fmt"
	"maps"
	"path"
	"strings"
	"sync"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/storage/internal/hadoopconf"
)

// Mount is one file system of a scheme: a cluster or a bucket.
type Mount struct {
	Scheme, Authority string
	// Conf is Hadoop's configuration, from its files and then from Configure.
	Conf map[string]string
}

// URL returns the form of FileInfo.Path for an absolute path within the file system.
func (m Mount) URL(within string) string { return m.Scheme + "://" + m.Authority + within }

// Within is the inverse of URL.
func (m Mount) Within(url string) string {
	return path.Clean("/" + strings.TrimPrefix(url, m.URL("")))
}

var remotes = struct {
	sync.Mutex
	schemes   map[string]func(Mount) (FileSystem, error)
	overrides map[string]string
	inherited map[string]string // in place of the files, unless nil
	conf      map[string]string // nil until it is needed
	mounted   map[string]FileSystem
}{schemes: map[string]func(Mount) (FileSystem, error){}, mounted: map[string]FileSystem{}}

// RegisterScheme makes URLs of a scheme work. Mount is called once for each authority, and must not wait for a server.
func RegisterScheme(scheme string, mount func(Mount) (FileSystem, error)) {
	remotes.Lock()
	defer remotes.Unlock()
	remotes.schemes[scheme] = mount
}

// Configure takes the settings that begin with "spark.hadoop." for the whole process, in
// place of any before. Hadoop's files are read anew when a URL is next resolved.
func Configure(settings map[string]string) {
	remotes.Lock()
	defer remotes.Unlock()
	remotes.overrides, remotes.conf = map[string]string{}, nil
	for key, value := range settings {
		if key, ok := strings.CutPrefix(key, "spark.hadoop."); ok {
			remotes.overrides[key] = strings.TrimSpace(value)
		}
	}
	clear(remotes.mounted)
}

// InheritHadoopConf takes another process's HadoopConf in place of Hadoop's files.
func InheritHadoopConf(conf map[string]string) {
	remotes.Lock()
	defer remotes.Unlock()
	remotes.inherited, remotes.conf = conf, nil
}

// HadoopConf returns Hadoop's configuration, from its files and then from Configure.
func HadoopConf() (map[string]string, error) {
	remotes.Lock()
	defer remotes.Unlock()
	err := loadHadoopConf()
	return maps.Clone(remotes.conf), err
}

func loadHadoopConf() (err error) {
	switch {
	case remotes.conf != nil:
	case remotes.inherited != nil:
		remotes.conf = maps.Clone(remotes.inherited)
		maps.Copy(remotes.conf, remotes.overrides)
	default:
		remotes.conf, err = hadoopconf.Load(remotes.overrides)
	}
	return err
}

// splitURL takes the path as written, as Hadoop does: %20 is no space, and ? is a glob's.
func splitURL(url string) (scheme, authority, within string) {
	scheme, within, _ = strings.Cut(url, ":")
	if rest, ok := strings.CutPrefix(within, "//"); ok {
		authority, within, _ = strings.Cut(rest, "/")
	}
	return strings.ToLower(scheme), authority, path.Clean("/" + within)
}

func resolveRemote(url string) (_ FileSystem, _ string, err error) {
	scheme, authority, within := splitURL(url)
	remotes.Lock()
	defer remotes.Unlock()
	mount := remotes.schemes[scheme]
	switch {
	case mount == nil:
		return nil, "", sqlerr.Unsupported("the %s:// file system, as in %s", scheme, url)
	case strings.Contains(authority, "@"):
		return nil, "", fmt.Errorf("a %s:// URL holds a user or a key, which would show in plans and errors; put it in the configuration", scheme)
	}
	if err := loadHadoopConf(); err != nil {
		return nil, "", err
	}
	if authority == "" {
		var defaultScheme string
		if defaultScheme, authority, _ = splitURL(remotes.conf["fs.defaultFS"]); defaultScheme != scheme || authority == "" {
			return nil, "", fmt.Errorf("%s names no host or bucket, and fs.defaultFS gives none; set HADOOP_CONF_DIR, or write %s://NAME%s", url, scheme, within)
		}
	}
	m := Mount{Scheme: scheme, Authority: authority}
	files := remotes.mounted[m.URL("")]
	if files == nil {
		m.Conf = maps.Clone(remotes.conf)
		if files, err = mount(m); err != nil {
			return nil, "", err
		}
		remotes.mounted[m.URL("")] = files
	}
	return files, m.URL(within), nil
}

// Locator is a FileSystem that knows where a file's bytes lie.
type Locator interface {
	Hosts(ctx context.Context, file FileInfo, start, end int64) []string
}

// Hosts returns the hosts that hold most of a range of a file, or nil if that is unknown. It is only a hint.
func Hosts(ctx context.Context, file FileInfo, start, end int64) []string {
	files, _, _ := Resolve(file.Path)
	if locator, ok := files.(Locator); ok {
		return locator.Hosts(ctx, file, start, end)
	}
	return nil
}
