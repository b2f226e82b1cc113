package server

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/majordomus/majordomus/internal/app"
	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/version"
)

// metrics has no label that a caller could choose, so the number of series is bounded.
type metrics struct {
	handler  http.Handler
	requests *prometheus.CounterVec
}

func newMetrics(a *app.App) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	gauge := func(name, help string, labels prometheus.Labels, value func() int64) {
		with.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: labels}, func() float64 { return float64(value()) })
	}
	gauge("majordomus_build_info", "The server's version.", prometheus.Labels{"version": version.String()}, func() int64 { return 1 })
	gauge("majordomus_executions_queued", "Executions that wait for a slot or a turn.", nil, func() int64 { return int64(a.Engine.Load().Queued) })
	gauge("majordomus_executions_running", "Executions that run on the server.", nil, func() int64 { return int64(a.Engine.Load().Running) })
	gauge("majordomus_reports_open", "Executions that run elsewhere.", nil, func() int64 { return int64(a.Engine.Load().Reports) })
	gauge("majordomus_database_bytes", "The size of the database on disk.", nil, a.Store.Size)

	ended := with.NewCounterVec(prometheus.CounterOpts{
		Name: "majordomus_executions_total", Help: "Executions that have ended since the server started.",
	}, []string{"source", "state"})
	durations := with.NewHistogramVec(prometheus.HistogramOpts{
		Name: "majordomus_execution_duration_seconds", Help: "How long executions ran.", Buckets: prometheus.ExponentialBuckets(0.01, 4, 11),
	}, []string{"source"})
	for _, source := range execution.Sources {
		for _, state := range []execution.State{execution.Succeeded, execution.Failed, execution.Cancelled} {
			ended.WithLabelValues(string(source), string(state))
		}
	}
	a.Engine.OnEnd(func(x execution.Execution) {
		ended.WithLabelValues(string(x.Source), string(x.State)).Inc()
		if x.DurationMS != nil {
			durations.WithLabelValues(string(x.Source)).Observe(float64(*x.DurationMS) / 1000)
		}
	})
	return &metrics{
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: with.NewCounterVec(prometheus.CounterOpts{
			Name: "majordomus_http_requests_total", Help: "Requests that were answered.",
		}, []string{"route", "status"}),
	}
}

// @ID			metrics
// @Summary	Read the metrics, in Prometheus's text format
// @Tags		server
// @Produce	plain
// @Success	200	{string}	string
// @Router		/metrics [get]
func (s *Server) serveMetrics(c *gin.Context) { s.metrics.handler.ServeHTTP(c.Writer, c.Request) }

// observe counts and logs a request.
func (s *Server) observe(c *gin.Context) {
	began := time.Now()
	c.Next()
	s.metrics.requests.WithLabelValues(cmp.Or(c.FullPath(), "unknown"), strconv.Itoa(c.Writer.Status())).Inc()
	s.app.Logger.Debug("request", "method", c.Request.Method, "path", c.Request.URL.Path, "status", c.Writer.Status(),
		"actor", auth.CallerFrom(c.Request.Context()).Actor.Name, "from", c.RemoteIP(), "ms", time.Since(began).Milliseconds())
}
