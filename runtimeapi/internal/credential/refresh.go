package credential

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// refreshToken is an OAuth 2 refresh token, which each use may replace. Other processes may share its file.
// It is not safe for concurrent use.
type refreshToken struct {
	variable string
	logger   *slog.Logger
	value    string
	file     string // or ""
	inFile   string // what the file held when it was last read or written
}

// newRefreshToken returns nil if neither variable nor its _FILE twin is set.
func newRefreshToken(env *Environment, variable string, logger *slog.Logger) *refreshToken {
	value := env.Secret(variable)
	if value == "" {
		return nil
	}
	r := &refreshToken{variable: variable, logger: logger, value: value, inFile: value}
	// A pipe, such as a shell's <(command), can be neither read again nor written.
	file := env.Getenv(variable + "_FILE")
	if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
		r.file = file
	}
	return r
}

// trade gets an access token, and keeps the refresh token that comes with it.
func (r *refreshToken) trade(ctx context.Context, client clientcredentials.Config) (*oauth2.Token, error) {
	if r.file != "" {
		unlock, err := lockFile(ctx, r.file)
		switch {
		case err == nil:
			defer unlock()
		case ctx.Err() != nil:
			return nil, fmt.Errorf("another process did not release %s_FILE in time", r.variable)
		default:
			r.logger.Warn("the refresh token's file cannot be locked, so no other process should use it", "cause", err)
		}
		r.load()
	}

	token, err := tradeRefreshToken(ctx, client, r.value)
	if err != nil {
		return nil, err
	}
	if token.RefreshToken != r.value {
		r.value = token.RefreshToken
		if err := r.save(); err != nil {
			r.logger.Warn("the refresh token was rotated, and the new one will be lost when this server stops", "cause", err)
		}
	}
	return token, nil
}

// tradeRefreshToken asks for an access token. Its answer holds refreshToken again, unless that was rotated.
func tradeRefreshToken(ctx context.Context, client clientcredentials.Config, refreshToken string) (*oauth2.Token, error) {
	// The wait for a lock must not shorten the time for an answer that cannot be asked for again.
	ctx, cancel := detach(ctx)
	defer cancel()
	client.Scopes = nil // the token keeps those of its login
	return requestToken(ctx, client, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {refreshToken}}, refreshToken)
}

// load takes the file's token if someone else has changed it. One that is unchanged may be older than ours, after a failed save.
func (r *refreshToken) load() {
	value, err := readSecretFile(r.file)
	if err == nil && value != r.inFile {
		r.value = value
		r.inFile = value
	}
}

func (r *refreshToken) save() error {
	if r.file == "" {
		return fmt.Errorf("%s_FILE names no file to keep it in", r.variable)
	}
	if err := replaceFile(r.file, []byte(r.value+"\n")); err != nil {
		return err
	}
	r.inFile = r.value
	return nil
}

// replaceFile changes a file's content, in one step where it can.
func replaceFile(path string, content []byte) error {
	// Replacing a link would leave the spent token to those who reach the file by another name.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temporary := path + ".new"
	if os.WriteFile(temporary, content, 0o600) == nil && os.Rename(temporary, path) == nil {
		return nil
	}
	// A file that is mounted alone, or is open on Windows, can be written but not replaced.
	_ = os.Remove(temporary)
	return overwriteFile(path, content)
}

// overwriteFile does not empty the file first. The disk may be full, and the old content would then be lost with the new.
func overwriteFile(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if _, err = file.Write(content); err == nil {
		err = file.Truncate(int64(len(content)))
	}
	return errors.Join(err, file.Close())
}
