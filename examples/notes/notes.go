// Package notes is a small API that keeps notes in memory. openapi.yaml describes it.
package notes

//go:generate go run github.com/openapi2mcp/openapi2mcp/cmd/openapi2mcp generate openapi.yaml --out notesmcp --package notesmcp --runtime import

import (
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync"
)

const maxBody = 1 << 20

// Note is a note.
type Note struct {
	ID          int      `json:"id"`
	Title       string   `json:"title"`
	Text        string   `json:"text,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Attachments []string `json:"attachments,omitempty"`

	files map[string][]byte
}

type store struct {
	mu     sync.Mutex
	notes  []*Note
	lastID int
}

// NewAPI returns the API's handler, which serves /api/ to callers that present token.
func NewAPI(token string) http.Handler {
	s := &store{}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api/notes", s.list)
	routes.HandleFunc("POST /api/notes", s.create)
	routes.HandleFunc("GET /api/notes/{id}", s.withNote(show))
	routes.HandleFunc("PATCH /api/notes/{id}", s.withNote(update))
	routes.HandleFunc("DELETE /api/notes/{id}", s.withNote(s.delete))
	routes.HandleFunc("POST /api/notes/{id}/attachments", s.withNote(attach))
	routes.HandleFunc("GET /api/notes/{id}/attachments/{filename}", s.withNote(download))

	return http.MaxBytesHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) == 0 {
			http.Error(w, "wrong or missing token", http.StatusUnauthorized)
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		routes.ServeHTTP(w, r)
	}), maxBody)
}

func reply[T *Note | []*Note](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // it fails only if the caller has gone
}

// withNote gives handle the note that the path names.
func (s *store) withNote(handle func(http.ResponseWriter, *http.Request, *Note)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		i := slices.IndexFunc(s.notes, func(n *Note) bool { return strconv.Itoa(n.ID) == r.PathValue("id") })
		if i < 0 {
			http.Error(w, "no such note", http.StatusNotFound)
			return
		}
		handle(w, r, s.notes[i])
	}
}

func (s *store) list(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	number := func(name string, fallback int) int {
		if n, err := strconv.ParseUint(query.Get(name), 10, 15); err == nil && n > 0 {
			return int(n)
		}
		return fallback
	}
	found := slices.DeleteFunc(append([]*Note{}, s.notes...), func(n *Note) bool {
		return query.Has("tag") && !slices.Contains(n.Tags, query.Get("tag"))
	})
	page := number("page", 1)
	size := number("per_page", 20)
	if page*size < len(found) {
		query.Set("page", strconv.Itoa(page+1))
		w.Header().Set("Link", fmt.Sprintf(`</api/notes?%s>; rel="next"`, query.Encode()))
	}
	reply(w, http.StatusOK, found[min((page-1)*size, len(found)):min(page*size, len(found))])
}

func (s *store) create(w http.ResponseWriter, r *http.Request) {
	n := &Note{ID: s.lastID + 1, files: map[string][]byte{}}
	if edit(w, r, n) {
		s.notes = append(s.notes, n)
		s.lastID = n.ID
		reply(w, http.StatusCreated, n)
	}
}

func show(w http.ResponseWriter, _ *http.Request, n *Note) { reply(w, http.StatusOK, n) }

func update(w http.ResponseWriter, r *http.Request, n *Note) {
	if edit(w, r, n) {
		reply(w, http.StatusOK, n)
	}
}

// edit sets the fields that the body gives, and reports whether it could.
func edit(w http.ResponseWriter, r *http.Request, n *Note) bool {
	edited := Note{Title: n.Title, Text: n.Text, Tags: slices.Clone(n.Tags)}
	if err := json.NewDecoder(r.Body).Decode(&edited); err != nil || edited.Title == "" {
		http.Error(w, "the body must be a note with a title", http.StatusUnprocessableEntity)
		return false
	}
	n.Title = edited.Title
	n.Text = edited.Text
	n.Tags = edited.Tags
	return true
}

func (s *store) delete(w http.ResponseWriter, _ *http.Request, n *Note) {
	s.notes = slices.DeleteFunc(s.notes, func(other *Note) bool { return other == n })
	w.WriteHeader(http.StatusNoContent)
}

func attach(w http.ResponseWriter, r *http.Request, n *Note) {
	file, header, err := r.FormFile("file")
	var content []byte
	if err == nil {
		content, err = io.ReadAll(file)
	}
	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	case slices.Contains(n.Attachments, header.Filename):
		http.Error(w, "the note already has a file of that name", http.StatusConflict)
	default:
		n.files[header.Filename] = content
		n.Attachments = append(n.Attachments, header.Filename)
		reply(w, http.StatusCreated, n)
	}
}

func download(w http.ResponseWriter, r *http.Request, n *Note) {
	content, found := n.files[r.PathValue("filename")]
	if !found {
		http.Error(w, "no such file", http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = w.Write(content) // it fails only if the caller has gone
}
