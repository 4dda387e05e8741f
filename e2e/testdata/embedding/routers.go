package main

import (
	"net/http"

	"github.com/gin-gonic/gin"
	"github.com/go-chi/chi/v5"
	"github.com/labstack/echo/v4"
)

// router serves the API, with a handler for each method. mount adds the endpoint at /mcp.
type router struct {
	http.Handler
	mount func(endpoint http.Handler)
}

var routers = map[string]func() router{"net/http": newServeMux, "chi": newChi, "chi, nested": newNestedChi, "gin": newGin, "echo": newEcho}

var methods = []string{http.MethodGet, http.MethodPost, http.MethodDelete}

func newServeMux() router {
	mux := http.NewServeMux()
	for _, method := range methods {
		mux.HandleFunc(method+" /api/shelves/{shelf}/books/{book}", func(w http.ResponseWriter, r *http.Request) {
			serveBook(w, r, method, r.PathValue("shelf"), r.PathValue("book"))
		})
	}
	return router{mux, func(endpoint http.Handler) { mux.Handle("/mcp", endpoint) }}
}

func newChi() router {
	mux := chi.NewRouter()
	routeChi(mux, "/api/shelves/{shelf}/books/{book}")
	return router{mux, func(endpoint http.Handler) { mux.Handle("/mcp", endpoint) }}
}

// newNestedChi uses Route and Mount, which keep the rest of the path in the request's context.
func newNestedChi() router {
	mux := chi.NewRouter()
	mux.Route("/api/shelves/{shelf}", func(shelf chi.Router) { routeChi(shelf, "/books/{book}") })
	return router{mux, func(endpoint http.Handler) { mux.Mount("/mcp", endpoint) }}
}

func routeChi(mux chi.Router, pattern string) {
	for _, method := range methods {
		mux.MethodFunc(method, pattern, func(w http.ResponseWriter, r *http.Request) {
			serveBook(w, r, method, chi.URLParam(r, "shelf"), chi.URLParam(r, "book"))
		})
	}
}

func newGin() router {
	engine := gin.New()
	for _, method := range methods {
		engine.Handle(method, "/api/shelves/:shelf/books/:book", func(c *gin.Context) {
			serveBook(c.Writer, c.Request, method, c.Param("shelf"), c.Param("book"))
		})
	}
	return router{engine, func(endpoint http.Handler) { engine.Any("/mcp", gin.WrapH(endpoint)) }}
}

func newEcho() router {
	e := echo.New()
	for _, method := range methods {
		e.Add(method, "/api/shelves/:shelf/books/:book", func(c echo.Context) error {
			serveBook(c.Response(), c.Request(), method, c.Param("shelf"), c.Param("book"))
			return nil
		})
	}
	return router{e, func(endpoint http.Handler) { e.Any("/mcp", echo.WrapHandler(endpoint)) }}
}
