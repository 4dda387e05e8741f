// Package runtimeapi is an MCP server that forwards tool calls to the API that a catalog describes.
package runtimeapi

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/confirm"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/held"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/inbound"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/limit"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/observe"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/request"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/result"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/send"
)

// heldPartOfMemory says that held replies take at most a quarter of Options.MaxMemory.
const heldPartOfMemory = 4

// Server serves one API as MCP tools. Serve it with Handler, ServeStdio, ListenAndServe or AddTo,
// and call its operations from Go with Do. It is safe for concurrent use.
type Server struct {
	catalog        *catalog.Catalog
	options        Options
	decoder        *schema.Decoder
	servers        map[string]*url.URL // by the document's own URL
	files          *os.Root
	credentials    *credential.Store
	sender         *send.Sender
	handler        Handler // the middleware, around send
	signer         *confirm.Signer
	shaper         *result.Shaper
	prepared       sync.Map // *catalog.Operation to *preparedOperation
	savedScripts   map[*catalog.Operation]*savedScript
	handlerRuns    handlerRuns
	runningScripts chan struct{} // has an item for each
	gate           *limit.Gate
	memory         *memory.Budget
	metrics        atomic.Pointer[observe.Metrics] // counted only once someone can read them

	whole    *view
	readOnly func() *view
}

// New returns the server of a catalog, which must not change afterwards. It reads the credential variables, and fails
// if an option is wrong or the API's address is not known. It sends nothing, and prepares no tool until that is needed.
func New(c *catalog.Catalog, options Options) (*Server, error) {
	options = options.WithDefaults()
	if err := options.Validate(); err != nil {
		return nil, err
	}
	s := &Server{
		catalog: c, options: options, decoder: schema.NewDecoder(c.Definitions),
		signer: confirm.NewSigner(options.StateKey), gate: limit.NewGate(options.RateLimit, options.MaxInFlight),
		memory: memory.NewBudget(options.MaxMemory),
	}
	operations, err := s.selectOperations()
	if err != nil {
		return nil, options.naming().Error(err)
	}
	called, err := s.prepareSavedScripts(operations)
	if err != nil {
		return nil, err
	}
	if err := s.resolveServers(append(called, operations...)); err != nil {
		return nil, options.naming().Error(err)
	}
	if err := s.connect(); err != nil {
		return nil, options.naming().Error(err)
	}
	if err := s.openFiles(); err != nil {
		return nil, options.naming().Error(err)
	}
	s.handler = s.chain()
	s.runningScripts = make(chan struct{}, mostScriptsAtOnce)
	s.shaper = &result.Shaper{
		MaxBytes:   options.MaxResult,
		Held:       held.NewStore[*result.Whole](s.memory, options.MaxMemory/heldPartOfMemory),
		MoreTool:   s.ownToolName("more"),
		HasScripts: s.runsScripts(),
		Saves:      s.files != nil,
		Naming:     options.naming(),
	}
	s.whole = newView(s, operations, options.ReadOnly)
	s.readOnly = sync.OnceValue(func() *view { return newView(s, operations, true) })
	if err := s.checkToolNames(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Server) selectOperations() ([]*catalog.Operation, error) {
	var known []string
	for _, toolset := range s.catalog.Toolsets {
		known = append(known, toolset.Name)
	}
	wanted := s.options.Toolsets
	if slices.Contains(wanted, "all") && !slices.Contains(known, "all") {
		wanted = nil
	}
	for _, name := range wanted {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("--toolsets: there is no %q; the toolsets are %s", name, strings.Join(known, ", "))
		}
	}
	selected := make([]*catalog.Operation, 0, len(s.catalog.Operations))
	for _, op := range s.catalog.Operations {
		inToolsets := len(wanted) == 0 || slices.Contains(wanted, op.Toolset)
		allowed := op.Effect == catalog.Read || !s.options.ReadOnly
		if inToolsets && allowed {
			selected = append(selected, s.withoutFixedHeaders(op))
		}
	}
	if len(selected) == 0 {
		return nil, errors.New("--read-only leaves none of the operations")
	}
	return selected, nil
}

// withoutFixedHeaders hides the arguments for headers that the operator, the caller's client or a signature sets.
func (s *Server) withoutFixedHeaders(op *catalog.Operation) *catalog.Operation {
	fixed := func(a catalog.Argument) bool {
		return a.In == catalog.Header && s.options.setsHeader(a)
	}
	if !s.options.setsHeaders() || !slices.ContainsFunc(op.Arguments, fixed) {
		return op
	}
	trimmed := *op
	trimmed.Arguments = slices.DeleteFunc(slices.Clone(op.Arguments), fixed)
	return &trimmed
}

func (s *Server) resolveServers(operations []*catalog.Operation) (err error) {
	s.servers = map[string]*url.URL{}
	for _, op := range operations {
		documented := s.catalog.ServerOf(op)
		if op.Script != nil || s.servers[documented] != nil {
			continue
		}
		s.servers[documented], err = request.ServerURL(documented, s.options.BaseURL)
		if err != nil && s.options.APIHandler != nil && s.options.BaseURL == "" {
			s.servers[documented], err = request.ServerURL(documented, "http://localhost")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Server) openFiles() error {
	if s.options.Files == "" {
		return nil
	}
	folder, err := filepath.Abs(s.options.Files)
	if err == nil {
		s.files, err = os.OpenRoot(folder)
	}
	if err != nil {
		return fmt.Errorf("--files: %w", err)
	}
	return nil
}

// checkToolNames refuses a hand-written tool that has the name of another tool.
func (s *Server) checkToolNames() error {
	uses := map[string]int{}
	for _, served := range s.whole.otherTools {
		uses[served.definition().Name]++
	}
	for _, t := range s.options.Tools {
		if name := t.Definition.Name; uses[name] > 1 || s.whole.operations[name] != nil {
			return fmt.Errorf("the hand-written tool %s has the name of another tool", name)
		}
	}
	return nil
}

// ownToolName returns the name for one of the server's own tools. An operation or a hand-written tool keeps its name.
func (s *Server) ownToolName(suffix string) string {
	name := s.catalog.Prefix + "_" + suffix
	for number := 2; s.isToolName(name); number++ {
		name = fmt.Sprintf("%s_%s_%d", s.catalog.Prefix, suffix, number)
	}
	return name
}

func (s *Server) isToolName(name string) bool {
	isOperation := slices.ContainsFunc(s.catalog.Operations, func(op *catalog.Operation) bool { return op.Name == name })
	return isOperation || s.isHandWritten(name)
}

func (s *Server) viewFor(caller inbound.Caller) *view {
	if caller.ReadOnly {
		return s.readOnly()
	}
	return s.whole
}
