package main

import (
	"context"
	"flag"
	"fmt"
)

func startup(flags *flag.FlagSet) func(context.Context, *workspace) error {
	runs := countFlag(flags, "runs", 50, "timed `runs`, after a warm-up")
	prebuilt := flags.String("gosql", "", "gosql `binary` to run, in place of a build of this checkout")
	return func(ctx context.Context, w *workspace) error {
		gosql, err := w.binary(ctx, *prebuilt, "./cmd/gosql")
		if err != nil {
			return err
		}
		selectOne := []string{"sql", "--format", "tsv", "-e", "SELECT 1"}
		if output, err := w.command(ctx, gosql, selectOne...).CombinedOutput(); err != nil || string(output) != "1\n" {
			return fmt.Errorf("SELECT 1 printed %q", output)
		}
		turns := []func() (usage, error){
			func() (usage, error) { return measureCommand(w.command(ctx, gosql, "sql", "-e", "SELECT 1")) },
			func() (usage, error) { return measureCommand(w.command(ctx, "go", "version")) },
		}
		usages, err := warmUpAndTakeTurns(*runs, turns...)
		if err != nil {
			return err
		}
		ours, theirs := milliseconds(usages[0].wall), milliseconds(usages[1].wall)
		fmt.Printf("From start to exit, median of %d runs:\ngosql sql -e 'SELECT 1'  %5.1f ms\ngo version               %5.1f ms\ndifference               %+5.1f ms\n",
			*runs, ours, theirs, ours-theirs)
		return nil
	}
}
