//go:build e2e

package e2e

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

const (
	galleryToken  = "a-token-for-the-gallery"
	galleryPhotos = 2000
	latestPhotoID = "1234567890123456789"
	pixelPNG      = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)

func largePDF() string { return "%PDF-1.4\n" + strings.Repeat("\xe2\xe3\x00\xd3", 50_000) }

func largeSound() string { return "ID3" + strings.Repeat("\xff\xfb\x00\x90", 50_000) }

// writeGalleryDocument returns the path of a document that has what hosts get wrong. It names no host for the API.
func writeGalleryDocument(t *testing.T) string {
	const document = `
openapi: 3.1.0
info: {title: Gallery, version: "1"}
paths:
  /photos:
    get: {operationId: list_photos, tags: [photos]}
  /photos/latest:
    get:
      operationId: get_latest_photo
      tags: [photos]
      responses: &photo
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {id: {type: integer}}}}}}
  /photos/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    patch:
      operationId: update_photo
      tags: [photos]
      requestBody: {content: {application/json: {schema: {type: object, properties: {album_id: {type: integer}}}}}}
    delete: {operationId: delete_photo, tags: [photos]}
  /preview:
    get: {operationId: get_preview, tags: [photos], responses: *photo}
  /logo:
    get: {operationId: get_logo, tags: [photos], responses: {"200": {description: OK, content: {image/png: {}}}}}
  /catalogue:
    get: {operationId: get_catalogue, tags: [photos], responses: {"200": {description: OK, content: {application/pdf: {}}}}}
    post: {operationId: create_catalogue, tags: [photos], responses: {"200": {description: OK, content: {application/pdf: {}}}}}
  /guide:
    get: {operationId: get_guide, tags: [photos], responses: {"200": {description: OK, content: {audio/mpeg: {}}}}}
  /albums:
    post: {operationId: create_album, tags: [albums], requestBody: %s}
  /exhibitions:
    post: {operationId: create_exhibition, tags: [albums], requestBody: %s}
`
	content := fmt.Sprintf(document, bodyWithSettings(40), bodyWithSettings(250))
	return filepath.Join(writeFolder(t, map[string]string{"gallery.yaml": content}), "gallery.yaml")
}

// bodyWithSettings returns a request body that has a title, and an object with count described properties.
func bodyWithSettings(count int) string {
	settings := make([]string, count)
	for i := range settings {
		settings[i] = fmt.Sprintf("setting_%d: {type: string, description: %s}", i, strings.Repeat("It changes the layout. ", 8))
	}
	return `{content: {application/json: {schema: {type: object, properties: {` +
		`title: {type: string, description: The title that visitors see.}, ` +
		`layout: {type: object, properties: {` + strings.Join(settings, ", ") + `}}}}}}}`
}

// gallery is the API of that document.
type gallery struct {
	requestLog // each as "METHOD /path body"
	url        string
}

func startGallery(t *testing.T) *gallery {
	photos := make([]string, galleryPhotos)
	for i := range photos {
		photos[i] = fmt.Sprintf(`{"number":%d,"title":"A \"photo\""}`, i+1)
	}
	pixel, err := base64.StdEncoding.DecodeString(pixelPNG)
	if err != nil {
		t.Fatal(err)
	}
	routes := http.NewServeMux()
	routes.Handle("GET /photos", replyWith("application/json", "["+strings.Join(photos, ",")+"]"))
	routes.Handle("GET /photos/latest", replyWith("application/json", `{"id":`+latestPhotoID+`}`))
	routes.Handle("/photos/{id}", replyWith("application/json", `{}`))
	routes.Handle("GET /preview", replyWith("image/png", string(pixel)))
	routes.Handle("GET /logo", replyWith("image/png", string(pixel)))
	routes.Handle("/catalogue", replyWith("application/pdf", largePDF()))
	routes.Handle("GET /guide", replyWith("audio/mpeg", largeSound()))

	g := &gallery{}
	g.url = startAPI(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a part of it fails the comparison
		g.add(strings.TrimSpace(fmt.Sprintf("%s %s %s", r.Method, r.URL, body)))
		if got := r.Header.Get("Authorization"); got != "Bearer "+galleryToken {
			t.Errorf("%s %s came with the credential %q", r.Method, r.URL, got)
		}
		routes.ServeHTTP(w, r)
	}))
	return g
}
