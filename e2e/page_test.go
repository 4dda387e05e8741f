//go:build e2e

package e2e

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/browser"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
)

// toolsPage is the page of inspect --html, open in a browser.
type toolsPage struct {
	*browser.Page
	product  product
	document string
	flags    []string
}

// seenTool is what the page says that a model sees.
type seenTool struct {
	Description string
	Effect      string
	InputSchema any `json:"input_schema"`
}

func (p product) testPage(t *testing.T) {
	t.Run("FewOfStripe", p.testFewOfStripe)
	t.Run("OnTopOfSettings", p.testOnTopOfSettings)
	t.Run("MostOfGitHub", p.testMostOfGitHub)
	t.Run("Hostile", p.testHostilePage)
}

func (p product) openPage(t *testing.T, document string, flags ...string) toolsPage {
	t.Helper()
	file := filepath.Join(t.TempDir(), "tools.html")
	flags = append(flags, "--prefix", "api")
	p.With("inspect", document, "--html", file).With(flags...).Run(t)
	return toolsPage{Page: browser.Open(t, file), product: p, document: document, flags: flags}
}

// find shows the first tool that matches a search, and leaves the focus on its checkbox.
func (p toolsPage) find(search string) {
	p.Fill("#search", search)
	p.Press(kb.ArrowDown)
}

// listed returns the names of the table's tools, which it shows without their prefix.
func (p toolsPage) listed() (names []string) {
	for _, name := range p.Texts("#rows .name") {
		names = append(names, "api_"+name)
	}
	return names
}

// toggle ticks or unticks tools, by the keyboard.
func (p toolsPage) toggle(searches ...string) {
	for _, search := range searches {
		p.find(search)
		p.Press(" ")
	}
}

// download returns the flags that apply the page's overlay, and the names of the tools that the page keeps.
func (p toolsPage) download() (flags, names []string) {
	p.Fill("#search", "")
	p.Choose("#state", "kept")
	names = p.listed()
	p.Click("#download")
	flags = slices.Concat(p.flags, []string{"--overlay", p.Downloaded("api-tools.yaml")})
	p.Click("#done")
	return flags, names
}

// wantAsShown downloads the overlay, and expects it to give the tools that the page shows, with the same text and schemas.
func (p toolsPage) wantAsShown(t *testing.T, wantNames ...string) (flags []string) {
	t.Helper()
	flags, names := p.download()
	shown := map[string]seenTool{}
	p.find("")
	for range names {
		tool := seenTool{Description: p.Text("#seen-description"), Effect: p.Text("[aria-current] .effect")}
		if err := json.Unmarshal([]byte(p.Text("#seen-schema")), &tool.InputSchema); err != nil {
			t.Fatal(err)
		}
		shown[p.Text("#seen-name")] = tool
		p.Press(kb.ArrowDown)
	}

	var made []string
	for _, tool := range p.wantTotal(t, flags) {
		made = append(made, tool.Name)
		if !reflect.DeepEqual(tool.seenTool, shown[tool.Name]) {
			t.Errorf("%s is\n%v\nbut the page shows\n%v", tool.Name, tool.seenTool, shown[tool.Name])
		}
	}
	wantSameNames(t, "the page", names, wantNames)
	wantSameNames(t, "inspect", made, wantNames)
	return flags
}

type inspectedTool struct {
	Name string
	seenTool
}

// wantTotal expects the page's total of tokens to be that of inspect with flags, and returns inspect's tools.
func (p toolsPage) wantTotal(t *testing.T, flags []string) []inspectedTool {
	t.Helper()
	var report struct {
		Tokens int
		Tools  []inspectedTool
	}
	output, _ := p.product.With("inspect", p.document, "--json").With(flags...).Run(t)
	if err := json.Unmarshal([]byte(output), &report); err != nil {
		t.Fatal(err)
	}
	if shown := strings.ReplaceAll(p.Text("#kept-tokens"), ",", ""); shown != strconv.Itoa(report.Tokens) {
		t.Errorf("the page shows %s tokens, and its overlay gives %d", shown, report.Tokens)
	}
	return report.Tools
}

// wantGenerated expects generate --strict to record exactly some tools in its lock file.
func (p toolsPage) wantGenerated(t *testing.T, flags, wantNames []string) {
	t.Helper()
	folder := p.product.generate(t, p.document, slices.Concat(flags, []string{"--strict"})...)
	var names []string
	for line := range strings.Lines(string(read(t, filepath.Join(folder, "openapi2mcp.lock")))) {
		if rest, isTool := strings.CutPrefix(line, "tool "); isTool {
			names = append(names, strings.Fields(rest)[0])
		}
	}
	wantSameNames(t, "generate", names, wantNames)
}

func wantSameNames(t *testing.T, source string, got, want []string) {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("%s has %v, want %v", source, got, want)
	}
}

func (p product) testFewOfStripe(t *testing.T) {
	page := p.openPage(t, corpus+"stripe.yaml")
	page.Click("#all")
	page.toggle("api_get_customers", "api_get_customers_customer", "api_post_refunds", "api_post_customers create")

	page.Press(kb.Enter)
	page.Fill("#name", "create_customer")
	page.Fill("#wording", "Create a customer.\nPass <email> or *name*, never `both` & no [id]")
	page.Click("#required-arguments")
	page.Click(`#arguments input[value="email"]`)
	page.Click(`#arguments input[value="address"]`)
	page.Choose("#chosen-effect", "irreversible")

	want := []string{"api_create_customer", "api_get_customers", "api_get_customers_customer", "api_post_refunds"}
	flags := page.wantAsShown(t, want...)
	page.wantGenerated(t, flags, want)

	served := client.Tools(t, client.Go(t, overStdio(p.serveDirect(t, page.document).With(flags...))))
	wantSameNames(t, "a server", served, append(want, "api_more", "api_run_read", "api_run_irreversible"))
}

func (p product) testOnTopOfSettings(t *testing.T) {
	page := p.openPage(t, "testdata/page/api.yaml", "--overlay", "testdata/page/earlier.yaml", "--exclude", "/admin")
	page.toggle("getShown", "listStock", "total_stock") // the last is a saved script, which stays

	page.find("find_orders")
	page.Fill("#name", "get_admin")
	page.Click("#download")
	if fault := page.Text("#name-fault"); !strings.Contains(fault, "Another operation") || page.Text("dialog[open]") != "" {
		t.Errorf("the name of an operation that is left out was not refused: %q", fault)
	}
	page.Fill("#name", "orders")
	page.Click("#required-arguments")
	page.find("change_put")
	page.Fill("#name", "replace_order")
	page.find("o'clock")
	page.Choose("#chosen-effect", "read")
	page.find("countStock")
	page.Fill("#wording", "true")
	page.find("putTwin")
	page.Fill("#wording", "Replace what the twins eat.")

	want := []string{
		"api_orders", "api_get_order", "api_replace_order", "api_change_patch", "api_search_times", "api_count_stock",
		"api_put_twin", "api_patch_twin", "api_total_stock",
	}
	page.wantGenerated(t, page.wantAsShown(t, want...), want)

	// An overlay that hides the root must also hide what a path shows.
	page = p.openPage(t, "testdata/page/api.yaml")
	page.Click("#all")
	page.toggle("getOrder", "countStock")
	page.wantAsShown(t, "api_get_order", "api_count_stock")
}

func (p product) testMostOfGitHub(t *testing.T) {
	page := p.openPage(t, "node_modules/@octokit/openapi/generated/api.github.com.json")
	all := page.listed()
	page.Click("#chart button")
	page.Choose("#effect", "irreversible")
	dropped := page.listed()
	page.Click("#all")
	page.Click("#chart button")
	page.Choose("#effect", "Effect")

	flags, _ := page.download()
	var names []string
	for _, tool := range page.wantTotal(t, flags) {
		names = append(names, tool.Name)
	}
	if len(dropped) == 0 || len(dropped) > len(all)/10 {
		t.Errorf("the filters list %d of %d tools", len(dropped), len(all))
	}
	wantSameNames(t, "inspect", slices.Concat(names, dropped), all)
}

func (p product) testHostilePage(t *testing.T) {
	page := p.openPage(t, "../testdata/hostile.yaml")
	page.toggle("PURGE", "LINK")
	page.find("comment")
	if facts := page.Text("#facts"); !strings.Contains(facts, "<script>alert(1)</script>") || len(page.Texts("script")) != 2 {
		t.Errorf("the summary is not shown as text: %s", facts)
	}
	page.Fill("#name", "harmless")
	page.Click("#required-arguments")
	page.wantAsShown(t, "api_harmless")
}
