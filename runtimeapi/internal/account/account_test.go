package account_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/account"
)

func calls(tools ...string) (all account.Calls) {
	for i, tool := range tools {
		all.Add(tool, tool+strconv.Itoa(i))
	}
	return all
}

func TestSentences(t *testing.T) {
	for name, c := range map[string]struct {
		account account.Account
		want    []string
	}{
		"nothing": {account.Account{}, []string{"No change was made."}},
		"sent":    {account.Account{Sent: calls("a", "b", "a")}, []string{"Already sent, so do not repeat: 2 × a, 1 × b. The last was a2."}},
		"failed": {
			account.Account{Failed: calls(strings.Fields("a a a a a a a")...)},
			[]string{"Failed, and changed nothing: 7 × a (a0; a1; a2; a3; a4; and 2 more).", "No change was made."},
		},
		"unknown": {account.Account{Unknown: calls("a")}, []string{"Outcome unknown, so check with a read before you repeat: 1 × a (a0)."}},
	} {
		if diff := cmp.Diff(c.want, c.account.Sentences()); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestJSON(t *testing.T) {
	none := calls()
	some := calls("b", "a", "b")
	if none.JSON() != "" || some.JSON() != `{"b":2,"a":1}` || some.Total() != 3 {
		t.Errorf("got %q and %q", none.JSON(), some.JSON())
	}
}
