//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/kube"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// kubernetes is one cluster, and one server that was generated from its document. Each subtest works in a namespace of its own.
type kubernetes struct {
	cluster *kube.Cluster
	// server has the cluster's address and token, and the default mode.
	server process.Command
}

func (p product) testKubernetes(t *testing.T) {
	cluster := kube.Start(t)
	server := p.build(t, cluster.Document(t, "/openapi/v2"), "kubernetes-mcp").With("--base-url", cluster.URL, "--ca-file", cluster.CAFile)
	server.Env = []string{"KUBERNETES_MCP_TOKEN=Bearer " + cluster.Token}
	k := kubernetes{cluster: cluster, server: server}

	t.Run("change one image", k.testChangeOneImage)
	t.Run("dry run", k.testDryRun)
	t.Run("put back unchanged", k.testPutBackUnchanged)
	t.Run("target port", k.testTargetPort)
	t.Run("relabel", k.testRelabel)
	t.Run("count by script", k.testCountByScript)
	t.Run("relabel by script", k.testRelabelByScript)
}

// connect returns a client to which each operation is a tool.
func (k kubernetes) connect(t *testing.T) client.Client {
	return client.Go(t, overStdio(k.server.With("--mode", "direct")))
}

// testChangeOneImage uses a deployment, as Kubernetes would itself refuse to take a container from a pod.
func (k kubernetes) testChangeOneImage(t *testing.T) {
	namespace := k.cluster.Namespace(t)
	deployments := "/apis/apps/v1/namespaces/" + namespace.Name + "/deployments"
	labels := map[string]string{"app": "shop"}
	containers := []kube.Container{{Name: "web", Image: "web:1"}, {Name: "sidecar", Image: "proxy:1"}}
	kube.Do[struct{}](t, k.cluster, http.MethodPost, deployments, client.Object{
		"metadata": kube.Metadata{Name: "shop"},
		"spec": client.Object{
			"selector": client.Object{"matchLabels": labels},
			"template": kube.Pod{Metadata: kube.Metadata{Labels: labels}, Spec: kube.PodSpec{Containers: containers}},
		},
	})

	changed := kube.Container{Name: "web", Image: "web:2"}
	client.Call[struct{}](t, k.connect(t), "kubernetes_patch_apps_v1_namespaced_deployment", client.Object{
		"namespace": namespace.Name,
		"name":      "shop",
		"body": client.Object{
			"spec": client.Object{"template": client.Object{"spec": kube.PodSpec{Containers: []kube.Container{changed}}}},
		},
	})

	type deployment struct{ Spec struct{ Template kube.Pod } }
	got := kube.Do[deployment](t, k.cluster, http.MethodGet, deployments+"/shop", nil).Spec.Template.Spec.Containers
	if want := []kube.Container{changed, containers[1]}; !slices.Equal(got, want) {
		t.Errorf("the containers are %v, want %v", got, want)
	}
}

// testDryRun sends options that the document has both in the query and in the body. Given a body, Kubernetes ignores the query.
func (k kubernetes) testDryRun(t *testing.T) {
	c := k.connect(t)
	all := []string{"All"}
	for _, test := range []struct {
		name     string
		options  client.Object
		wantPods int
	}{
		{"alone", client.Object{"dryRun": all}, 1},
		{"with options that the query has too", client.Object{"dryRun": all, "gracePeriodSeconds": 0, "propagationPolicy": "Foreground"}, 1},
		{"with options of the body", client.Object{"dryRun": all, "apiVersion": "v1", "kind": "DeleteOptions"}, 1},
		{"without it the pod is deleted", client.Object{"gracePeriodSeconds": 0}, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			namespace := k.cluster.Namespace(t)
			namespace.CreatePod(t, newPod("web", "shop"))
			arguments := client.Object{"namespace": namespace.Name, "name": "web"}
			maps.Copy(arguments, test.options)
			client.Call[struct{}](t, c, "kubernetes_delete_core_v1_namespaced_pod", arguments)

			living := slices.DeleteFunc(namespace.Pods(t), func(pod kube.Pod) bool { return pod.Metadata.DeletionTimestamp != "" })
			if len(living) != test.wantPods {
				t.Errorf("%d pods live, want %d", len(living), test.wantPods)
			}
		})
	}
}

// The values of the label "app" in the relabelling job.
const (
	oldApp   = "legacy"
	newApp   = "migrated"
	otherApp = "other"
)

const (
	allPods = 400
	oldPods = 133
)

func (k kubernetes) testRelabel(t *testing.T) {
	c := k.connect(t)
	for _, test := range []struct {
		name     string
		options  client.Object
		wantSeen int
	}{
		{"the whole list", nil, allPods},
		{"a selector that the job shrinks", client.Object{"labelSelector": "app=" + oldApp}, oldPods},
		{"pages that fit a result", client.Object{"limit": 15}, allPods},
		{"pages that are cut", client.Object{"limit": 150}, allPods},
		{"a selector and pages that are cut", client.Object{"labelSelector": "app=" + oldApp, "limit": 60}, oldPods},
	} {
		t.Run(test.name, func(t *testing.T) {
			namespace := k.namespaceToRelabel(t)
			arguments := client.Object{"namespace": namespace.Name}
			maps.Copy(arguments, test.options)
			if seen := relabelByPages(t, c, namespace, arguments); seen != test.wantSeen {
				t.Errorf("following next showed %d pods, want %d", seen, test.wantSeen)
			}
			wantRelabelled(t, namespace)
		})
	}
}

// namespaceToRelabel returns a namespace in which each third pod has the old label.
func (k kubernetes) namespaceToRelabel(t *testing.T) kube.Namespace {
	namespace := k.cluster.Namespace(t)
	for i := range allPods {
		app := otherApp
		if i%3 == 1 {
			app = oldApp
		}
		namespace.CreatePod(t, newPod(fmt.Sprintf("pod-%03d", i), app))
	}
	return namespace
}

// relabelByPages works as a model would: it changes the pods of one result before it follows next. It returns how many it saw.
func relabelByPages(t *testing.T, c client.Client, namespace kube.Namespace, arguments client.Object) int {
	seen := map[string]bool{}
	pages := 0
	for ; arguments != nil && pages <= allPods; pages++ {
		page := client.Call[kube.PodList](t, c, "kubernetes_list_core_v1_namespaced_pod", arguments)
		for _, pod := range page.Data.Items {
			name := pod.Metadata.Name
			if seen[name] {
				t.Fatalf("result %d shows %s again", pages+1, name)
			}
			seen[name] = true
			if pod.Metadata.Labels["app"] == oldApp {
				client.Call[struct{}](t, c, "kubernetes_patch_core_v1_namespaced_pod", client.Object{
					"namespace": namespace.Name,
					"name":      name,
					"body":      client.Object{"metadata": kube.Metadata{Labels: map[string]string{"app": newApp}}},
				})
			}
		}
		arguments = page.Next
	}
	if pages < 2 || arguments != nil {
		t.Errorf("the list took %d results, and then had the next %v; want several, and then none", pages, arguments)
	}
	return len(seen)
}

func wantRelabelled(t *testing.T, namespace kube.Namespace) {
	t.Helper()
	got := map[string]int{}
	for _, pod := range namespace.Pods(t) {
		got[pod.Metadata.Labels["app"]+" "+pod.Metadata.Labels["team"]]++
	}
	if want := map[string]int{newApp + " web": oldPods, otherApp + " web": allPods - oldPods}; !maps.Equal(got, want) {
		t.Errorf("the pods by app and team are %v, want %v", got, want)
	}
}

func newPod(name, app string) kube.Pod {
	return kube.Pod{
		Metadata: kube.Metadata{Name: name, Labels: map[string]string{"app": app, "team": "web"}},
		Spec:     kube.PodSpec{Containers: []kube.Container{{Name: "web", Image: "web:1"}}},
	}
}
