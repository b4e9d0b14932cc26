package connect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
)

func (x *execution) command(c *pb.Command) error {
	switch kind := c.GetCommandType().(type) {
	case *pb.Command_SqlCommand:
		return x.sql(kind.SqlCommand)
	case *pb.Command_CreateDataframeView:
		x.createView(kind.CreateDataframeView)
	case *pb.Command_WriteOperation:
		x.write(kind.WriteOperation)
	case *pb.Command_WriteOperationV2:
		x.writeTo(kind.WriteOperationV2)
	case *pb.Command_CheckpointCommand:
		return x.checkpoint(kind.CheckpointCommand)
	case *pb.Command_RemoveCachedRemoteRelationCommand:
		x.session.dropCheckpoint(kind.RemoveCachedRemoteRelationCommand.GetRelation().GetRelationId())
	default:
		return refusal(c)
	}
	return x.err
}

func (t *translator) createView(c *pb.CreateDataFrameViewCommand) {
	name, relation := t.name(c.Name), t.viewOf(c.Input)
	if len(name) > 1 {
		t.fail(sqlerr.New("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", "A temporary view has a name of one part, but got %s.", name))
	} else if c.IsGlobal {
		name = spec.Name{catalog.GlobalDatabase, name[0]}
	}
	if t.observations = nil; t.err == nil {
		t.err = t.engine.CreateView(t.ctx, name, relation, c.Replace)
	}
}

var saveModes = map[pb.WriteOperation_SaveMode]spec.SaveMode{
	pb.WriteOperation_SAVE_MODE_APPEND: spec.SaveAppend, pb.WriteOperation_SAVE_MODE_OVERWRITE: spec.SaveOverwrite, pb.WriteOperation_SAVE_MODE_IGNORE: spec.SaveIgnore,
}

// write carries out df.write.
func (t *translator) write(w *pb.WriteOperation) {
	options, path := takeOptions(w.Options)
	save := &spec.Save{
		Path: cmp.Or(w.GetPath(), path), Format: strings.ToLower(w.GetSource()), Options: options,
		PartitionBy: w.PartitioningColumns, Mode: saveModes[w.Mode], Query: t.relation(w.Input),
	}
	cluster(save, "CLUSTER BY", w.ClusteringColumns)
	if cluster(save, "CLUSTERED BY", w.GetBucketBy().GetBucketColumnNames()); w.BucketBy != nil {
		cluster(save, " SORTED BY", w.SortColumnNames)
		save.Clustering += fmt.Sprintf(" INTO %d BUCKETS", w.BucketBy.NumBuckets)
	}
	switch table := w.GetTable(); {
	case table.GetSaveMethod() == pb.WriteOperation_SaveTable_TABLE_SAVE_METHOD_INSERT_INTO:
		if save.PartitionBy != nil {
			t.fail(sqlerr.New("INVALID_PARAMETER_VALUE", "The table has its own partition columns. Leave partitionBy out before insertInto."))
		}
		t.execute(&spec.Insert{Table: t.name(table.TableName), Options: options, Query: save.Query, Overwrite: save.Mode == spec.SaveOverwrite})
	case table != nil:
		save.Table = t.name(table.TableName)
		t.execute(save)
	case save.Format == "noop":
		t.eagerly(func() (spec.Relation, error) {
			query, err := t.engine.Analyze(t.ctx, save.Query)
			if err != nil {
				return nil, err
			}
			return nil, query.Run(t.ctx, func(*vector.Batch) error { return nil })
		})
	case save.Path == "":
		_, err := catalog.FormatOf(save.Format)
		t.fail(cmp.Or(err, errInvalidPlan("A write needs a path or a table.")))
	default:
		t.execute(save)
	}
}

// cluster adds a clause of CREATE TABLE, if it has any columns.
func cluster(save *spec.Save, keyword string, columns []string) {
	if len(columns) > 0 {
		save.Clustering += keyword + " (" + strings.Join(each(columns, types.QuoteIfNeeded), ", ") + ")"
		save.ClusterColumns = slices.Concat(save.ClusterColumns, columns)
	}
}

// writeTo carries out df.writeTo.
func (t *translator) writeTo(w *pb.WriteOperationV2) {
	options, path := takeOptions(w.Options)
	save := &spec.Save{
		Table: t.name(w.TableName), Path: path, Format: strings.ToLower(w.GetProvider()), Options: options, Properties: w.TableProperties, Query: t.relation(w.Input),
	}
	for _, e := range w.PartitioningColumns {
		if column, ok := t.expr(e).(*spec.Column); ok && len(column.Name) == 1 {
			save.PartitionBy = append(save.PartitionBy, column.Name[0])
		} else {
			t.fail(sqlerr.Unsupported("partitioning by anything but columns"))
		}
	}
	cluster(save, "CLUSTER BY", w.ClusteringColumns)
	insert := &spec.Insert{Table: save.Table, Options: options, Query: save.Query, ByName: true, Overwrite: w.Mode != pb.WriteOperationV2_MODE_APPEND}
	switch w.Mode {
	case pb.WriteOperationV2_MODE_CREATE:
		t.execute(save)
	case pb.WriteOperationV2_MODE_REPLACE:
		t.execute(&spec.DescribeTable{Name: save.Table}) // It must exist.
		fallthrough
	case pb.WriteOperationV2_MODE_CREATE_OR_REPLACE:
		save.Mode = spec.SaveOverwrite
		t.execute(save)
	case pb.WriteOperationV2_MODE_APPEND:
		t.execute(insert)
	case pb.WriteOperationV2_MODE_OVERWRITE_PARTITIONS:
		options["partitionoverwritemode"] = "dynamic"
		t.execute(insert)
	case pb.WriteOperationV2_MODE_OVERWRITE:
		if !w.GetOverwriteCondition().GetLiteral().GetBoolean() {
			t.fail(sqlerr.Unsupported("overwriting the rows that meet a condition"))
		}
		options["partitionoverwritemode"] = "static"
		t.execute(insert)
	default:
		t.fail(errInvalidPlan("There is no way of writing %s.", w.Mode))
	}
}
