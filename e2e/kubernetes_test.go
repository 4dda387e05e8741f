//go:build e2e

package e2e

import (
	"maps"
	"net/http"
	"reflect"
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

func newPod(name, app string) kube.Pod {
	return kube.Pod{
		Metadata: kube.Metadata{Name: name, Labels: map[string]string{"app": app, "team": "web"}},
		Spec:     kube.PodSpec{Containers: []kube.Container{{Name: "web", Image: "web:1"}}},
	}
}
