package credential

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/oauth2"
)

// loginVersion is the version of the format of a Login. Every later program must read each earlier version.
const loginVersion = 1

// ErrNewerLogin is the error for a login in a format that this program does not know.
var ErrNewerLogin = errors.New("a newer version of this program stored it; upgrade this one, or log out first")

// Login is what the login command stores. It holds all that a refresh needs, so a server needs no variable to use it.
type Login struct {
	Version int `json:"version"`
	// ID tells one login from the next. A refresh keeps it.
	ID string `json:"id"`
	// Origins are the only ones that get the access token.
	Origins []string `json:"origins"`
	// TokenURL issued the tokens. MetadataURL is that of the metadata that was read, if any.
	TokenURL    string `json:"token_url"`
	MetadataURL string `json:"metadata_url,omitempty"`
	// RefreshURL is the only one that gets the refresh token.
	RefreshURL string `json:"refresh_url"`

	// Scheme, Settings and ClientSecret are those of the Provider.
	Scheme       string             `json:"scheme,omitempty"`
	Settings     map[Setting]string `json:"settings"`
	ClientSecret string             `json:"client_secret,omitempty"`
	// Scopes were asked for.
	Scopes []string `json:"scopes,omitempty"`

	AccessToken  string    `json:"access_token"`
	RefreshToken string    `json:"refresh_token,omitempty"`
	Expiry       time.Time `json:"expiry,omitzero"`
}

// WithToken returns l with a token that has just been issued.
func (l Login) WithToken(token *oauth2.Token) *Login {
	l.AccessToken = token.AccessToken
	l.RefreshToken = token.RefreshToken
	l.Expiry = token.Expiry.UTC()
	return &l
}

func (l *Login) token() *oauth2.Token {
	return &oauth2.Token{AccessToken: l.AccessToken, RefreshToken: l.RefreshToken, Expiry: l.Expiry}
}

// LoginFile is the path of a stored Login. Any number of processes may use it at once: each change is made under its lock.
type LoginFile string

// NewLoginFile returns the file in folder for the servers that have a prefix and an API's base URL.
func NewLoginFile(folder, prefix string, server *url.URL) LoginFile {
	origin := sha256.Sum256([]byte(Origin(server)))
	return LoginFile(filepath.Join(folder, fmt.Sprintf("%s-%x.json", prefix, origin[:8])))
}

// Read returns nil if no login is stored.
func (f LoginFile) Read() (*Login, error) {
	content, err := f.content()
	if err != nil {
		return nil, err
	}
	return f.decode(content)
}

// content returns nothing if there is no file.
func (f LoginFile) content() ([]byte, error) {
	content, err := os.ReadFile(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

func (f LoginFile) decode(content []byte) (*Login, error) {
	if len(content) == 0 {
		return nil, nil
	}
	// A member of another type does not stop the decoding, so the version of any later format is found.
	var login Login
	err := json.Unmarshal(content, &login)
	isWhole := login.Version > 0 && login.AccessToken != ""
	switch {
	case login.Version > loginVersion:
		return nil, fmt.Errorf("the login in %s has version %d: %w", f, login.Version, ErrNewerLogin)
	case err != nil || !isWhole:
		return nil, fmt.Errorf("the login in %s is damaged", f)
	}
	return &login, nil
}

// Write stores a login in place of any other, where only this user can read it.
// When it returns, each running server's next call uses the login.
func (f LoginFile) Write(ctx context.Context, login *Login) error {
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o700); err != nil {
		return err
	}
	unlock, err := f.lock(ctx)
	if err != nil {
		return err
	}
	_, err = f.replace(*login)
	unlock()
	if err == nil {
		time.Sleep(lookInterval)
	}
	return err
}

// replace returns what it has written. The caller holds the lock.
func (f LoginFile) replace(login Login) ([]byte, error) {
	login.Version = loginVersion
	content, err := json.MarshalIndent(login, "", "  ")
	if err != nil {
		return nil, err
	}
	content = append(content, '\n')
	return content, replaceFile(string(f), content)
}

// Remove deletes the login, and reports whether there was one. It waits for a refresh, which would store it again.
func (f LoginFile) Remove(ctx context.Context) (existed bool, err error) {
	unlock, err := f.lock(ctx)
	if err != nil {
		return false, err
	}
	defer unlock()
	content, err := f.content()
	if err != nil || len(content) == 0 {
		return false, err
	}
	if os.Remove(string(f)) != nil {
		// Windows does not remove a file that is open, as this one is for its lock.
		return true, os.Truncate(string(f), 0)
	}
	return true, nil
}

// lock waits for the file's lock. It goes on without one if there is no file yet, or the file system has no locks.
func (f LoginFile) lock(ctx context.Context) (unlock func(), err error) {
	unlock, err = lockFile(ctx, string(f))
	switch {
	case err == nil:
		return unlock, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("another process did not release %s in time", f)
	}
	return func() {}, nil
}
