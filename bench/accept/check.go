package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

// basePath stands in for the path of each of the document's servers.
const basePath = "/base"

func loadRoutes(document string) (routes []*routers.Route, err error) {
	spec, err := openapi3.NewLoader().LoadFromFile(document)
	if err != nil {
		return nil, fmt.Errorf("kin-openapi cannot load it: %w", err)
	}
	if spec.OpenAPI == "" {
		return nil, errors.New("the checker reads only OpenAPI 3")
	}
	for _, path := range slices.Sorted(maps.Keys(spec.Paths.Map())) {
		item := spec.Paths.Value(path)
		for _, method := range slices.Sorted(maps.Keys(item.Operations())) {
			routes = append(routes,
				&routers.Route{Spec: spec, Path: path, PathItem: item, Method: method, Operation: item.GetOperation(method)})
		}
	}
	return routes, nil
}

// checker is an API that checks each request against the operation that it was told to expect.
type checker struct{ expected atomic.Pointer[expectation] }

type expectation struct {
	route   *routers.Route
	markers []string // texts among the arguments, which must all arrive
	outcome chan error
}

// expect returns the channel that gets the outcome, before the request is answered.
func (c *checker) expect(route *routers.Route, markers []string) <-chan error {
	e := &expectation{route: route, markers: markers, outcome: make(chan error, 1)}
	c.expected.Store(e)
	return e.outcome
}

func (c *checker) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if e := c.expected.Swap(nil); e != nil {
		e.outcome <- e.check(r)
	}
	w.WriteHeader(http.StatusNoContent)
}

func (e *expectation) check(r *http.Request) error {
	whole, err := httputil.DumpRequest(r, true)
	if err != nil {
		return err
	}
	values, matches := matchPath(basePath+e.route.Path, r.URL.EscapedPath())
	if !matches || r.Method != e.route.Method {
		return fmt.Errorf("the request went to %s %s", r.Method, r.URL.EscapedPath())
	}
	options := &openapi3filter.Options{
		AuthenticationFunc:                openapi3filter.NoopAuthenticationFunc,
		SkipSettingDefaults:               true,
		RejectWhenRequestBodyNotSpecified: true,
		ExcludeRequestQueryParams:         true,
	}
	options.WithCustomSchemaErrorFunc(brief)
	input := &openapi3filter.RequestValidationInput{Request: r, PathParams: values, Route: e.route, Options: options}
	if err := cmp.Or(openapi3filter.ValidateRequest(r.Context(), input), checkQuery(input)); err != nil {
		return err
	}
	for _, marker := range e.markers {
		if !bytes.Contains(whole, []byte(marker)) {
			return fmt.Errorf("the value %q did not arrive", marker)
		}
	}
	return nil
}

// brief words a fault without the whole schema and value.
func brief(err *openapi3.SchemaError) string {
	if err.Origin != nil {
		return fmt.Sprintf("/%s: %v", strings.Join(err.JSONPointer(), "/"), err.Origin)
	}
	return fmt.Sprintf("/%s: %s", strings.Join(err.JSONPointer(), "/"), cmp.Or(err.Reason, "breaks "+err.SchemaField))
}

// matchPath returns the values of a template's variables in path.
func matchPath(template, path string) (map[string]string, bool) {
	if end := strings.IndexAny(template, "?#"); end >= 0 {
		template = template[:end]
	}
	variable := regexp.MustCompile(`\{[^}]+\}`)
	found := regexp.MustCompile(`^\Q` + variable.ReplaceAllLiteralString(template, `\E([^/]+)\Q`) + `\E$`).FindStringSubmatch(path)
	if found == nil {
		return nil, false
	}
	values := map[string]string{}
	for i, name := range variable.FindAllString(template, -1) {
		values[strings.Trim(name, "{}")], _ = url.PathUnescape(found[i+1]) // net/http has refused a bad escape
	}
	return values, true
}

// checkQuery checks each parameter, and refuses a key that none describes, which kin-openapi would pass over.
func checkQuery(input *openapi3filter.RequestValidationInput) error {
	unchecked := input.Request.URL.Query()
	if template, err := url.Parse(input.Route.Path); err == nil {
		maps.DeleteFunc(unchecked, func(key string, _ []string) bool { return template.Query().Has(key) })
	}
	var exploded []*openapi3.Parameter // objects whose fields are keys of their own
	seen := map[string]bool{}
	for _, ref := range slices.Concat(input.Route.Operation.Parameters, input.Route.PathItem.Parameters) {
		p := ref.Value
		if p.In != openapi3.ParameterInQuery || seen[p.Name] {
			continue
		}
		seen[p.Name] = true
		style, err := p.SerializationMethod()
		if err != nil {
			return err
		}
		isExplodedForm := style.Style == openapi3.SerializationForm && style.Explode
		isExplodedObject := isExplodedForm && p.Schema != nil && isObject(p.Schema)
		// kin-openapi decodes only some deep objects and unions.
		needsOurDecoder := p.Schema != nil && (style.Style == openapi3.SerializationDeepObject || len(branches(p.Schema.Value)) > 0)
		switch {
		case isExplodedObject && !unchecked.Has(p.Name):
			exploded = append(exploded, p)
		case needsOurDecoder:
			err = checkDecoded(p, takeField(unchecked, p.Name, style, p.Schema.Value))
		default:
			err = openapi3filter.ValidateParameter(input.Request.Context(), input, p)
			delete(unchecked, p.Name)
		}
		if err != nil {
			return err
		}
	}
	for _, p := range exploded {
		if err := checkDecoded(p, takeExploded(unchecked, p.Schema.Value)); err != nil {
			return err
		}
	}
	return leftOver("query", unchecked)
}

func checkDecoded(p *openapi3.Parameter, value any) (err error) {
	if value != nil {
		err = p.Schema.Value.VisitJSON(value, openapi3.SetSchemaErrorMessageCustomizer(brief))
	} else if p.Required {
		err = openapi3filter.ErrInvalidRequired
	}
	if err != nil {
		return &openapi3filter.RequestError{Parameter: p, Err: err}
	}
	return nil
}

func leftOver(where string, unchecked url.Values) error {
	if len(unchecked) == 0 {
		return nil
	}
	return fmt.Errorf("the %s has keys that the document does not describe: %q", where, slices.Sorted(maps.Keys(unchecked)))
}
