//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
)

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
