package reexport_test

import (
	"go/format"
	"maps"
	"os/exec"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/reexport"
	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/templates"
)

const top = `package runtimeapi

import (
	"context"
	"errors"
	"io"
	random "math/rand/v2"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/inbound"
)

type Options struct {
	// Size is copied.
	Size   int
	Tools  []Tool
	hidden bool
}

type Tool struct {
	Handler func(context.Context, *Server, *mcp.CallToolRequest) (*mcp.CallToolResult, error)
}

type Server struct{ size int }

func New(_ int, options Options) (*Server, error) { return &Server{options.Size}, nil }

// Access is an alias.
type Access = inbound.Access
`

const sdk = "github.com/modelcontextprotocol/go-sdk"

const inbound = `package inbound

// Access admits callers.
type Access struct {
	Token  string // a secret
	hidden int
}
`

// serverFile returns the files of a module whose runtime also has the given declarations.
func serverFile(declarations string, userNames map[string]bool) (map[string]string, error) {
	runtime, err := runtimecopy.Load(runtimecopy.Source{"runtimeapi": fstest.MapFS{
		"top.go":                     {Data: []byte(top + declarations)},
		"internal/inbound/access.go": {Data: []byte(inbound)},
		"internal/inbound/methods.go": {
			Data: []byte("package inbound\n\n// Open has no token.\nfunc (a *Access) Open() bool { return true }\n"),
		},
	}}, nil)
	if err != nil {
		return nil, err
	}
	server, err := reexport.File(runtime, reexport.Target{Name: "main", ImportPath: "m", UserNames: userNames})
	files := map[string]string{
		"server.go": string(server),
		// Two types stand in for the SDK, which takes long to link.
		"go.mod":       "module m\ngo 1.25\nrequire " + sdk + " v0.0.0\nreplace " + sdk + " => ./sdk\n",
		"sdk/go.mod":   "module " + sdk,
		"sdk/mcp/a.go": "package mcp\ntype CallToolRequest int\ntype CallToolResult int",
	}
	for _, file := range runtime.Files("m") {
		files[file.Path] = string(file.Content)
	}
	return files, err
}

func TestEveryKindOfNameCompilesAndRuns(t *testing.T) {
	files, err := serverFile(`
var ErrA, ErrB, errC = errors.New("a"), errors.New("b"), errors.New("c")

var Limit, Floor int = 3, 1

type Level int

const (
	Low Level = iota
	middle
	High
)

type Page[T any] struct{ Items []T }

type Reply struct{ Status int }

// First returns the first item.
func First[T any](page Page[T]) T { return page.Items[0] }

func Sum(_ string, numbers ...int) (sum int) {
	for _, n := range numbers {
		sum += n
	}
	return sum
}

func Taken() {}

func (s *Server) Do(io.Writer, *random.Rand) Reply { return Reply{s.size} }

func (s *Server) Close() {}
`, map[string]bool{"Reply": true, "Floor": true, "Taken": true, "io": true})
	h.Must(t, err)
	formatted, err := format.Source([]byte(files["server.go"]))
	h.Must(t, err)
	if diff := cmp.Diff(string(formatted), files["server.go"]); diff != "" {
		t.Errorf("server.go is not formatted: %s", diff)
	}
	h.Contains(t, files["server.go"], "// First returns the first item.", "// Size is copied.", "!hidden", "!errC", "!middle",
		"// Access admits callers.", "Token string // a secret", "// Open has no token.", "func (a *Access) Open() bool")

	files["main.go"] = `package main

import "fmt"

type Reply string

var Floor, Taken, io = 0, 0, 0

func newCatalog() int { return 0 }

func main() {
	server, _ := New(Options{Size: 7, Tools: []Tool{{}}})
	server.Close()
	fmt.Println(ErrA, ErrB, Limit, Low, High, First(Page[string]{Items: []string{"x"}}), Sum("", 1, 2), server.Do(nil, nil).Status)
}
`
	run := exec.CommandContext(t.Context(), "go", "run", ".")
	run.Dir = h.Write(t, files)
	if said, err := run.CombinedOutput(); err != nil || string(said) != "a b 3 0 2 x 3 7\n" {
		t.Errorf("%v: %s", err, said)
	}
}

func TestWhatCannotBeNamedIsRefused(t *testing.T) {
	for declaration, says := range map[string]string{
		"type secret int\nfunc F(secret) {}":    "F mentions secret, which is not exported",
		"func (s *Server) F(inbound.Access) {}": "F mentions inbound.Access, which is internal",
		"func F() *Server { return nil }":       "F mentions Server",
		"func F(yaml.Node) {}":                  "name the import",
	} {
		_, err := serverFile(declaration, nil)
		if err == nil {
			t.Fatalf("%s was not refused", declaration)
		}
		h.Contains(t, err.Error(), says)
	}
}

func TestUserNames(t *testing.T) {
	names := reexport.UserNames(fstest.MapFS{
		"a.go": {
			Data: []byte("package p\ntype T int\nfunc (T) Method() {}\nfunc F() { var local int }\nconst C = 1\nvar V, w int"),
		},
		"a_test.go":     {Data: []byte("package p\nvar InTest int")},
		"outer_test.go": {Data: []byte("package p_test\nvar OtherPackage int")},
		"_ignored.go":   {Data: []byte("package p\nvar Ignored int")},
		"server.go":     {Data: []byte("// " + templates.Marker + "\npackage p\nvar Ours int")},
		"empty.go":      {},
	}, "p")
	if diff := cmp.Diff([]string{"C", "F", "InTest", "T", "V", "w"}, slices.Sorted(maps.Keys(names))); diff != "" {
		t.Error(diff)
	}
}
