//go:build e2e

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// The program in testdata/embedding reads a token's owner from its start.
const (
	adaToken      = "ada.first-token"
	adaOtherToken = "ada.second-token"
	bobToken      = "bob.first-token"
)

// signIn is a way in which that program authenticates its users.
type signIn struct {
	name   string
	header string
	// namesUsers says that the server learns who the user is, and not only which credential they sent.
	namesUsers bool
}

var plainSignIn = signIn{name: "plain", header: "Authorization"}

func (p product) testEmbedding(t *testing.T) {
	t.Run("default", p.testDefaultEmbedding)
	t.Run("with scripts", func(t *testing.T) { startLibrary(t, p.buildLibrary(t, "--with", "scripts"), plainSignIn).testScript(t) })
}

func (p product) testDefaultEmbedding(t *testing.T) {
	program := p.buildLibrary(t)
	for _, router := range []string{"net/http", "chi", "chi, nested", "gin", "echo"} {
		t.Run(router, func(t *testing.T) { testRouting(t, program.With("-router", router)) })
	}
	for _, way := range []signIn{{"identify", "X-Badge", true}, {"sdk", "Authorization", true}, plainSignIn} {
		t.Run(way.name+"/approval", func(t *testing.T) { startLibrary(t, program, way).testApproval(t) })
		t.Run(way.name+"/held reply", func(t *testing.T) { startLibrary(t, program, way).testHeldReply(t) })
		if way.namesUsers {
			limited := program.With("-rate-limit", "0.001")
			t.Run(way.name+"/rate limit", func(t *testing.T) { startLibrary(t, limited, way).testRateLimit(t) })
		}
	}
	t.Run("no scripts", func(t *testing.T) {
		wantNoScripts(t, program, startLibrary(t, program, plainSignIn).connect(t, adaToken))
	})
}

// buildLibrary generates a package into a copy of the user's module, and compiles it.
func (p product) buildLibrary(t *testing.T, flags ...string) process.Command {
	module := p.takeBuildFolder(t)
	if err := os.CopyFS(module, os.DirFS("testdata/embedding")); err != nil {
		t.Fatal(err)
	}
	generate := p.With("generate", filepath.Join(module, "openapi.yaml"), "--out", filepath.Join(module, "librarymcp"))
	generate.With("--package", "librarymcp").With(flags...).Run(t)
	process.New(t, "go", "-C", module, "mod", "tidy").Run(t) // in case the runtime has gained a dependency
	process.New(t, "go", "build", "-C", module, asBuildCompiles, "-ldflags=-s -w", "-o", "library").Run(t)
	return process.New(t, filepath.Join(module, "library"))
}

// library is the running program.
type library struct {
	*process.Server
	signIn signIn
}

func startLibrary(t *testing.T, program process.Command, way signIn) library {
	return library{Server: listen(t, program.With("-sign-in", way.name)), signIn: way}
}

func (l library) connect(t *testing.T, token string) client.Client {
	return client.GoUnanswered(t, client.Endpoint{URL: l.URL() + "/mcp", Header: http.Header{l.signIn.header: {"Bearer " + token}}})
}

// connectAgainAsAda uses another of her tokens if the server can know that it is hers.
func (l library) connectAgainAsAda(t *testing.T) client.Client {
	if l.signIn.namesUsers {
		return l.connect(t, adaOtherToken)
	}
	return l.connect(t, adaToken)
}

// wantHandled checks what the API's handlers have printed: the handler, the path's values, the context's user and the credential.
func (l library) wantHandled(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for line := range strings.Lines(l.Output(t)) {
		if request, found := strings.CutPrefix(strings.TrimSpace(line), "handled: "); found {
			got = append(got, request)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the API handled %q, want %q", got, want)
	}
}

func theBook() client.Object { return client.Object{"shelf": "top shelf", "book": "7"} }

func testRouting(t *testing.T, program process.Command) {
	t.Run("each method", func(t *testing.T) {
		l := startLibrary(t, program, plainSignIn)
		client.Call[[]string](t, l.connect(t, adaToken), "library_get_book", theBook())
		client.Call[[]string](t, l.connect(t, bobToken), "library_lend_book", client.Object{"shelf": "é", "book": "8"})
		l.wantHandled(t, "GET|top shelf|7|ada|Bearer key-of-ada", "POST|é|8|bob|Bearer key-of-bob")
	})
	t.Run("read-only", func(t *testing.T) {
		l := startLibrary(t, program.With("-read-only"), plainSignIn)
		c := l.connect(t, adaToken)
		client.Call[[]string](t, c, "library_get_book", theBook())
		wantRefused(t, c, &mcp.CallToolParams{Name: "library_lend_book", Arguments: theBook()}, "library_lend_book")
		l.wantHandled(t, "GET|top shelf|7|ada|Bearer key-of-ada")
	})
}

func (l library) testApproval(t *testing.T) {
	question, err := l.connect(t, adaToken).CallTool(t.Context(), &mcp.CallToolParams{Name: "library_delete_book", Arguments: theBook()})
	if err != nil || question.RequestState == "" {
		t.Fatalf("the call gave %+v and %v, want a question", question, err)
	}
	approved := func() *mcp.CallToolParams {
		return &mcp.CallToolParams{
			Name:           "library_delete_book",
			Arguments:      theBook(),
			RequestState:   question.RequestState,
			InputResponses: mcp.InputResponseMap{"confirm": client.Approval()},
		}
	}

	wantRefused(t, l.connect(t, bobToken), approved(), "approval")
	l.wantHandled(t)

	if _, err := l.connectAgainAsAda(t).CallTool(t.Context(), approved()); err != nil {
		t.Fatal(err)
	}
	l.wantHandled(t, "DELETE|top shelf|7|ada|Bearer key-of-ada")
}

func (l library) testHeldReply(t *testing.T) {
	first := client.Call[[]string](t, l.connect(t, adaToken), "library_get_book", theBook())
	if first.Held == "" {
		t.Fatalf("a result with %d pages of the book is not held", len(first.Data))
	}
	more := client.Object{"held": first.Held}

	bob := l.connect(t, bobToken)
	client.WantError(t, bob, "library_more", more, "held")
	// With Ada's next, Bob may be refused or be given a reply of his own.
	result, err := bob.CallTool(t.Context(), &mcp.CallToolParams{Name: "library_get_book", Arguments: first.Next})
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(client.Text(result), "for ada") {
		t.Errorf("Bob read Ada's reply: %.200s", client.Text(result))
	}

	rest := client.Call[[]string](t, l.connectAgainAsAda(t), "library_more", more)
	if got := len(first.Data) + len(rest.Data); got != 1000 {
		t.Errorf("Ada read %d pages, want 1000", got)
	}
}

// testRateLimit needs a rate so low that no call is regained while it runs.
func (l library) testRateLimit(t *testing.T) {
	read := func() *mcp.CallToolParams { return &mcp.CallToolParams{Name: "library_get_book", Arguments: theBook()} }
	ada := l.connect(t, adaToken)
	process.Await(t, "Ada to reach her limit", func() bool {
		result, err := ada.CallTool(t.Context(), read())
		return err != nil || result.IsError
	})
	wantRefused(t, l.connect(t, adaOtherToken), read(), "calls")
	client.Call[[]string](t, l.connect(t, bobToken), "library_get_book", theBook())
}

// wantRefused makes a call that must end in a tool error or a protocol error, with a phrase in it.
func wantRefused(t *testing.T, c client.Client, params *mcp.CallToolParams, phrase string) {
	t.Helper()
	result, err := c.CallTool(t.Context(), params)
	var refusal string
	switch {
	case err != nil:
		refusal = err.Error()
	case result.IsError:
		refusal = client.Text(result)
	default:
		t.Fatalf("%s was not refused: %.200s", params.Name, client.Text(result))
	}
	if !strings.Contains(refusal, phrase) {
		t.Errorf("%s was refused with %q, want %q in it", params.Name, refusal, phrase)
	}
}
