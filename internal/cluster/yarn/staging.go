package yarn

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gosql/gosql/internal/cluster"
	"github.com/gosql/gosql/internal/hadooprpc"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/hdfs"
)

// staging is the folder from which YARN copies an application's files into its containers.
type staging struct {
	files  storage.FileSystem
	folder string
}

func stagingOf(t *cluster.Ticket) (s staging, err error) {
	user, err := hadooprpc.User()
	if err != nil {
		return s, err
	}
	home := "/user/" + user
	if base := t.Conf["spark.yarn.stagingDir"]; base != "" {
		home = base + "/" + user
	}
	if strings.HasPrefix(home, "/") {
		home = "hdfs://" + home
	}
	if !strings.HasPrefix(home, "hdfs://") {
		return s, fmt.Errorf("spark.yarn.stagingDir must be on HDFS, and is %s", t.Conf["spark.yarn.stagingDir"])
	}
	s.files, s.folder, err = storage.Resolve(home + "/.gosqlStaging/" + t.ID)
	return s, err
}

func (s staging) upload(ctx context.Context, app *cluster.App) error {
	ticket, err := app.Encode()
	if err != nil {
		return err
	}
	if err := hdfs.MkdirPrivate(ctx, s.folder); err != nil {
		return err
	}
	for name, path := range app.Contents() {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		if err := errors.Join(s.put(ctx, name, file), file.Close()); err != nil {
			return err
		}
	}
	return s.put(ctx, cluster.TicketFile, bytes.NewReader(ticket))
}

func (s staging) put(ctx context.Context, name string, content io.Reader) error {
	file, err := s.files.Create(ctx, s.folder+"/"+name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return cmp.Or(err, file.Close())
}

func (s staging) remove() {
	if err := s.files.RemoveAll(context.Background(), s.folder); err != nil {
		cluster.Warn("The staging folder is left behind: %v", err)
	}
}

// launchContext returns a ContainerLaunchContext that starts the program, but for its environment.
func (s staging) launchContext(ctx context.Context) (launch message, _ error) {
	staged, err := s.files.List(ctx, s.folder)
	if err != nil {
		return nil, err
	}
	authority, folder, _ := strings.Cut(strings.TrimPrefix(s.folder, "hdfs://"), "/")
	server := url.URL{Host: authority}
	port, _ := strconv.Atoi(server.Port()) // A name service has none.
	for _, file := range staged {
		const plainFile, forThisApplication = 2, 3
		name := strings.TrimPrefix(file.Path, s.folder+"/")
		address := message{}.With(1, "hdfs").With(2, server.Hostname()).WithNumber(3, int64(cmp.Or(port, -1))).With(4, "/"+folder+"/"+name)
		resource := message{}.With(1, address).WithNumber(2, file.Size).WithNumber(3, file.ModTime/int64(time.Millisecond)).
			WithNumber(4, plainFile).WithNumber(5, forThisApplication)
		launch = launch.With(1, message{}.With(1, name).With(2, resource))
	}
	return launch.With(5, "exec ./"+cluster.ProgramFile+" 1><LOG_DIR>/stdout 2><LOG_DIR>/stderr"), nil
}

// inRole completes a launch context. YARN writes the values into a script unquoted, and keeps that with the logs.
func inRole(launch message, role string, env map[string]string) message {
	all := map[string]string{cluster.RoleVariable: role, cluster.TicketVariable: cluster.TicketFile}
	maps.Copy(all, env)
	launch = slices.Clone(launch)
	for name, value := range all {
		launch = launch.With(4, message{}.With(1, name).With(2, value))
	}
	return launch
}

// resourceOf returns a Resource.
func resourceOf(size cluster.Size) message {
	return message{}.WithNumber(1, size.Megabytes()).WithNumber(2, int64(size.Cores))
}
