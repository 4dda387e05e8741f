package load_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

type files = map[string]string

// open writes files to a new working folder, and opens source there.
func open(t testing.TB, content files, source load.Source) (*load.Document, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range content {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return load.Open(t.Context(), source)
}

// resolveX returns the JSON of what the root's member x refers to, or else the error.
func resolveX(d *load.Document, err error) string {
	if err != nil {
		return err.Error()
	}
	target, err := d.Resolve(d.Root.Get("x"))
	if err != nil {
		return err.Error()
	}
	return target.JSON()
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %.300s, want %s", got, want)
	}
}

func TestResolve(t *testing.T) {
	var wide string
	for i := range 40 {
		wide += fmt.Sprintf("k%d: v%[1]d, ", i)
	}
	for _, c := range []struct{ name, root, other, want string }{
		{"escapes", "x: {$ref: '#/a~1b/c~0%20d/1'}\na/b: {c~ d: [no, found]}", "", `"found"`},
		{"slashes that are not escaped", "x: {$ref: '#/a/b/c'}\na: {b/c: found}", "", `"found"`},
		{"a large object", "x: {$ref: '#/a/k39'}\na: {" + wide + "}", "", `"v39"`},
		{"past the end of a list", "x: {$ref: '#/a/1'}\na: [no]", "", `api.yaml:1:5: the reference "#/a/1" leads nowhere`},
		{"members beside a reference", "x: {$ref: '#/a', b: 2}\na: {b: 1, c: 1}", "", `{"c":1,"b":2}`},
		{"the first anchor", "x: {$ref: '#n'}\na: [{$anchor: n, v: 1}, {$anchor: n, v: 2}]", "", `"v":1`},
		{"a dynamic anchor", "x: {$ref: '#n'}\na: {$dynamicAnchor: n, v: 1}", "", `"v":1`},
		{"an id", "x: {$ref: 'urn:a#/v'}\na: {$id: 'urn:a', v: found}", "", `"found"`},
		{"a schema's own definitions", "x: {$ref: '#/a/p'}\na: {p: {$ref: '#/$defs/d'}, $defs: {d: found}}", "", `"found"`},
		{"a bare name", "x: {$ref: Pet}\ndefinitions: {Pet: found}", "", `"found"`},
		{"a whole file", `x: {$ref: 'sub\b.yaml'}`, "found", `"found"`},
		{"a pointer through a reference", "x: {$ref: '#/a/v'}\na: {$ref: sub/b.yaml}", "v: found", `"found"`},
		{"a part that points into the root", "x: {$ref: 'sub/b.yaml#/v'}\na: found", "v: {$ref: '#/a'}", `"found"`},
		{"a fault in another file", "x: {$ref: sub/b.yaml}", "v: [", filepath.Join("api", "sub", "b.yaml") + ":"},
		{"a missing file", "x: {$ref: c.yaml}", "", `the reference "c.yaml" cannot be read`},
		{"a folder", "x: {$ref: sub}", "", "not a regular file"},
		{"outside the folder", "x: {$ref: ../api2/c.yaml}", "", "pass --allow-ref"},
		{"a loop", "x: {$ref: '#/x'}", "", "is a loop"},
		{"a pointer through itself", "x: {$ref: '#/x/a'}", "", "leads nowhere"},
		{"no quotes", "x:\n  $ref: #/a", "", "it needs quotes"},
	} {
		t.Run(c.name, func(t *testing.T) {
			wantText(
				t,
				resolveX(open(t, files{"api/api.yaml": c.root, "api/sub/b.yaml": c.other}, load.Source{Spec: "api/api.yaml"})),
				c.want,
			)
		})
	}
}

func TestReferencesThatLeaveTheFolder(t *testing.T) {
	content := files{"api/api.yaml": "x: {$ref: ../shared/b.yaml}", "shared/b.yaml": "found"}
	wantText(t, resolveX(open(t, content, load.Source{Spec: "api/api.yaml", AllowRefs: []string{"shared"}})), `"found"`)
	wantText(t, resolveX(open(t, content, load.Source{Spec: "api/api.yaml", AllowRefs: []string{"share"}})), "pass --allow-ref")
	content[".git/HEAD"] = ""
	wantText(t, resolveX(open(t, content, load.Source{Spec: "api/api.yaml"})), `"found"`)
}

func TestDownloads(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "elsewhere") }))
	defer other.Close()
	mux := http.NewServeMux()
	mux.HandleFunc("/api", func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "x: {$ref: %q}", r.FormValue("ref")) })
	mux.Handle("/away", http.RedirectHandler(other.URL, http.StatusFound))
	mux.HandleFunc("/hops/{left}", func(w http.ResponseWriter, r *http.Request) {
		if left, _ := strconv.Atoi(r.PathValue("left")); left > 0 {
			http.Redirect(w, r, strconv.Itoa(left-1), http.StatusFound)
			return
		}
		fmt.Fprint(w, "found")
	})
	origin := httptest.NewServer(mux)
	defer origin.Close()

	for path, want := range map[string]string{
		"/api?ref=hops/10":      `"found"`,
		"/api?ref=hops/11":      "is a loop",
		"/api?ref=away":         "needs --allow-ref",
		"/api?ref=" + other.URL: "pass --allow-ref " + other.URL,
		"/missing?key=secret":   "cannot read " + origin.URL + "/missing: the server answered 404",
	} {
		wantText(t, resolveX(load.Open(t.Context(), load.Source{Spec: origin.URL + path})), want)
	}
}

func TestFilesShareTheLimits(t *testing.T) {
	aliases := "- &a " + strings.Repeat("x", 1<<10) + strings.Repeat("\n- *a", tree.MaxCopiedBytes>>10*2/3)
	d, err := open(t, files{"api.yaml": "[$ref: a, $ref: b, $ref: c]", "a": aliases, "b": aliases, "c": "1"}, load.Source{Spec: "api.yaml"})
	if err != nil {
		t.Fatal(err)
	}
	for i, wantRead := range []bool{true, false, false} {
		if read := d.Optional(&d.Root.Children[i]) != nil; read != wantRead {
			t.Errorf("file %d was read: %t, want %t", i, read, wantRead)
		}
	}
	problems := d.Problems.Sorted()
	if len(problems) != 1 || !problems[0].Fatal {
		t.Fatalf("the problems are %v, want one that is fatal", problems)
	}
	wantText(t, problems[0].String(), "more than 32 MiB")
}

func TestARepeatedKeyIsAWarning(t *testing.T) {
	d, err := load.Open(t.Context(), load.Source{Spec: "-", Stdin: strings.NewReader("x: 1\nx: 2")})
	wantText(t, resolveX(d, err), "2")
	wantText(t, fmt.Sprint(d.Problems.Sorted()), `<stdin>:2:1: warning: the key "x" is repeated`)
}
