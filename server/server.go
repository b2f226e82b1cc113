// Package server is the HTTP surface. A route binds a request to a capability
// or to the engine, and holds no behaviour of its own.
package server

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/app"
	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/process"
)

// shutdownGrace is how long a stopping server gives its clients to read their last answers.
const shutdownGrace = 500 * time.Millisecond

// Server answers HTTP for an app.
type Server struct {
	app *app.App
	// basePath is where a browser finds the API's root. It ends in a slash.
	basePath string
	// public is where a proxy offers the server. It may be nil.
	public     *url.URL
	cookieName string
	localUser  string
	metrics    *metrics

	router *gin.Engine
	http   *http.Server
	// closing ends the streams that have no end of their own.
	closing     chan struct{}
	endRequests context.CancelFunc
}

// New returns a server that is not yet listening. public comes from ParsePublicURL, or is nil.
//
//	@title			Majordomus
//	@version		1
//	@description	What ran, on which commit, what did it change, and what proves that the work is done?
//	@description
//	@description	Bodies are JSON, whatever their Content-Type. Unknown fields and query parameters are refused.
//	@description	The headers `Majordomus-Client` (http, cli, mcp or cockpit), `Majordomus-Agent` and `Majordomus-Task` say who calls, and for which task.
//	@license.name	MIT
//	@accept			json
//	@produce		json
func New(a *app.App, public *url.URL) *Server {
	s := &Server{app: a, basePath: "/", public: public, localUser: auth.LocalUser(), metrics: newMetrics(a), closing: make(chan struct{})}
	if public != nil {
		s.basePath = public.Path
	}
	// Servers on two ports of one host share their cookies.
	s.cookieName = fmt.Sprintf("majordomus_%.4x", sha256.Sum256([]byte(a.Site.Data)))
	var requests context.Context
	requests, s.endRequests = context.WithCancel(context.Background())
	s.router = s.routes(requests)
	s.http = &http.Server{
		BaseContext:       func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(a.Logger.Handler(), slog.LevelWarn),
	}
	return s
}

func (s *Server) routes(ctx context.Context) *gin.Engine {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.HandleMethodNotAllowed = true
	router.UseEscapedPath = true
	router.RedirectTrailingSlash = false // gin would leave the base path out
	router.Use(s.observe, s.recoverPanics, s.handle(s.guard))
	router.NoRoute(s.handle(noRoute))
	router.NoMethod(noMethod)

	router.GET("/", s.redirect("cockpit/"))
	router.GET("/cockpit", s.redirect("cockpit/"))
	router.GET("/cockpit/*path", s.handle(newCockpit(s.basePath).serve))
	router.GET("/swagger", s.redirect("swagger/"))
	router.GET("/swagger/*path", s.handle(newSwaggerUI().serve))
	router.GET("/openapi.json", openAPIJSON)
	router.GET("/openapi.yaml", openAPIYAML)
	router.GET("/majordomus.schema.json", configSchema)
	router.GET("/healthz", s.handle(s.health))
	router.HEAD("/healthz", s.handle(s.health))

	router.POST("/session", s.handle(s.signIn))
	router.GET("/session/provider", s.handle(s.showProvider))
	arriving := router.Group("", s.handle(s.requireProvider), s.handle(s.requireStore))
	arriving.GET("/session/start", s.asPage(s.leaveForProvider))
	arriving.GET("/session/callback", s.asPage(s.returnFromProvider))
	arriving.POST("/logins", s.handle(s.beginLogin))
	arriving.POST("/logins/:code/token", s.handle(s.collectLogin))
	router.POST("/hooks/forge", s.handle(s.requireStore), s.handle(s.receiveHook)) // its signature stands for a token

	// Every token may read. A higher role is checked by the capability, or by require for a route that has none.
	known := router.Group("", s.openInCockpit, s.handle(s.identify))
	known.GET("/metrics", s.serveMetrics)
	known.GET("/cli", s.handle(serveProgram))
	known.GET("/backup", s.require(auth.Admin), s.handle(s.backup)) // it can save a database that was deleted
	api := router.Group("", s.openInCockpit, s.handle(s.requireStore), s.handle(s.identify))
	api.GET("/session", s.handle(s.session))
	api.DELETE("/session", s.handle(s.signOut))
	api.GET("/logins/:code", s.handle(s.showLogin))
	api.POST("/logins/:code/confirm", s.handle(s.confirmLogin))
	admin := api.Group("", s.require(auth.Admin))
	admin.GET("/tokens", s.handle(s.listTokens))
	admin.POST("/tokens", s.handle(s.createToken))
	admin.DELETE("/tokens/:name", s.handle(s.revokeToken))
	admin.GET("/sign-ins", s.handle(s.listSignIns))
	admin.DELETE("/sign-ins/:id", s.handle(s.endSignIns))
	reports := api.Group("/reports", s.require(auth.Reporter))
	reports.POST("", s.handle(s.openReport))
	reports.POST("/:id/events", s.handle(s.addToReport))
	reports.POST("/:id/finish", s.handle(s.finishReport))
	reports.GET("/:id/assignment", s.require(auth.Worker), s.handle(s.assignment))
	reports.POST("/:id/decline", s.require(auth.Worker), s.handle(s.decline))
	api.GET("/queues", s.handle(s.listQueues))
	api.GET("/forge", s.handle(s.forgeStatus))
	api.GET("/deliveries", s.handle(s.listDeliveries))
	api.POST("/deliveries/resend", s.handle(s.resendDeliveries))

	api.GET("/verified", s.handle(s.verified))
	api.GET("/commits", s.handle(s.listCommits))
	api.GET("/commits/:rev", s.handle(s.showCommit))
	api.GET("/branches", s.handle(s.listBranches))
	api.POST("/verify", s.handle(s.runVerify))
	api.POST("/evidence/accept", s.handle(s.acceptDefinition))
	api.POST("/evidence/retract", s.handle(s.retractRun))
	api.POST("/evidence/forget", s.handle(s.forgetReads))
	api.POST("/attestations", s.handle(s.createAttestation))
	api.GET("/attestations", s.handle(s.listAttestations))
	api.GET("/attestations/:id", s.handle(s.getAttestation))
	api.GET("/attestations/:id/envelope", s.handle(s.downloadAttestation))
	api.POST("/executions", s.handle(s.startExecution))
	api.GET("/executions", s.handle(s.listExecutions))
	api.GET("/executions/:id", s.handle(s.getExecution))
	api.GET("/executions/:id/events", s.handle(s.executionEvents))
	api.GET("/executions/:id/log", s.handle(s.executionLog))
	api.GET("/executions/:id/tests", s.handle(s.executionTests))
	api.GET("/tests", s.handle(s.listTests))
	api.POST("/executions/:id/cancel", s.handle(s.cancelExecution))
	api.GET("/why", s.handle(s.why))
	api.POST("/executions/:id/approve", s.handle(s.approveExecution))
	api.POST("/executions/:id/reject", s.handle(s.rejectExecution))
	api.GET("/schedules", s.handle(s.listSchedules))
	api.GET("/capabilities", s.handle(s.listCapabilities))
	api.GET("/capabilities/:id", s.handle(s.getCapability))
	api.POST("/capabilities/:id/call", s.handle(s.callCapability))
	api.Match([]string{http.MethodGet, http.MethodPost, http.MethodDelete}, "/mcp", s.mcpHandler(ctx))
	api.GET("/repository", s.handle(s.repository))
	api.POST("/repository/sync", s.handle(s.syncRepository))
	api.GET("/repository/conflicts", s.handle(s.listConflicts))
	api.POST("/repository/settle", s.handle(s.settleConflict))
	api.GET("/events", s.handle(s.notices))
	api.GET("/history", s.handle(s.history))
	api.GET("/ledger", s.handle(s.exportLedger))
	api.POST("/ledger", s.handle(s.importLedger))
	api.GET("/ledger/head", s.handle(s.ledgerHead))
	api.POST("/ledger/audit", s.handle(s.auditLedger))
	api.GET("/keys", s.handle(s.listKeys))
	api.GET("/ledger/damaged", s.handle(s.listDamage))
	api.GET("/ledger/damaged/:id", s.handle(s.damagedBytes))
	api.POST("/ledger/acknowledge", s.handle(s.acknowledgeDamage))
	api.POST("/ledger/notes", s.require(auth.Admin), s.handle(s.importNotes))
	api.GET("/brief", s.handle(s.brief))
	api.GET("/tasks", s.handle(s.listTasks))
	api.POST("/tasks", s.handle(s.startTask))
	api.GET("/tasks/:task_id", s.handle(s.showTask))
	api.GET("/tasks/:task_id/check", s.handle(s.checkTask))
	api.POST("/tasks/:task_id/checkpoint", s.handle(s.checkpointTask))
	api.POST("/tasks/:task_id/handover", s.handle(s.handTaskOver))
	api.POST("/tasks/:task_id/scope", s.handle(s.widenTask))
	api.POST("/tasks/:task_id/finish", s.handle(s.finishTask))
	api.GET("/notes/:name", s.handle(s.readNote))
	api.GET("/handover", s.handle(s.resolveHandover))
	api.GET("/decisions", s.handle(s.listDecisions))
	api.POST("/decisions", s.handle(s.recordDecision))
	api.GET("/questions", s.handle(s.listQuestions))
	api.POST("/questions", s.handle(s.openQuestion))
	api.POST("/questions/:id/resolve", s.handle(s.resolveQuestion))
	api.GET("/advisors", s.handle(s.listAdvisors))
	api.POST("/advisors/consult", s.handle(s.consult))
	api.GET("/reasoning", s.handle(s.listReasoning))
	api.POST("/reasoning", s.handle(s.recordReasoning))
	api.GET("/reasoning/:id", s.handle(s.showReasoning))
	api.GET("/plan", s.handle(s.planStatus))
	api.POST("/plan", s.handle(s.createInPlan))
	api.GET("/plan/issues", s.handle(s.listIssues))
	api.GET("/plan/issues/:id", s.handle(s.showIssue))
	api.GET("/plan/issues/:id/proofs", s.handle(s.listProofs))
	api.POST("/plan/issues/:id/transition", s.handle(s.moveIssue))
	api.POST("/plan/issues/:id/evidence", s.handle(s.addEvidence))
	api.POST("/plan/issues/:id/edit", s.handle(s.editInPlan))
	api.POST("/plan/issues/:id/cancel", s.handle(s.cancelInPlan))
	api.POST("/plan/issues/:id/reopen", s.handle(s.reopenInPlan))
	api.POST("/plan/issues/:id/release", s.handle(s.releaseIssue))
	api.POST("/plan/issues/:id/assign", s.handle(s.assignIssue))
	api.POST("/plan/issues/:id/confirm", s.handle(s.confirmLanding))
	api.GET("/plan/ready", s.handle(s.readyIssues))
	api.GET("/plan/blocked", s.handle(s.blockedIssues))
	api.GET("/plan/waves", s.handle(s.planWaves))
	api.GET("/plan/graph", s.handle(s.planGraph))
	api.GET("/plan/next", s.handle(s.nextIssue))
	api.POST("/plan/next", s.handle(s.claimIssue))
	api.GET("/plan/validate", s.handle(s.validatePlan))
	api.GET("/intents", s.handle(s.listIntents))
	api.POST("/intents", s.handle(s.proposeIntent))
	return router
}

// Routes lists every route, as its method and its pattern.
func (s *Server) Routes() (routes []string) {
	for _, route := range s.router.Routes() {
		routes = append(routes, route.Method+" "+route.Path)
	}
	return routes
}

// Serve answers on the listener until Shutdown. It drops a client whose request
// or answer stands still for stallTimeout.
func (s *Server) Serve(listener net.Listener, stallTimeout time.Duration) error {
	_, _ = process.OwnFile() // opened now, before an upgrade can replace it; GET /cli reports a failure
	s.http.Handler = dropStalledBodies(s.underBasePath(s.router), stallTimeout)
	if err := s.http.Serve(stallListener{listener, stallTimeout}); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Shutdown lets answers that are under way finish, tells waiting requests to
// answer with what they have, and then closes what is left.
func (s *Server) Shutdown() {
	close(s.closing)
	s.awaitRequests()
	s.endRequests()
	s.awaitRequests()
	_ = s.http.Close()
}

// awaitRequests stops listening, and waits up to shutdownGrace for the requests that are under way.
func (s *Server) awaitRequests() {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	_ = s.http.Shutdown(ctx) // the caller ends what is left
}

func (s *Server) redirect(path string) gin.HandlerFunc {
	return func(c *gin.Context) { c.Redirect(http.StatusFound, s.basePath+path) }
}

func noRoute(c *gin.Context) error {
	return fault.New(fault.NotFound, "there is no route %.200q", c.Request.URL.Path).Suggest("/swagger/ and /openapi.json list the routes.")
}

func noMethod(c *gin.Context) {
	refusal := fault.New(fault.InvalidInput, "%.200q does not take %.20s", c.Request.URL.Path, c.Request.Method).
		Suggest("Use %s.", c.Writer.Header().Get("Allow"))
	_ = reply(c, http.StatusMethodNotAllowed, fault.Response{Error: refusal})
}
