package submit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/cluster"
	"github.com/gosql/gosql/internal/sqlerr"
)

// gosqlKey names a gosql for Linux, which runs a script that is submitted from another system.
const gosqlKey = "spark.submit.gosql"

func (s *Submission) gosql() (string, error) {
	if path := s.conf[gosqlKey]; path != "" {
		return s.checked(path)
	}
	if s.inCluster && runtime.GOOS != "linux" {
		return "", fmt.Errorf("a script needs a gosql that is built for Linux; name it with --conf %s=FILE", gosqlKey)
	}
	return os.Executable()
}

// program returns the binary that a target is, or builds it.
func (s *Submission) program(ctx context.Context, target, scratch string) (string, error) {
	extension := strings.ToLower(filepath.Ext(target))
	info, err := os.Stat(target)
	switch {
	case slices.Contains([]string{".py", ".jar", ".r"}, extension):
		return "", sqlerr.Unsupported("submitting %s files; gosql serve takes PySpark programs", extension)
	case err != nil && (!strings.Contains(target, "/") || strings.ContainsAny(target[:1], "./-")): // It is no import path.
		return "", err
	case err == nil && !info.IsDir() && extension != ".go":
		return s.checked(target)
	}
	binary := filepath.Join(scratch, cluster.ProgramFile)
	build := exec.CommandContext(ctx, "go", "build", "-o", binary, target)
	if err == nil && info.IsDir() {
		build.Dir, build.Args[4] = target, "."
	} else if err == nil {
		build.Dir, build.Args[4] = filepath.Dir(target), "./"+filepath.Base(target)
	}
	if s.leavesMachine() {
		build.Env = append(build.Environ(), "CGO_ENABLED=0", "GOOS=linux")
	}
	if s.inCluster && runtime.GOOS != "linux" && os.Getenv("GOARCH") == "" { // A Mac's processor says nothing of the cluster's.
		build.Env = append(build.Env, "GOARCH=amd64")
	}
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build %s: %w\n%s", target, err, bytes.TrimSpace(output))
	}
	if binary, err = s.checked(binary); err != nil {
		return "", fmt.Errorf("%s must be a main package that starts a session: %w", target, errNoProgram)
	}
	return binary, nil
}

var errNoProgram = errors.New("it is no program that is built with gosql")

func (s *Submission) checked(path string) (string, error) {
	binary, err := os.ReadFile(path)
	switch {
	case err != nil:
		return "", err
	case !bytes.Contains(binary, []byte(cluster.TicketVariable)) || bytes.HasPrefix(binary, []byte("!<arch>")):
		return "", fmt.Errorf("%s: %w", path, errNoProgram)
	case s.leavesMachine() && !bytes.HasPrefix(binary, []byte("\x7fELF")):
		return "", fmt.Errorf("%s is not built for Linux; submit its package, or build it with GOOS=linux", path)
	}
	return filepath.Abs(path)
}
