package kube

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/gosql/gosql/internal/cluster"
)

// A bundle is a tar archive of an application's files. The ticket comes last, and so shows that it is whole.

func writeBundle(w io.Writer, app *cluster.App) error {
	archive := tar.NewWriter(w)
	add := func(name string, size int64, content io.Reader) error {
		if err := archive.WriteHeader(&tar.Header{Name: name, Size: size}); err != nil {
			return err
		}
		_, err := io.Copy(archive, content)
		return err
	}
	for name, path := range app.Contents() {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		info, err := file.Stat()
		if err == nil {
			err = add(name, info.Size(), file)
		}
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	ticket, err := app.Encode()
	if err != nil {
		return err
	}
	if err := add(cluster.TicketFile, int64(len(ticket)), bytes.NewReader(ticket)); err != nil {
		return err
	}
	return archive.Close()
}

// unpack puts a bundle in the working folder.
func unpack(r io.Reader) (*cluster.Ticket, error) {
	folder, err := os.OpenRoot(".")
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	for archive := tar.NewReader(r); ; {
		header, err := archive.Next()
		if err != nil {
			return nil, err
		}
		file, err := folder.OpenFile(header.Name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o700)
		if err != nil {
			return nil, err
		}
		_, err = io.Copy(file, archive)
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		if header.Name == cluster.TicketFile {
			return cluster.ReadTicket(header.Name)
		}
	}
}
