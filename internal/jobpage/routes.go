package jobpage

import (
	"embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io/fs"
	"net/http"
	"strconv"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/sqlerr"
)

//go:embed static
var static embed.FS

var errCancelled = sqlerr.New("SPARK_JOB_CANCELLED", "The job was cancelled from the job page.")

func routes(e *engine.Engine, h *history) http.Handler {
	mux, c := http.NewServeMux(), e.Context()
	files, _ := fs.Sub(static, "static") // The name is valid.
	mux.Handle("GET /", http.FileServerFS(files))
	mux.Handle("GET /data/application", h.answer(func(int64) map[string]string {
		return map[string]string{"Name": c.AppName(), "ID": c.AppID(), "Master": c.Master()}
	}))
	mux.Handle("GET /data/queries", h.answer(func(int64) []*workView { return h.queryList() }))
	mux.Handle("GET /data/jobs", h.answer(func(int64) []*workView { return h.jobList() }))
	mux.Handle("GET /data/executors", h.answer(func(int64) executorsView { return h.executorList(c) }))
	mux.Handle("GET /data/cached", h.answer(func(int64) []cachedView { return h.cachedList(c) }))
	mux.Handle("GET /data/settings", h.answer(func(int64) map[string]string { return e.Settings() }))
	mux.Handle("GET /data/queries/{id}", h.answer(func(id int64) *workView {
		if q := h.query(id); q != nil {
			return h.queryView(q, true)
		}
		return nil
	}))
	mux.Handle("GET /data/jobs/{id}", h.answer(func(id int64) *workView {
		if j := h.job(id); j != nil {
			return j.view(true)
		}
		return nil
	}))
	mux.Handle("POST /data/queries/{id}/cancel", h.answer(func(id int64) bool {
		q := h.query(id)
		if q != nil {
			q.Cancel(errCancelled)
		}
		return q != nil
	}))
	mux.Handle("POST /data/jobs/{id}/cancel", h.answer(func(id int64) bool {
		c.CancelJob(id, errCancelled)
		return h.job(id) != nil
	}))
	return mux
}

// answer writes as JSON what view makes, under the lock, of the number in the path.
func (h *history) answer[View any](view func(id int64) View) http.HandlerFunc {
	locked := func(id int64) View {
		h.lock.Lock()
		defer h.lock.Unlock()
		return view(id)
	}
	return func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64) // Nothing has the number 0.
		w.Header().Set("Content-Type", "application/json")
		_ = json.MarshalWrite(w, locked(id), jsontext.AllowInvalidUTF8(true), json.Deterministic(true)) // The browser may have gone.
	}
}
