package runtimeapi

import (
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/search"
)

// view is what one kind of caller is offered. What is not in it cannot be reached by any route.
type view struct {
	server     *Server
	ordered    []*catalog.Operation
	operations map[string]*catalog.Operation
	presenter  tool.Presenter
	// searches says that the operations are not listed, but are reached through the search tools.
	searches bool
	// firstScriptTool is the one whose description explains scripts, or "" if there are none.
	firstScriptTool string

	// otherTools are the listed tools that are not operations.
	otherTools       []servedTool
	otherToolsByName map[string]servedTool

	// These are made when first needed.
	finder func() *search.Finder
	tools  func() []*mcp.Tool
	mcp    func() *mcp.Server
}

func newView(s *Server, operations []*catalog.Operation, readOnly bool) *view {
	if readOnly {
		operations = slices.DeleteFunc(slices.Clone(operations), func(op *catalog.Operation) bool { return op.Effect != Read })
	}
	v := &view{
		server:           s,
		ordered:          operations,
		operations:       make(map[string]*catalog.Operation, len(operations)),
		searches:         s.options.Mode.searches(len(operations)),
		otherToolsByName: map[string]servedTool{},
	}
	for _, op := range operations {
		v.operations[op.Name] = op
	}
	v.presenter = tool.Presenter{
		Decoder:   s.decoder,
		Offered:   func(name string) bool { return v.operations[name] != nil },
		MaxResult: s.options.MaxResult,
	}
	v.presenter.Saves = s.files != nil

	if v.searches {
		v.addSearchTools()
	}
	v.addMoreTool()
	if s.runsScripts() {
		v.addScriptTools()
	}
	for _, t := range s.options.Tools {
		if t.isReadOnly() || !readOnly {
			v.addTool(t.Definition.Name, handWrittenTool{Tool: t, server: s})
		}
	}

	v.finder = sync.OnceValue(func() *search.Finder { return search.NewFinder(s.catalog, v.ordered, v.presenter) })
	v.tools = sync.OnceValue(v.defineTools)
	v.mcp = sync.OnceValue(v.newMCPServer)
	return v
}

func (v *view) addTool(name string, served servedTool) {
	v.otherTools = append(v.otherTools, served)
	v.otherToolsByName[name] = served
}

// listedTool returns the tool that a client can call by a name, or nil.
func (v *view) listedTool(name string) servedTool {
	if op := v.operations[name]; op != nil && !v.searches {
		return operationTool{view: v, op: op}
	}
	return v.otherToolsByName[name]
}

// effects returns those that some operation of the view has, the least dangerous first.
func (v *view) effects() []Effect {
	return slices.DeleteFunc(catalog.Effects(), func(effect Effect) bool {
		return !slices.ContainsFunc(v.ordered, func(op *catalog.Operation) bool { return op.Effect == effect })
	})
}

func (v *view) defineTools() []*mcp.Tool {
	var definitions []*mcp.Tool
	if !v.searches {
		for _, op := range v.ordered {
			definitions = append(definitions, operationTool{view: v, op: op}.definition())
		}
	}
	for _, served := range v.otherTools {
		definitions = append(definitions, served.definition())
	}
	return definitions
}

func (v *view) instructions() string {
	c := v.server.catalog
	sentences := []string{"These tools call " + c.Title + ".", c.Description}
	if v.searches {
		sentences = append(sentences, search.Instructions(c, v.ordered))
	}
	sentences = append(sentences,
		`A result is {status, data}. Pass _fields, like ["items.id"], to get only what you need.`,
		"If it has next, call again with those arguments for more.",
		v.scriptInstructions(),
		c.Instructions)
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}
