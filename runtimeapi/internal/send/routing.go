package send

import (
	"context"
	"reflect"
	"strings"
)

// withoutRouting is a context that hides what a router noted about the MCP client's request, and shows every other value.
// A router that finds such notes takes itself to be mounted under another, and routes by that request's method and path.
type withoutRouting struct{ context.Context }

func (c withoutRouting) Value(key any) any {
	if isRouter(packageOf(key)) {
		return nil
	}
	value := c.Context.Value(key)
	if _, routing := value.(routingState); routing {
		return nil
	}
	return value
}

// routingState is what chi keeps, by whatever path it or a fork of it is imported.
type routingState interface {
	RoutePattern() string
	URLParam(name string) string
}

// packageOf returns the import path of the package that declares the type of key, without a major version.
func packageOf(key any) string {
	keyType := reflect.TypeOf(key)
	if keyType == nil {
		return ""
	}
	if keyType.Kind() == reflect.Pointer {
		keyType = keyType.Elem()
	}
	path := keyType.PkgPath()
	if unversioned, versioned := strings.CutSuffix(strings.TrimRight(path, "0123456789"), "/v"); versioned {
		return unversioned
	}
	return path
}

// isRouter knows the routers that have context keys of their own. Their middleware is in other packages, so a request's
// id or user is still shown. net/http and echo keep their routing state outside the context.
func isRouter(importPath string) bool {
	switch importPath {
	case "github.com/go-chi/chi",
		"github.com/gorilla/mux",
		"github.com/gin-gonic/gin",
		"github.com/julienschmidt/httprouter",
		"github.com/dimfeld/httptreemux",
		"github.com/uptrace/bunrouter",
		"goji.io/internal", "goji.io/pattern":
		return true
	}
	return false
}
