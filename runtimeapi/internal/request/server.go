package request

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// ServerURL returns the base URL of requests: the document's, or else override,
// which keeps the document's path if it has none of its own.
func ServerURL(documented, override string) (*url.URL, error) {
	server, err := url.Parse(documented)
	if override == "" {
		if err != nil || !isWeb(server) {
			return nil, fmt.Errorf("the document names no usable server (it gives %q); set --base-url", documented)
		}
		return server, nil
	}
	base, baseErr := url.Parse(override)
	switch {
	case baseErr != nil, !isWeb(base), !onlyOriginAndPath(base):
		return nil, errors.New("--base-url must be an http or https URL with no user, query or fragment, like https://api.example.com/v1")
	case base.Path != "" && base.Path != "/":
		return base.JoinPath(), nil
	case err != nil || strings.Contains(server.Path, "{"):
		return nil, fmt.Errorf("the document's server %q has a variable with no value; give --base-url its path too", documented)
	}
	base.Path = server.Path
	base.RawPath = server.RawPath
	return base, nil
}

func isWeb(u *url.URL) bool {
	isHTTP := u.Scheme == "http" || u.Scheme == "https"
	return isHTTP && u.Hostname() != "" && !strings.Contains(u.Path, "{")
}

func onlyOriginAndPath(u *url.URL) bool { return u.User == nil && u.RawQuery == "" && u.Fragment == "" }
