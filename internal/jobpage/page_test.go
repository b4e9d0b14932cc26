package jobpage_test

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gosql/gosql/session"
)

const endless = "SELECT sum(id % 7) FROM range(1000000000000000)"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, settings ...string) *session.Session {
	builder := session.Builder().Master("local[2]").Config("spark.ui.enabled", "true").Config("spark.ui.port", "0")
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		builder.Config(key, value)
	}
	spark, err := builder.GetOrCreate()
	check(t, err)
	t.Cleanup(spark.Stop)
	return spark
}

func inBackground(t *testing.T, spark *session.Session, query string) <-chan error {
	ended := make(chan error, 1)
	go func() {
		_, err := spark.SQL(t.Context(), query).Collect[int64](t.Context())
		ended <- err
	}()
	return ended
}

func request(t *testing.T, method, address string, headers ...string) (status int, body string) {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, address, nil)
	check(t, err)
	for pair := range slices.Chunk(headers, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	answer, err := http.DefaultClient.Do(r)
	check(t, err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	check(t, err)
	return answer.StatusCode, string(text)
}

type work struct {
	ID                                   int
	Status, Name, Place                  string
	Partitions, Done                     int
	ShuffleRead, ShuffleWritten, Spilled int64
	Parents                              []int
	Stages, Tasks                        []work
	Plan                                 []struct {
		Text string
		Rows int64
	}
}

// await reads some data until it has a status, as events reach the page a moment after they happen.
func await(t *testing.T, spark *session.Session, path, status string) (w work) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		_, body := request(t, "GET", spark.JobPage()+"data/"+path)
		check(t, json.Unmarshal([]byte(body), &w))
		if w.Status == status && len(w.Stages) > 0 && (status != "done" || w.Stages[len(w.Stages)-1].Status == status) {
			return w
		}
	}
	t.Fatalf("%s stays %+v", path, w)
	return w
}

func TestAQueryShowsItsPlanAndStages(t *testing.T) {
	spark := start(t, "spark.driver.memory=2m")
	check(t, <-inBackground(t, spark, "SELECT count(*) FROM (SELECT DISTINCT id * 7919 % 500009 FROM range(1000000))"))
	query := await(t, spark, "queries/1", "done")
	leaf, first := query.Plan[len(query.Plan)-1], query.Stages[0]
	if !strings.HasPrefix(leaf.Text, "Range") || leaf.Rows != 1000000 || !strings.HasPrefix(query.Name, "DataFrame at page_test.go:") {
		t.Errorf("the query is %+v", query)
	}
	if !strings.HasPrefix(first.Name, "Range → ") || first.Done != first.Partitions || first.ShuffleWritten == 0 || len(first.Tasks) == 0 || query.Spilled == 0 {
		t.Errorf("%d bytes spilled, and the first stage is %+v", query.Spilled, first)
	}
	if !slices.ContainsFunc(query.Stages, func(s work) bool { return slices.Contains(s.Parents, first.ID) && s.ShuffleRead > 0 }) {
		t.Errorf("nothing reads the first of %+v", query.Stages)
	}
}

func TestCachedDataAndSettings(t *testing.T) {
	spark := start(t, "fs.s3a.secret.key=hush", "link=postgres://me:hush@db/", "day=monday")
	numbers := spark.Context().Range(0, 1000, 1, 4).SetName("numbers").Cache()
	_, err := numbers.Count(t.Context())
	check(t, err)
	check(t, spark.SQL(t.Context(), "CACHE TABLE few AS SELECT * FROM range(0, 9, 1, 3)").Err())
	if job := await(t, spark, "jobs/1", "done"); job.Name != "numbers → Count" || !strings.HasPrefix(job.Place, "page_test.go:") {
		t.Errorf("the job is %+v", job)
	}
	cached := func() (names string) {
		var all []work
		_, body := request(t, "GET", spark.JobPage()+"data/cached")
		check(t, json.Unmarshal([]byte(body), &all))
		for _, data := range all {
			names += fmt.Sprintf("%s:%d ", data.Name, data.Partitions)
		}
		return names
	}
	if got := cached(); got != "few:3 numbers:4 " {
		t.Errorf("cached: %s", got)
	}
	numbers.Unpersist()
	check(t, spark.Catalog().ClearCache(t.Context()))
	if got := cached(); got != "" {
		t.Errorf("still cached: %s", got)
	}
	if _, settings := request(t, "GET", spark.JobPage()+"data/settings"); strings.Contains(settings, "hush") || !strings.Contains(settings, "monday") {
		t.Error(settings)
	}
}

func TestOnlyThePageItselfCancels(t *testing.T) {
	spark := start(t)
	ended := inBackground(t, spark, endless)
	await(t, spark, "jobs/1", "running")
	page, err := url.Parse(spark.JobPage())
	check(t, err)
	for _, path := range []string{"/", "/data/jobs", "/guess/data/jobs/1/cancel", page.Path[:len(page.Path)-2] + "/"} {
		for _, method := range []string{"GET", "POST"} {
			if status, _ := request(t, method, "http://"+page.Host+path); status != http.StatusForbidden {
				t.Errorf("%s %s gives %d", method, path, status)
			}
		}
	}
	cancel := spark.JobPage() + "data/jobs/1/cancel"
	if status, _ := request(t, "POST", cancel, "Sec-Fetch-Site", "same-site"); status != http.StatusForbidden {
		t.Errorf("another port's request gives %d", status)
	}
	request(t, "GET", cancel)
	await(t, spark, "jobs/1", "running")
	request(t, "POST", cancel, "Sec-Fetch-Site", "same-origin")
	if err := <-ended; err == nil || !strings.Contains(err.Error(), "cancelled from the job page") {
		t.Errorf("the query ends with %v", err)
	}
	await(t, spark, "queries/1", "cancelled")
}

func TestOldJobsAreForgotten(t *testing.T) {
	spark := start(t)
	for range 2100 {
		_, err := spark.Context().Range(0, 1, 1, 1).Count(context.Background())
		check(t, err)
	}
	await(t, spark, "jobs/2100", "done")
	if _, body := request(t, "GET", spark.JobPage()+"data/jobs/100"); body != "null" {
		t.Error(body)
	}
	await(t, spark, "jobs/101", "done")
}

func TestAProgramHasNoPageUnlessItAsks(t *testing.T) {
	spark, err := session.Builder().GetOrCreate()
	check(t, err)
	defer spark.Stop()
	if spark.JobPage() != "" {
		t.Error(spark.JobPage())
	}
}
