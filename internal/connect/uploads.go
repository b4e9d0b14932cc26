package connect

import (
	"bufio"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"strings"
	"sync"
	"weak"

	"google.golang.org/grpc"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// cachePrefix begins the name of an artifact that is a chunk of local data. Its hash follows.
const cachePrefix = "cache/"

// uploads has the local data that was too large for a plan. No client says when it is done with any, so it waits on disk.
type uploads struct {
	budget *memory.Budget
	lock   sync.Mutex
	file   *memory.ScratchFile // nil before the first
	byHash map[string]*upload
}

type upload struct {
	extent  memory.Extent
	decoded weak.Pointer[spec.Local]
}

func (u *uploads) add(hash string, data []byte) (err error) {
	u.lock.Lock()
	defer u.lock.Unlock()
	if u.file == nil {
		if u.file, err = u.budget.NewScratchFile(); err != nil {
			return err
		}
		u.byHash = map[string]*upload{}
	}
	extent, err := u.file.Append(data)
	if err == nil {
		u.byHash[hash] = &upload{extent: extent}
	}
	return err
}

func (u *uploads) has(hash string) bool {
	u.lock.Lock()
	defer u.lock.Unlock()
	return u.byHash[hash] != nil
}

func errNoUpload(hash string) error {
	return errInvalidPlan("The session has no local data with the hash %s.", hash)
}

func (u *uploads) text(hash string) (string, error) {
	u.lock.Lock()
	defer u.lock.Unlock()
	if u.byHash[hash] == nil {
		return "", errNoUpload(hash)
	}
	data, err := io.ReadAll(u.file.Open(u.byHash[hash].extent))
	return string(data), err
}

// rows decodes a chunk, unless that is still in memory.
func (u *uploads) rows(hash string) (*spec.Local, error) {
	u.lock.Lock()
	defer u.lock.Unlock()
	found := u.byHash[hash]
	if found == nil {
		return nil, errNoUpload(hash)
	} else if rows := found.decoded.Value(); rows != nil {
		return rows, nil
	}
	rows, err := decodeArrow(bufio.NewReader(u.file.Open(found.extent)))
	found.decoded = weak.Make(rows)
	return rows, err
}

func (u *uploads) discard() {
	if u.file != nil {
		u.file.Discard()
	}
}

// ArtifactStatus tells which chunks need not be sent again.
func (s *Server) ArtifactStatus(ctx context.Context, r *pb.ArtifactStatusesRequest) (*pb.ArtifactStatusesResponse, error) {
	return within(ctx, s, r, func(_ context.Context, used *session) (*pb.ArtifactStatusesResponse, error) {
		statuses := map[string]*pb.ArtifactStatusesResponse_ArtifactStatus{}
		for _, name := range r.Names {
			statuses[name] = &pb.ArtifactStatusesResponse_ArtifactStatus{Exists: used.uploads.has(strings.TrimPrefix(name, cachePrefix))}
		}
		return &pb.ArtifactStatusesResponse{SessionId: used.key.id, ServerSideSessionId: used.serverID, Statuses: statuses}, nil
	})
}

type uploadStream = grpc.ClientStreamingServer[pb.AddArtifactsRequest, pb.AddArtifactsResponse]

// AddArtifacts takes chunks of local data. It refuses code and files.
func (s *Server) AddArtifacts(stream uploadStream) error {
	r, err := stream.Recv()
	if err != nil {
		return err
	}
	used, err := s.enter(r)
	if err != nil {
		return err
	}
	defer s.leave(used)
	response := &pb.AddArtifactsResponse{SessionId: used.key.id, ServerSideSessionId: used.serverID}
	for ; err == nil; r, err = stream.Recv() {
		if begun := r.GetBeginChunk(); begun != nil {
			if err := used.receive(stream, response, begun.Name, begun.InitialChunk, begun.NumChunks-1); err != nil {
				return err
			}
		}
		for _, whole := range r.GetBatch().GetArtifacts() {
			if err := used.receive(stream, response, whole.Name, whole.Data, 0); err != nil {
				return err
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	return stream.SendAndClose(response)
}

// largestUpload is far above the size of chunk that clients are told to send, which only a single row can exceed.
const largestUpload = 1 << 30

// receive stores an artifact, of which a first piece is at hand and some more are to come.
func (s *session) receive(stream uploadStream, response *pb.AddArtifactsResponse, name string, piece *pb.AddArtifactsRequest_ArtifactChunk, more int64) error {
	hash, ok := strings.CutPrefix(name, cachePrefix)
	if !ok {
		return sqlerr.Unsupported("adding code or files to a session (%s)", name)
	}
	var data []byte
	for ; ; more-- {
		if int64(crc32.ChecksumIEEE(piece.GetData())) != piece.GetCrc() {
			return errInvalidPlan("The upload %s was damaged on its way.", name)
		} else if data = append(data, piece.GetData()...); len(data) > largestUpload {
			return errInvalidPlan("The upload %s has more than %d bytes.", name, largestUpload)
		} else if more <= 0 {
			break
		}
		r, err := stream.Recv()
		if err != nil || r.GetChunk() == nil {
			return errInvalidPlan("The upload %s is incomplete.", name)
		}
		piece = r.GetChunk()
	}
	response.Artifacts = append(response.Artifacts, &pb.AddArtifactsResponse_ArtifactSummary{Name: name, IsCrcSuccessful: true})
	return s.uploads.add(hash, data)
}
