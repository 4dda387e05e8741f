package credential

import (
	"fmt"
	"maps"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/shellword"
)

// needsLogin adds to cause what the person should run.
func (s *storedLogin) needsLogin(cause error) error {
	p, _ := s.provider()
	return fmt.Errorf("%w. %s", cause, s.request(p))
}

// provider returns the provider to log in to: that of the latest login, or else the first that offers one.
func (s *storedLogin) provider() (p Provider, offersLogin bool) {
	if latest := s.latest().provider; latest != nil {
		return *latest, true
	}
	index := slices.IndexFunc(s.providers, Provider.OffersLogin)
	return s.providers[max(index, 0)], index >= 0
}

// request asks for a login. Its command carries the settings as flags, as the person's terminal lacks the server's variables.
func (s *storedLogin) request(p Provider) string {
	words := slices.Clone(s.config.Command)
	if len(s.providers) > 1 {
		words = append(words, "--scheme", p.Scheme.Name)
	}
	for _, setting := range slices.Sorted(maps.Keys(p.Chosen)) {
		words = append(words, "--"+string(setting), p.Chosen[setting])
	}
	var needs string
	switch {
	case p.Chosen[ClientID] == "":
		words = append(words, "--"+string(ClientID), "ID")
		needs = ", where ID is that of an OAuth application registered with the provider"
	case p.ClientSecret != "" || s.latest().hadClientSecret:
		needs = ", with " + p.secretVariable() + " set"
	}
	return "Ask the user to log in by running `" + shellword.Line(words) + "` in a terminal" + needs + ". Then call again."
}
