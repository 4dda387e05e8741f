//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/kube"
)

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

func (k kubernetes) testCountByScript(t *testing.T) {
	namespace := k.cluster.Namespace(t)
	images := []string{"nginx:1.27", "redis:7", "nginx:1.27", "postgres:17", "busybox:1", "redis:7", "nginx:1.27"}
	for i := range allPods {
		pod := newPod(fmt.Sprintf("pod-%03d", i), otherApp)
		pod.Spec.Containers[0].Image = images[i%len(images)]
		namespace.CreatePod(t, pod)
	}

	script := fmt.Sprintf(`
		const lists = await pages("kubernetes_list_core_v1_namespaced_pod", {namespace: %q, limit: 150});
		const counts = {};
		for (const pod of lists.flatMap(list => list.items))
			for (const {image} of pod.spec.containers) counts[image] = (counts[image] ?? 0) + 1;
		return counts`, namespace.Name)
	got := doJob[map[string]int](t, client.V2.Connect(t, overStdio(k.server)), job{
		tool:      "kubernetes_run_read",
		arguments: client.Object{"script": script},
		mostBytes: 1000,
	})

	want := map[string]int{}
	for _, pod := range namespace.Pods(t) {
		want[pod.Spec.Containers[0].Image]++
	}
	if !maps.Equal(got.Data, want) {
		t.Errorf("the script counted %v, want %v", got.Data, want)
	}
}

func (k kubernetes) testRelabelByScript(t *testing.T) {
	const patch = "kubernetes_patch_core_v1_namespaced_pod"
	namespace := k.namespaceToRelabel(t)
	script := fmt.Sprintf(`
		const namespace = %q;
		const lists = await pages("kubernetes_list_core_v1_namespaced_pod", {namespace, labelSelector: "app=%s", limit: 60});
		const pods = lists.flatMap(list => list.items);
		for (const pod of pods)
			await call(%q, {namespace, name: pod.metadata.name, body: {metadata: {labels: {app: %q}}}});
		return pods.length`, namespace.Name, oldApp, patch, newApp)
	got := doJob[int](t, client.V2.Connect(t, overStdio(k.server)), job{
		tool:      "kubernetes_run_write",
		arguments: client.Object{"script": script},
		mostBytes: 2000,
	})

	if got.Data != oldPods || !maps.Equal(got.Sent, map[string]int{patch: oldPods}) {
		t.Errorf("the script returned %d and sent %v, want %d patches", got.Data, got.Sent, oldPods)
	}
	wantRelabelled(t, namespace)
}
