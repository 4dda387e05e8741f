package credential_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

// issuer is a token endpoint that takes a second to answer, and takes each refresh token once.
type issuer struct {
	mu     sync.Mutex
	issued int
	form   string // of the last request
}

func (i *issuer) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	i.answer(w, r)
	time.Sleep(time.Second)
	return w.Result(), r.Context().Err()
}

func (i *issuer) answer(w http.ResponseWriter, r *http.Request) {
	i.mu.Lock()
	defer i.mu.Unlock()
	given := r.FormValue("refresh_token")
	i.form = r.Form.Encode()
	if given != "" && given != fmt.Sprint("refresh-token-", i.issued) {
		http.Error(w, "unknown: "+given, http.StatusBadRequest)
		return
	}
	i.issued++
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"access_token":"access-token-%d","refresh_token":"refresh-token-%[1]d","expires_in":3600}`, i.issued)
}

func (i *issuer) store(t *testing.T, env variables) *credential.Store {
	t.Helper()
	config := config(env)
	config.Client = &http.Client{Transport: i}
	return newStore(t, config)
}

func wantToken(t *testing.T, store *credential.Store, call credential.Call, number int) credential.Authorizer {
	t.Helper()
	got, authorizer, err := authorize(t.Context(), store, call)
	if want := fmt.Sprint("Bearer access-token-", number); err != nil || got != want {
		t.Fatalf("got %q, %v; want %q", got, err, want)
	}
	return authorizer
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if content, err := os.ReadFile(path); string(content) != want {
		t.Errorf("the file holds %q, want %q; %v", content, want, err)
	}
}

func TestAccessTokensAreKeptUntilTheyExpireOrAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		endpoint := &issuer{}
		store := endpoint.store(t, variables{"AUTH_OAUTH_CLIENT_ID": "app", "AUTH_OAUTH_CLIENT_SECRET": "s"})
		wantToken(t, store, credential.Call{}, 1)
		time.Sleep(59 * time.Minute)
		wantToken(t, store, credential.Call{}, 1)
		time.Sleep(45 * time.Second)
		if !wantToken(t, store, credential.Call{}, 2).Refused(nil) {
			t.Error("a token that was refused cannot be renewed")
		}
		secrets := wantToken(t, store, credential.Call{}, 3).Secrets()
		if text, _ := secrets.Hide("access-token-1 access-token-3 refresh-token-3"); strings.Contains(text, "token") {
			t.Errorf("not all are masked: %s", text)
		}

		op := &catalog.Operation{Security: []catalog.Requirement{{Schemes: []string{"oauth"}, Scopes: []string{"write"}}}}
		if wantToken(t, store, credential.Call{Operation: op}, 4); !strings.Contains(endpoint.form, "scope=write") {
			t.Errorf("asked with %s", endpoint.form)
		}
	})
}

func TestEachCallerHasAnExchangedTokenOfTheirOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		endpoint := &issuer{}
		config := config(nil)
		config.Client = &http.Client{Transport: endpoint}
		config.Exchange = credential.Exchange{URL: "https://issuer.test", Audience: "api"}
		store := newStore(t, config)
		wantToken(t, store, credential.Call{CallerToken: "ann"}, 1)
		wantToken(t, store, credential.Call{CallerToken: "bob"}, 2)
		if _, masked := wantToken(t, store, credential.Call{CallerToken: "ann"}, 1).Secrets().Hide("access-token-1"); !masked {
			t.Error("the token is not masked")
		}
		if !strings.Contains(endpoint.form, "audience=api") || !strings.Contains(endpoint.form, "subject_token=bob") {
			t.Errorf("asked with %s", endpoint.form)
		}
		if got, _, err := authorize(t.Context(), store, credential.Call{CallerToken: "access-token-3"}); err == nil {
			t.Errorf("the caller's own token is passed on: %s", got)
		}
	})
}

func TestStoresShareARefreshTokenFile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		endpoint := &issuer{}
		file := writeFile(t, "refresh-token-0")
		names := []string{file, file, filepath.Join(t.TempDir(), "link")}
		if err := os.Symlink(file, names[2]); err != nil {
			names[2] = file // Windows needs a privilege for links
		}
		var stores []*credential.Store
		for _, name := range names {
			stores = append(stores, endpoint.store(t, variables{"AUTH_OAUTH_REFRESH_TOKEN_FILE": name}))
		}
		for range 2 {
			var calls sync.WaitGroup
			for _, store := range append(stores, stores...) {
				calls.Go(func() {
					if _, _, err := authorize(t.Context(), store, credential.Call{}); err != nil {
						t.Error(err)
					}
				})
			}
			calls.Wait()
			time.Sleep(time.Hour)
		}
		wantFile(t, file, "refresh-token-6\n")
	})
}

func TestARotatedTokenOutlivesItsCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		file := writeFile(t, "refresh-token-0")
		store := new(issuer).store(t, variables{"AUTH_OAUTH_REFRESH_TOKEN_FILE": file})
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if _, _, err := authorize(ctx, store, credential.Call{}); err == nil {
			t.Fatal("the call did not end before its token came")
		}
		store.WaitForRefreshes()
		wantFile(t, file, "refresh-token-1\n")
	})
}

func TestARotatedTokenIsKeptWhereItCannotBeSaved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		file := writeFile(t, "refresh-token-0")
		store := new(issuer).store(t, variables{"AUTH_OAUTH_REFRESH_TOKEN_FILE": file})
		must(t, os.RemoveAll(filepath.Dir(file)))
		wantToken(t, store, credential.Call{}, 1).Refused(nil)

		must(t, os.Mkdir(filepath.Dir(file), 0o700))
		must(t, os.WriteFile(file, []byte("refresh-token-0"), 0o600))
		wantToken(t, store, credential.Call{}, 2)
		wantFile(t, file, "refresh-token-2\n")
	})
}

func TestATokenFileThatCannotBeReplacedIsOverwritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		file := writeFile(t, "refresh-token-0\n\n\n")
		must(t, os.MkdirAll(filepath.Join(file+".new", "in the way"), 0o700))
		wantToken(t, new(issuer).store(t, variables{"AUTH_OAUTH_REFRESH_TOKEN_FILE": file}), credential.Call{}, 1)
		wantFile(t, file, "refresh-token-1\n")
	})
}

func TestATokenEndpointsErrorIsMasked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := new(issuer).store(t, variables{"AUTH_OAUTH_REFRESH_TOKEN": "a-spent-token"})
		_, _, err := authorize(t.Context(), store, credential.Call{})
		if err == nil || !strings.Contains(err.Error(), "unknown: __MASKED") {
			t.Errorf("got %v", err)
		}
	})
}
