//go:build integration

package jobpage_test

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/gosql/gosql/session"
)

var screenshots = flag.String("screenshots", "", "`folder` in which to save a picture of each view")

type browser struct {
	*testing.T
	ctx context.Context
}

func startChromium(t *testing.T) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WindowSize(1280, 800), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute) // ends a test that would hang
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	return browser{t, ctx}
}

func (b browser) run[T any](action chromedp.Action[T]) T {
	b.Helper()
	result, err := chromedp.Run(b.ctx, action)
	check(b.T, err)
	return result
}

// see waits until the page shows each text.
func (b browser) see(texts ...string) {
	b.Helper()
	for _, text := range texts {
		var shown string
		for deadline := time.Now().Add(time.Minute); !strings.Contains(shown, text); time.Sleep(20 * time.Millisecond) {
			if shown = b.run(chromedp.Evaluate[string]("document.body.innerText")); time.Now().After(deadline) {
				b.Fatalf("want %q in:\n%s", text, shown)
			}
		}
	}
}

func (b browser) follow(selector, picture string, texts ...string) {
	b.Helper()
	b.run(chromedp.Evaluate[bool](fmt.Sprintf("document.querySelector(%q).click(), true", selector)))
	if b.see(texts...); *screenshots != "" {
		check(b.T, os.WriteFile(filepath.Join(*screenshots, picture+".png"), b.run(chromedp.FullScreenshot(100)), 0o644))
	}
}

func runSample(t *testing.T, spark *session.Session) {
	for _, table := range []string{"trips", "zones"} {
		check(t, spark.Read().Parquet("../../testdata/sample/"+table+".parquet").CreateTempView(t.Context(), table))
	}
	check(t, <-inBackground(t, spark, "SELECT count(*) FROM trips JOIN zones USING (zone) WHERE fare > 10 GROUP BY district"))
}

func TestEachViewInChromium(t *testing.T) {
	const markup = `<img src=x onerror="document.title='taken'">`
	spark, b := start(t, "spark.app.name="+markup, "note="+markup, "db.password=hush"), startChromium(t)
	runSample(t, spark)
	if <-inBackground(t, spark, "SELECT length(raise_error('"+strings.ReplaceAll(markup, "'", `\'`)+"' || id)) FROM range(1)") == nil {
		t.Fatal("raise_error has not failed")
	}
	cached := spark.Context().Range(0, 1000, 1).SetName(markup).Cache()
	defer cached.Unpersist()
	_, err := cached.MapToPair(func(n int64) (int64, int64) { return n % 7, n }).ReduceByKey(func(a, b int64) int64 { return a + b }).Collect(t.Context())
	check(t, err)

	b.run(chromedp.Navigate(spark.JobPage()))
	b.see("failed", "done", markup)
	for _, step := range [][]string{
		{"a[href='#queries/1']", "query", "Query 1", "Aggregate", "Join", " rows · ", "Stage graph", "× mean", "driver"},
		{"nav a[href='#queries']", "queries", "failed"},
		{"a[href='#queries/2']", "failed", "Query 2", markup + "0"},
		{"nav a[href='#jobs']", "jobs", "ReduceByKey → Collect"},
		{"main a", "job", "Stage graph", markup + " → MapToPair → ReduceByKey"},
		{"nav a[href='#executors']", "executors", "this machine", "Driver's memory"},
		{"nav a[href='#cached']", "cached", "MEMORY_ONLY"},
		{"nav a[href='#settings']", "settings", "db.password", "(redacted)"},
	} {
		b.follow(step[0], step[1], step[2:]...)
		if b.run(chromedp.Evaluate[bool](`document.images.length > 0 || document.title === "taken" || document.body.innerText.includes("hush")`)) {
			t.Errorf("the view %s has made markup of text, or shows a secret", step[1])
		}
	}
	if b.run(chromedp.Evaluate[bool](`performance.getEntriesByType("resource").some(r => !r.name.startsWith(location.origin))`)) {
		t.Error("the page has loaded something from elsewhere")
	}
	spark.Stop()
	b.see("The session has ended")
}

func TestCancellingInChromium(t *testing.T) {
	spark, b := start(t), startChromium(t)
	ended := inBackground(t, spark, endless)
	await(t, spark, "queries/1", "running")

	// This site even has the address.
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Another site") }))
	defer other.Close()
	b.run(chromedp.Navigate(other.URL))
	read := b.run(chromedp.Evaluate[string](fmt.Sprintf(`fetch(%[1]q + "data/queries/1/cancel", {method: "POST", mode: "no-cors"}).catch(() => {})
		.then(() => fetch(%[1]q + "data/queries")).then(answer => answer.text(), () => "refused")`, spark.JobPage()), chromedp.EvalAwaitPromise))
	if read != "refused" {
		t.Errorf("another site has read %s", read)
	}

	b.run(chromedp.Navigate(spark.JobPage()))
	b.see("running")
	b.follow("button", "cancelled", "cancelled")
	if err := <-ended; err == nil || !strings.Contains(err.Error(), "cancelled from the job page") {
		t.Errorf("the query ends with %v", err)
	}
}
