package runtimeapi_test

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/cli"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/setting"
)

func TestEachFlagHasItsOption(t *testing.T) {
	cli.NewSettings(runtimeapi.Options{}).Flags.VisitAll(func(flag *pflag.Flag) {
		owner := reflect.TypeFor[struct {
			Options   runtimeapi.Options
			Listening runtimeapi.Listening
		}]()
		for name := range strings.SplitSeq(setting.Options()["--"+flag.Name], ".") {
			field, exists := owner.FieldByName(name)
			if !exists {
				t.Fatalf("setting.Options names no field for --%s", flag.Name)
			}
			owner = field.Type
		}
	})
}

func TestAnEmbeddedServerNamesOptions(t *testing.T) {
	c := h.Parse(t, h.Document("paths: {/a: {get: {operationId: get}}}")).Catalog
	for want, options := range map[string]runtimeapi.Options{
		"set Options.BaseURL":  {},
		"set --base-url":       {NameFlags: true},
		"Options.Mode must be": {Mode: "fast"},
		"Options.Toolsets: ":   {Toolsets: []string{"x"}},
	} {
		_, err := runtimeapi.New(c, options)
		h.Contains(t, fmt.Sprint(err), want)
	}

	refuse := func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "unknown flag --files", http.StatusBadRequest)
	}
	server, err := runtimeapi.New(c, runtimeapi.Options{APIHandler: http.HandlerFunc(refuse), Access: runtimeapi.Access{Token: "a"}})
	h.Must(t, err)
	_, err = server.Handler(t.Context())
	h.Contains(t, fmt.Sprint(err), "Options.Access.Token must have")
	h.Contains(t, fmt.Sprint(server.Call(t.Context(), nil, "t_get", map[string]any{"_save": "a"}).GetError()), "with Options.Files")
	_, err = server.Do(t.Context(), "t_get", nil)
	if !errors.As(err, new(*runtimeapi.Error)) || !strings.Contains(err.Error(), "unknown flag --files") {
		t.Errorf("the API's own words are changed: %v", err)
	}
}
