//go:build e2e

package e2e

import (
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/jupyter"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/kube"
)

// testPutBackUnchanged uses each field that the document calls a string and Kubernetes fills with an integer.
func (k kubernetes) testPutBackUnchanged(t *testing.T) {
	namespace := k.cluster.Namespace(t)
	deployments := "/apis/apps/v1/namespaces/" + namespace.Name + "/deployments"
	labels := client.Object{"app": "shop"}
	container := client.Object{
		"name":           "web",
		"image":          "web:1",
		"livenessProbe":  client.Object{"httpGet": client.Object{"port": 8080}},
		"readinessProbe": client.Object{"tcpSocket": client.Object{"port": "http"}},
		"resources":      client.Object{"limits": client.Object{"cpu": 1}},
	}
	before := kube.Do[client.Object](t, k.cluster, http.MethodPost, deployments, client.Object{
		"metadata": kube.Metadata{Name: "shop"},
		"spec": client.Object{
			"selector": client.Object{"matchLabels": labels},
			"strategy": client.Object{"rollingUpdate": client.Object{"maxSurge": "50%", "maxUnavailable": 1}},
			"template": client.Object{"metadata": client.Object{"labels": labels}, "spec": client.Object{"containers": []any{container}}},
		},
	})

	c := k.connect(t)
	arguments := client.Object{"namespace": namespace.Name, "name": "shop"}
	read := client.Call[client.Object](t, c, "kubernetes_read_apps_v1_namespaced_deployment", arguments).Data
	if read["spec"] == nil {
		t.Fatalf("the reply does not fit its schema, so data is %v", read)
	}
	maps.Copy(arguments, read)
	client.Call[struct{}](t, c, "kubernetes_replace_apps_v1_namespaced_deployment", arguments)

	// Any change would also have raised its resourceVersion.
	if after := kube.Do[client.Object](t, k.cluster, http.MethodGet, deployments+"/shop", nil); !reflect.DeepEqual(after, before) {
		t.Errorf("the deployment is now\n%v\nand was\n%v", after, before)
	}
}

func (k kubernetes) testTargetPort(t *testing.T) {
	type port struct {
		Name       string `json:"name"`
		Port       int    `json:"port"`
		TargetPort any    `json:"targetPort"`
	}
	namespace := k.cluster.Namespace(t)
	ports := []port{{"by-number", 80, 8080.0}, {"by-name", 443, "https"}}
	client.Call[struct{}](t, k.connect(t), "kubernetes_create_core_v1_namespaced_service", client.Object{
		"namespace": namespace.Name,
		"metadata":  kube.Metadata{Name: "shop"},
		"spec":      client.Object{"ports": ports},
	})

	type service struct{ Spec struct{ Ports []port } }
	stored := kube.Do[service](t, k.cluster, http.MethodGet, "/api/v1/namespaces/"+namespace.Name+"/services/shop", nil)
	if !slices.Equal(stored.Spec.Ports, ports) {
		t.Errorf("the ports are %v, want %v", stored.Spec.Ports, ports)
	}
}

// notebook is a Jupyter notebook, whose cells keep all that they hold.
type notebook struct {
	Cells    []client.Object `json:"cells"`
	Metadata client.Object   `json:"metadata"`
	Format   int             `json:"nbformat"`
	Minor    int             `json:"nbformat_minor"`
}

func markdownCell(id, text string) client.Object {
	return client.Object{"cell_type": "markdown", "id": id, "metadata": client.Object{}, "source": []any{text}}
}

// testJupyterContents meets two faults of Jupyter's document: the root has an empty path, and a notebook is called a string.
func (p product) testJupyterContents(t *testing.T) {
	const path = "work/plan.ipynb"
	original := notebook{
		Cells:    []client.Object{markdownCell("first", "# Plan")},
		Metadata: client.Object{"owner": "a"},
		Format:   4,
		Minor:    5,
	}
	content, err := json.Marshal(original)
	if err != nil {
		t.Fatal(err)
	}
	api := jupyter.Start(t)
	api.WriteFile(t, path, content)
	api.WriteFile(t, "notes.txt", nil)
	server := p.With("serve", api.Document(t), "--base-url", api.URL, "--header", "Authorization: token "+api.Token)
	c := client.Go(t, overStdio(server))

	t.Run("list the root", func(t *testing.T) {
		type folder struct{ Content []struct{ Name string } }
		var names []string
		for _, entry := range readContents[folder](t, c, "").Content {
			names = append(names, entry.Name)
		}
		if slices.Sort(names); !slices.Equal(names, []string{"notes.txt", "work"}) {
			t.Errorf("the root holds %v", names)
		}
	})

	t.Run("edit a notebook", func(t *testing.T) {
		edited := readContents[struct{ Content notebook }](t, c, path).Content
		added := markdownCell("second", "Done.")
		edited.Cells = append(edited.Cells, added)
		arguments := client.Object{"path": path, "type": "notebook", "format": "json", "content": edited}
		client.WantError(t, c, "jupyter_put_api_contents_by_path", arguments, "content: must be a string", "_unchecked")
		arguments["_unchecked"] = true
		client.Call[any](t, c, "jupyter_put_api_contents_by_path", arguments)

		var saved notebook
		content, err := os.ReadFile(filepath.Join(api.Root, path))
		if err == nil {
			err = json.Unmarshal(content, &saved)
		}
		want := original
		want.Cells = append(want.Cells, added)
		if err != nil || !reflect.DeepEqual(saved, want) {
			t.Errorf("the file holds %s: %v", content, err)
		}
	})
}

// readContents returns a file or a folder, which comes as untyped because the document is wrong about its content.
func readContents[Contents any](t *testing.T, c client.Client, path string) Contents {
	t.Helper()
	return client.Call[Contents](t, c, "jupyter_get_api_contents_by_path", client.Object{"path": path}).Untyped
}

// gateway is a grpc-gateway in its strict mode, in which an escaped slash does not divide a resource name.
type gateway struct {
	url string

	mu    sync.Mutex
	calls []string // the method that each request was routed to, and the name that it was given
}

func startGateway(t *testing.T) *gateway {
	g := &gateway{}
	mux := runtime.NewServeMux(runtime.WithUnescapingMode(runtime.UnescapingModeAllExceptReserved))
	for method, rule := range map[string]string{
		"GetShelf":    "GET /v1/{name=shelves/*}",
		"GetBook":     "GET /v1/{name=shelves/*/books/*}",
		"ArchiveBook": "POST /v1/{name=shelves/*/books/*}:archive",
	} {
		verb, template, _ := strings.Cut(rule, " ")
		err := mux.HandlePath(verb, template, func(w http.ResponseWriter, r *http.Request, fields map[string]string) {
			if verb == http.MethodPost {
				var request map[string]string
				if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
					http.Error(w, err.Error(), http.StatusBadRequest)
					return
				}
			}
			g.mu.Lock()
			defer g.mu.Unlock()
			g.calls = append(g.calls, method+" "+fields["name"])
			replyWith("application/json", "{}")(w, r)
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	g.url = startAPI(t, mux)
	return g
}

func (p product) testGateway(t *testing.T) {
	const book = "shelves/ann@example.com/books/two words"
	api := startGateway(t)
	response, err := http.Get(api.url + "/v1/shelves%2F1")
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if response.StatusCode != http.StatusNotFound {
		t.Fatalf("an escaped slash got the status %d, so the gateway is not strict", response.StatusCode)
	}

	c := client.Go(t, overStdio(p.With("serve", "testdata/library.swagger.json", "--prefix", "library", "--base-url", api.url)))
	client.Call[struct{}](t, c, "library_get_shelf", client.Object{"name": "shelves/1"})
	client.Call[struct{}](t, c, "library_get_book", client.Object{"name": book})
	client.Call[struct{}](t, c, "library_archive_book", client.Object{"name": book})
	client.WantError(t, c, "library_get_shelf", client.Object{"name": book, "_unchecked": true}, "must match")

	api.mu.Lock()
	defer api.mu.Unlock()
	if want := []string{"GetShelf shelves/1", "GetBook " + book, "ArchiveBook " + book}; !slices.Equal(api.calls, want) {
		t.Errorf("the gateway routed %q, want %q", api.calls, want)
	}
}
