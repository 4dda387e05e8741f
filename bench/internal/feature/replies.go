package feature

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/tracker"
)

// Replies returns the cases of the features that shape one reply.
func Replies() []Case {
	return []Case{
		plainRead(size1KB()), plainRead(size30KB()), plainRead(size300KB()), plainRead(size3MB()),
		heldPart(size300KB(), byNext()), heldPart(size3MB(), byNext()),
		heldPart(size300KB(), byMore()), heldPart(size3MB(), byMore()),
		selectedFields(size30KB()), selectedFields(size3MB()),
		redacted(size30KB()), redacted(size3MB()),
		saved(size30KB()), saved(size3MB()),
	}
}

func plainReadName(s size) string {
	if s.tickets > size30KB().tickets {
		return "Read that is cut and held, " + s.name
	}
	return "Read, " + s.name
}

// read returns a case that Server.Do has too, and that is compared with a plain read of the same size.
func read(feature string, s size, prepare func(context.Context, Server) (Job, error)) Case {
	return Case{Name: feature + ", " + s.name, Baseline: plainReadName(s), ByDo: true, Credentials: tokenCredentials(), Prepare: prepare}
}

func plainRead(s size) Case {
	return Case{
		Name:        plainReadName(s),
		ByDo:        true,
		Credentials: tokenCredentials(),
		Prepare: func(ctx context.Context, server Server) (Job, error) {
			want := itemsOf(toJSON(tracker.Tickets(0, s.tickets)))
			return checkedCall(ctx, server, listTool, s.arguments(), want.checkStart), nil
		},
	}
}

// continuation is a way to read on in a held reply.
type continuation struct {
	name, tool string
	arguments  func(last Result) string
}

func byNext() continuation {
	return continuation{"`next`", listTool, func(last Result) string { return last.Next }}
}

func byMore() continuation {
	return continuation{"`_more`", "api_more", func(last Result) string { return `{"held":` + last.Held + `}` }}
}

// heldPart's job reads one further part of a held reply. After the last part, it goes back to the second.
func heldPart(s size, way continuation) Case {
	return Case{
		Name:        "A further part by " + way.name + ", of " + s.name,
		Baseline:    plainReadName(size30KB()),
		Credentials: tokenCredentials(),
		Prepare: func(ctx context.Context, server Server) (Job, error) {
			first, err := server.Call(ctx, listTool, s.arguments())
			if err != nil {
				return nil, err
			}
			afterFirst, err := itemsOf(toJSON(tracker.Tickets(0, s.tickets))).after(first)
			if err != nil {
				return nil, err
			}
			var last Result
			var rest items
			return func() (err error) {
				if rest == "" {
					last = first
					rest = afterFirst
				}
				if last, err = server.Call(ctx, way.tool, way.arguments(last)); err != nil {
					return err
				}
				rest, err = rest.after(last)
				return err
			}, nil
		},
	}
}

func selectedFields(s size) Case {
	type author struct {
		Name string `json:"name"`
	}
	type selection struct {
		ID     int    `json:"id"`
		Title  string `json:"title"`
		Author author `json:"author"`
	}
	return read("`_fields`", s, func(ctx context.Context, server Server) (Job, error) {
		var selected []selection
		for _, t := range tracker.Tickets(0, s.tickets) {
			selected = append(selected, selection{ID: t.ID, Title: t.Title, Author: author{Name: t.Author.Name}})
		}
		arguments := fmt.Sprintf(`{"size":%d,"_fields":["items.id","items.title","items.author.name"]}`, s.tickets)
		return checkedCall(ctx, server, listTool, arguments, itemsOf(toJSON(selected)).checkStart), nil
	})
}

func redacted(s size) Case {
	return read("`redact`", s, func(ctx context.Context, server Server) (Job, error) {
		tickets := tracker.Tickets(0, s.tickets)
		for i := range tickets {
			tickets[i].Author.Email = ""
			for j := range tickets[i].Assignees {
				tickets[i].Assignees[j].Email = ""
			}
		}
		return checkedCall(ctx, server, "api_list_redacted_tickets", s.arguments(), itemsOf(toJSON(tickets)).checkStart), nil
	})
}

func saved(s size) Case {
	const name = "tickets.json"
	return read("`_save`", s, func(ctx context.Context, server Server) (Job, error) {
		want := tracker.Reply(s.tickets, tracker.Tickets(0, s.tickets))
		checkAndRemove := func(Result) error {
			file := filepath.Join(server.Files, name)
			content, err := os.ReadFile(file)
			if err == nil && !bytes.Equal(content, want) {
				err = errors.New("the file is not what the API sent")
			}
			return errors.Join(err, os.Remove(file))
		}
		return checkedCall(ctx, server, listTool, fmt.Sprintf(`{"size":%d,"_save":%q}`, s.tickets, name), checkAndRemove), nil
	})
}
