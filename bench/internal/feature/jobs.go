package feature

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf16"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/tracker"
)

// Jobs returns the cases of scripts, and of reading every page.
func Jobs() []Case {
	return []Case{
		emptyScript(),
		callsInScript(size1KB(), 400), callsInScript(size30KB(), 100), callsInScript(size3MB(), 1),
		heldInScript(size300KB()), heldInScript(size3MB()),
		pagesInScript(5), pagesInScript(100),
		pagesByDo(5), pagesByDo(100),
	}
}

// sumFunction is JavaScript that reads a number and a string of each ticket of a reply. sum does the same in Go.
const sumFunction = `const sum = (reply) => reply.items.reduce((total, t) => total + t.comments + t.body.length, 0);`

func sum(tickets []tracker.Ticket) int {
	total := 0
	for _, t := range tickets {
		total += t.Comments + len(utf16.Encode([]rune(t.Body)))
	}
	return total
}

// scriptJob returns the job that runs a script, which must return want.
func scriptJob(ctx context.Context, server Server, source string, want int) Job {
	return checkedCall(ctx, server, "api_run_read", toJSON(map[string]string{"script": source}), func(result Result) error {
		if result.Data != fmt.Sprint(want) {
			return fmt.Errorf("the script returned %.200s, not %d", result.Data, want)
		}
		return nil
	})
}

func emptyScript() Case {
	return Case{
		Name:        "Script with no call",
		Credentials: tokenCredentials(),
		Prepare: func(ctx context.Context, server Server) (Job, error) {
			return scriptJob(ctx, server, "return 1", 1), nil
		},
	}
}

func callsInScript(s size, calls int) Case {
	return Case{
		Name:        fmt.Sprintf("Each call in a script of %d, %s", calls, s.name),
		Baseline:    plainReadName(s),
		Calls:       calls,
		Credentials: tokenCredentials(),
		Prepare: func(ctx context.Context, server Server) (Job, error) {
			source := fmt.Sprintf(`%s let total = 0; for (let i = 0; i < %d; i++) total += sum(await call(%q, %s)); return total`,
				sumFunction, calls, listTool, s.arguments())
			return scriptJob(ctx, server, source, calls*sum(tracker.Tickets(0, s.tickets))), nil
		},
	}
}

func heldInScript(s size) Case {
	return Case{
		Name:        "Script with `held()`, " + s.name,
		Credentials: tokenCredentials(),
		Prepare: func(ctx context.Context, server Server) (Job, error) {
			first, err := server.Call(ctx, listTool, s.arguments())
			if err != nil {
				return nil, err
			}
			source := fmt.Sprintf(`%s return sum(await held(%s))`, sumFunction, first.Held)
			return scriptJob(ctx, server, source, sum(tracker.Tickets(0, s.tickets))), nil
		},
	}
}

// pagesOf30KB returns the number of tickets that fill some pages, and the arguments of the first page.
func pagesOf30KB(pages int) (tickets int, arguments string) {
	perPage := size30KB().tickets
	return pages * perPage, fmt.Sprintf(`{"size":%d,"per_page":%d}`, pages*perPage, perPage)
}

func pagesName(pages int) string {
	return fmt.Sprintf("Each of %d pages by `pages()` or `Next`, 30 KB", pages)
}

func pagesInScript(pages int) Case {
	return Case{
		Name:        pagesName(pages),
		Baseline:    plainReadName(size30KB()),
		Calls:       pages,
		Credentials: tokenCredentials(),
		Prepare: func(ctx context.Context, server Server) (Job, error) {
			tickets, arguments := pagesOf30KB(pages)
			source := fmt.Sprintf(`%s return (await pages(%q, %s)).reduce((total, page) => total + sum(page), 0)`,
				sumFunction, listTool, arguments)
			return scriptJob(ctx, server, source, sum(tracker.Tickets(0, tickets))), nil
		},
	}
}

func pagesByDo(pages int) Case {
	return Case{
		Name:        pagesName(pages),
		Calls:       pages,
		ByDo:        true,
		ByDoOnly:    true,
		Credentials: tokenCredentials(),
		Prepare: func(ctx context.Context, server Server) (Job, error) {
			tickets, arguments := pagesOf30KB(pages)
			want := itemsOf(toJSON(tracker.Tickets(0, tickets)))
			return func() error { return readEveryPage(ctx, server, arguments, want) }, nil
		},
	}
}

func readEveryPage(ctx context.Context, server Server, arguments string, want items) error {
	for arguments != "" {
		page, err := server.Call(ctx, listTool, arguments)
		if err != nil {
			return err
		}
		if want, err = want.after(page); err != nil {
			return err
		}
		arguments = page.Next
	}
	if want != "" {
		return errors.New("the pages end before the items do")
	}
	return nil
}
