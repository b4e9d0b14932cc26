package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// figure is a line of the published table.
type figure struct {
	title string
	comparison
}

// The table replaces what lies between these lines of the page.
const figuresStart, figuresEnd = "<!-- From here on: written by go run . publish -->\n", "<!-- Up to here -->\n"

// publish runs the benchmarks that the documentation quotes, and writes their table and chart.
func publish(flags *flag.FlagSet) func(context.Context, *workspace) error {
	page := flags.String("page", "../docs/performance.md", "Markdown `file` to update; the chart goes beside it")
	spark := flags.String("spark", "", "`path` of spark-sql, to run Spark too")
	runs := countFlag(flags, "runs", 3, "timed `runs` of each query, after a warm-up")
	only := flags.String("only", "", "run only the benchmarks whose titles end with this `text`")
	scale := flags.Float64("scale", 1, "`factor` for the scales of TPC-H, TPC-DS and the wide set")
	return func(ctx context.Context, w *workspace) error {
		old, err := os.ReadFile(*page)
		before, rest, hasStart := strings.Cut(string(old), figuresStart)
		_, after, hasEnd := strings.Cut(rest, figuresEnd)
		if err != nil {
			return err
		} else if !hasStart || !hasEnd {
			return fmt.Errorf("%s lacks the lines %q and %q", *page, figuresStart, figuresEnd)
		}
		var figures []figure
		for _, part := range publishedParts(*scale, *spark) {
			if !strings.HasSuffix(part.title, *only) {
				continue
			}
			own := flag.NewFlagSet(part.title, flag.ContinueOnError)
			measure := part.benchmark(own)
			if err := own.Parse(append(part.args, "-runs", strconv.Itoa(*runs))); err != nil {
				return err
			}
			if err := errors.Join(os.RemoveAll(w.dir), os.Mkdir(w.dir, 0o700)); err != nil { // Each expects an empty folder.
				return err
			}
			if err := measure(ctx, w); err != nil {
				return fmt.Errorf("%s: %w", part.title, err)
			}
			for _, c := range w.latest.comparisons() {
				figures = append(figures, figure{part.title, c})
			}
		}
		setting, err := describeSetting(ctx, *runs)
		if err != nil {
			return err
		}
		chart := strings.TrimSuffix(*page, ".md") + ".svg"
		if err := os.WriteFile(chart, []byte(drawChart(figures)), 0o644); err != nil {
			return err
		}
		text := fmt.Sprintf("%s\n\n![Speed-ups over each peer, with a dot for each query](%s)\n\n%s", setting, filepath.Base(chart), tabulate(figures))
		return os.WriteFile(*page, []byte(before+figuresStart+text+figuresEnd+after), 0o644)
	}
}

type publishedPart struct {
	title     string
	benchmark benchmark
	args      []string
}

func publishedParts(scale float64, spark string) []publishedPart {
	small, large := fmt.Sprint(scale), fmt.Sprint(10*scale)
	parts := []publishedPart{
		{"TPC-H, scale " + large, tpch.benchmark, []string{"-scale", large, "-peers", "-one-core"}},
		{"TPC-H, scale " + small, tpch.benchmark, []string{"-scale", small, "-peers", "-spark", spark}},
		{"TPC-DS, scale " + small, tpcds.benchmark, []string{"-scale", small}},
		{"Wide set", wide.benchmark, []string{"-scale", small}},
		{"Formats", formats, nil},
	}
	if spark == "" {
		return parts
	}
	withSpark := []string{"-spark", spark}
	return append(parts, publishedPart{"Files of other writers", writers.benchmark, append([]string{"-scale", small}, withSpark...)},
		publishedPart{"Line count", linecount, withSpark}, publishedPart{"Word count", wordcount, withSpark}, publishedPart{"PageRank", pagerank, withSpark})
}

// describeSetting names the machine, and the versions that this module pins.
func describeSetting(ctx context.Context, runs int) (string, error) {
	db, err := openDuckDB()
	if err != nil {
		return "", err
	}
	defer db.Close()
	var version string
	if err := db.QueryRowContext(ctx, "SELECT version()").Scan(&version); err != nil {
		return "", err
	}
	kibibytes, _ := strconv.ParseFloat(strings.TrimSuffix(kernelFact("meminfo", "MemTotal"), " kB"), 64)
	return fmt.Sprintf("Timed runs of each query: %d, of which the median counts. They ran on %d cores (%s) with %.0f GiB. The peers are DuckDB %s, %s.", runs, cores, kernelFact("cpuinfo", "model name"), kibibytes/(1<<20),
		strings.TrimPrefix(version, "v"), strings.ReplaceAll(strings.Join(strings.Fields(peerRequirements), ", "), "==", " ")), nil
}

func kernelFact(file, name string) string {
	content, _ := os.ReadFile("/proc/" + file)
	for line := range strings.Lines(string(content)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return "unknown"
}

func tabulate(figures []figure) string {
	var table, losses strings.Builder
	table.WriteString("| Benchmark | Peer | gosql | Peer's time | Speed-up | Geometric mean | Worst query |\n|---|---|---:|---:|---:|---:|---:|\n")
	for _, f := range figures {
		fmt.Fprintf(&table, "| %s | %s | %s | %s | %.2f |", f.title, f.peer, seconds(f.ours), seconds(f.theirs), f.speedUp())
		if len(f.speedUps) > 1 {
			fmt.Fprintf(&table, " %.2f | %.2f |\n", f.geometricMean(), slices.Min(f.speedUps))
		} else {
			table.WriteString(" | |\n")
		}
		var lost []string
		for i, speedUp := range f.speedUps {
			if speedUp < 1 {
				lost = append(lost, fmt.Sprintf("%s (%.2f)", f.labels[i], speedUp))
			}
		}
		if lost != nil {
			fmt.Fprintf(&losses, "| %s | %s | %s |\n", f.title, f.peer, strings.Join(lost, "; "))
		}
	}
	if losses.Len() == 0 {
		return table.String() + "\ngosql lost no query.\n"
	}
	return table.String() + "\n| Benchmark | Peer | Where gosql is slower |\n|---|---|---|\n" + losses.String()
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }
