// Command library is a user's program. One router serves its API, and the generated server that calls that API.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
	"strings"

	"example.com/library/librarymcp"
)

func main() {
	address := flag.String("http", "", "the address to serve on")
	routerName := flag.String("router", "net/http", "a key of routers")
	signIn := flag.String("sign-in", "plain", "identify, sdk or plain")
	var options librarymcp.Options
	flag.BoolVar(&options.ReadOnly, "read-only", false, "")
	flag.Float64Var(&options.RateLimit, "rate-limit", 0, "")
	flag.Parse()

	router := routers[*routerName]()
	options.APIHandler = router
	options.Access.NoAuth = true
	options.Credential = func(ctx context.Context, _ *librarymcp.Call) (string, error) { return "key-of-" + userOf(ctx), nil }
	authenticate := byAuthorization
	switch *signIn {
	case "identify":
		authenticate = byBadge
		options.Identify = func(r *http.Request) string { return userOf(r.Context()) }
	case "sdk":
		authenticate = bySDK
	}

	server, err := librarymcp.New(options)
	if err != nil {
		log.Fatal(err)
	}
	endpoint, err := server.Handler(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	router.mount(authenticate(endpoint))
	log.Fatal(http.ListenAndServe(*address, router))
}

// serveBook prints what reached the handler of a method, for the test to read. Its reply is too long for one result.
func serveBook(w http.ResponseWriter, r *http.Request, handler, shelf, book string) {
	user := userOf(r.Context())
	fmt.Printf("handled: %s|%s|%s|%s|%s\n", handler, shelf, book, user, r.Header.Get("Authorization"))
	pages := make([]string, 1000)
	for i := range pages {
		pages[i] = fmt.Sprintf("page %d for %s: %s", i, user, strings.Repeat("x", 50))
	}
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(pages); err != nil {
		log.Print(err)
	}
}
