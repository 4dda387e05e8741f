package runtimeapi

import (
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/arguments"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/request"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/result"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/search"
)

// view is what one kind of caller is offered. What is not in it cannot be reached by any route.
type view struct {
	server      *Server
	ordered     []*catalog.Operation
	operations  map[string]*catalog.Operation
	handWritten []Tool
	presenter   tool.Presenter

	doorOrder []*catalog.Operation // search mode's tools; none in direct mode
	doors     map[string]*catalog.Operation

	prepared sync.Map // *catalog.Operation to *prepared
	finder   func() *search.Finder
	tools    func() []*mcp.Tool
	mcp      func() *mcp.Server
}

// prepared is what an operation's calls share.
type prepared struct {
	checker *arguments.Checker
	builder request.Builder
	layout  *result.Layout
}

func newView(s *Server, operations []*catalog.Operation, readOnly bool) *view {
	v := &view{server: s, ordered: operations, handWritten: s.options.Tools, doors: map[string]*catalog.Operation{}}
	if readOnly {
		v.ordered = slices.DeleteFunc(slices.Clone(operations), func(op *catalog.Operation) bool { return op.Effect != catalog.Read })
		v.handWritten = slices.DeleteFunc(slices.Clone(v.handWritten), func(t Tool) bool { return t.effect() != catalog.Read })
	}
	v.operations = make(map[string]*catalog.Operation, len(v.ordered))
	for _, op := range v.ordered {
		v.operations[op.Name] = op
	}
	v.presenter = tool.Presenter{Decoder: s.decoder, Offered: func(name string) bool { return v.operations[name] != nil }}
	if mode := s.options.Mode; mode == ModeSearch || mode == ModeAuto && len(v.ordered) > MostDirectTools {
		v.doorOrder = search.Tools(s.catalog, v.ordered)
		for _, door := range v.doorOrder {
			v.doors[door.Name] = door
		}
	}
	v.finder = sync.OnceValue(func() *search.Finder { return search.NewFinder(s.catalog, v.ordered, v.presenter) })
	v.tools = sync.OnceValue(v.defineTools)
	v.mcp = sync.OnceValue(v.newMCPServer)
	return v
}

func (t Tool) effect() catalog.Effect {
	if t.Definition != nil && t.Definition.Annotations != nil && t.Definition.Annotations.ReadOnlyHint {
		return catalog.Read
	}
	return catalog.Write
}

func (v *view) searches() bool { return v.doorOrder != nil }

func (v *view) defineTools() []*mcp.Tool {
	listed := v.ordered
	if v.searches() {
		listed = v.doorOrder
	}
	tools := make([]*mcp.Tool, 0, len(listed)+len(v.handWritten))
	for _, op := range listed {
		tools = append(tools, v.presenter.Definition(op))
	}
	for _, t := range v.handWritten {
		tools = append(tools, t.Definition)
	}
	return tools
}

func (v *view) prepare(op *catalog.Operation) *prepared {
	p, found := v.prepared.Load(op)
	if !found {
		s := v.server
		checker := arguments.NewChecker(op, s.decoder)
		p, _ = v.prepared.LoadOrStore(op, &prepared{checker: checker, layout: result.NewLayout(op.Output), builder: request.Builder{
			Operation: op, Schema: checker.Schema(), Decoder: s.decoder, Server: s.servers[s.catalog.ServerOf(op)], Schemes: s.catalog.Schemes, Files: s.files,
		}})
	}
	return p.(*prepared)
}

func (v *view) instructions() string {
	c := v.server.catalog
	sentences := []string{"These tools call " + c.Title + ".", c.Description}
	if v.searches() {
		sentences = append(sentences,
			"Find an operation with "+c.Prefix+"_search, then run it with the "+c.Prefix+"_call tool for its effect.")
	}
	sentences = append(sentences, `A result is {status, data}. Pass _fields, like ["items.id"], to get only what you need.`,
		"If it has next, call again with those arguments for more.", c.Instructions)
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}
