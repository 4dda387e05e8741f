package tool_test

import (
	"fmt"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// withMembers returns an operation whose one argument is an object with count described members.
func withMembers(count int, ownDescription string) *catalog.Operation {
	members := make([]string, count)
	for i := range members {
		members[i] = fmt.Sprintf(`"m%d":{"type":"string","description":"Nested. %sLast."}`, i, strings.Repeat("More words. ", 20))
	}
	text := `{"type":"object","properties":{` + strings.Join(members, ",") + `},"description":"` + ownDescription + `"}`
	return &catalog.Operation{Arguments: []catalog.Argument{{Name: "a", Schema: text}}}
}

func TestInputShedsDescriptionsWhereStructureAllows(t *testing.T) {
	presenter := tool.Presenter{Decoder: schema.NewDecoder(nil)}
	long := "Own. " + strings.Repeat("Some words. ", 200) + "End."
	for name, c := range map[string]struct {
		members int
		own     string
		fits    bool
		want    []string
	}{
		"what fits is whole":          {10, "Own.", true, []string{"Own.", "Last."}},
		"nested ones are shortened":   {20, "Own.", true, []string{"Own.", "Nested.", "!Last."}},
		"then they go":                {90, long, true, []string{"End.", "!Nested."}},
		"then its own is shortened":   {150, long, true, []string{"Own.", "!End."}},
		"a large structure keeps all": {250, long, false, []string{"End."}},
	} {
		t.Run(name, func(t *testing.T) {
			text, pruned := presenter.Input(withMembers(c.members, c.own))
			h.Contains(t, text, append(c.want, fmt.Sprintf(`"m%d"`, c.members-1))...)
			if fits := len(text) <= schema.PreferredBytes; fits != c.fits || pruned != nil {
				t.Errorf("got %d bytes, without %q", len(text), pruned)
			}
		})
	}
}

func TestInputInResultKeepsWhatTheLimitAllows(t *testing.T) {
	op := withMembers(45, "Own.")
	for maxResult, want := range map[int]string{39000: "Last.", 11000: "!Last."} {
		text, _ := tool.Presenter{Decoder: schema.NewDecoder(nil), MaxResult: maxResult}.InputInResult(op, 2000)
		h.Contains(t, text, "Nested.", want)
		if len(text)+2000 > maxResult {
			t.Errorf("got %d bytes for a result of %d", len(text), maxResult)
		}
	}
}
