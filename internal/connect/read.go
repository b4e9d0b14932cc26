package connect

import (
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

func (t *translator) read(r *pb.Relation, read *pb.Read) spec.Relation {
	source := read.GetDataSource()
	switch {
	case read.IsStreaming:
		return t.built(nil, sqlerr.Unsupported("streaming (readStream)"))
	case len(read.GetNamedTable().GetOptions()) > 0:
		return t.built(nil, sqlerr.Unsupported("options for reading a table"))
	case read.GetNamedTable() != nil:
		return &spec.Table{Name: t.name(read.GetNamedTable().UnparsedIdentifier)}
	case source == nil:
		return t.built(nil, refusal(read))
	}
	options, path := takeOptions(source.Options)
	files := &spec.Files{Format: strings.ToLower(source.GetFormat()), Paths: source.Paths, Options: options}
	if path != "" {
		files.Paths = append(slices.Clip(files.Paths), path)
	}
	switch {
	case files.Format == spec.BySuffix:
		t.fail(sqlerr.New("DATA_SOURCE_NOT_FOUND", "There is no data source named %s.", files.Format))
	case source.GetSchema() != "":
		given, _ := t.parseType(source.GetSchema())
		files.Schema = columnsOf(given)
	case files.Format == "csv" || files.Format == "json":
		inferred, err := t.session.remember(t.session.schemas, r, func() (types.Schema, error) {
			query, err := t.engine.Analyze(t.ctx, files)
			if err != nil {
				return nil, err
			}
			return query.Schema(), nil
		})
		files.Schema = inferred
		t.fail(err)
	}
	return files
}
