package tracker

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"time"
)

// Ticket is an item of a reply. Its JSON takes about 1,250 bytes.
type Ticket struct {
	ID        int        `json:"id"`
	URL       string     `json:"url"`
	Title     string     `json:"title"`
	State     string     `json:"state"`
	Author    Person     `json:"author"`
	Assignees []Person   `json:"assignees"`
	Labels    []Label    `json:"labels"`
	Comments  int        `json:"comments"`
	Estimate  float64    `json:"estimate"`
	CreatedAt time.Time  `json:"created_at"`
	ClosedAt  *time.Time `json:"closed_at"`
	// Reaction is an emoji in two escapes, as an API that sends only ASCII writes it.
	Reaction json.RawMessage `json:"reaction,omitempty"`
	Body     string          `json:"body"`
}

// Person is the author of a ticket, or someone who works on it.
type Person struct {
	ID        int    `json:"id"`
	Name      string `json:"name"`
	Email     string `json:"email,omitempty"`
	AvatarURL string `json:"avatar_url"`
	Admin     bool   `json:"admin"`
}

// Label is a tag on a ticket.
type Label struct {
	Name  string `json:"name"`
	Color string `json:"color"`
}

// Tickets returns count tickets from the one with the index first. An index always gives the same ticket.
func Tickets(first, count int) []Ticket {
	tickets := make([]Ticket, count)
	for i := range tickets {
		tickets[i] = newTicket(first + i)
	}
	return tickets
}

func newTicket(index int) Ticket {
	random := rand.New(rand.NewPCG(uint64(index), 0))
	id := 100_000 + index
	t := Ticket{
		ID:        id,
		URL:       fmt.Sprintf("https://tracker.example.com/api/v3/projects/billing/tickets/%d?view=full&lang=en", id),
		Title:     strings.TrimSpace(sentences(random, 1)),
		State:     "open",
		Author:    newPerson(random),
		Assignees: []Person{},
		Labels:    []Label{},
		Comments:  random.IntN(40),
		Estimate:  float64(random.IntN(80)) / 4,
		CreatedAt: time.Unix(1_700_000_000+random.Int64N(60_000_000), 0).UTC(),
		Body:      sentences(random, 200+random.IntN(560)),
	}
	for range random.IntN(3) {
		t.Assignees = append(t.Assignees, newPerson(random))
	}
	for range random.IntN(4) {
		t.Labels = append(t.Labels, Label{Name: fmt.Sprint("area/", random.IntN(30)), Color: fmt.Sprintf("%06x", random.IntN(1<<24))})
	}
	if random.IntN(2) == 0 {
		t.State = "closed"
		t.ClosedAt = new(t.CreatedAt.Add(36 * time.Hour))
	}
	if random.IntN(10) == 0 {
		t.Reaction = json.RawMessage(`"\ud83d\udc4d"`)
	}
	return t
}

func newPerson(random *rand.Rand) Person {
	names := []string{"Support team", "Équipe de nuit", "Qualitätssicherung", "開発チーム", "Release bot"}
	id := 1000 + random.IntN(9_000_000)
	return Person{
		ID:        id,
		Name:      names[random.IntN(len(names))],
		Email:     fmt.Sprintf("user%d@example.com", id),
		AvatarURL: fmt.Sprintf("https://avatars.example.com/u/%d?v=4", id),
		Admin:     random.IntN(10) == 0,
	}
}

// Comment returns a text of about length bytes. It ends in its own checksum, by which the API knows that it came whole.
func Comment(length int) string {
	text := sentences(rand.New(rand.NewPCG(0, 0)), length)
	return text + checksum(text)
}

func isComment(text string) bool {
	end := len(text) - len(checksum(""))
	return end > 0 && text[end:] == checksum(text[:end])
}

func checksum(text string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text))) }

func sentences(random *rand.Rand, length int) string {
	choices := []string{
		"The invoice total is wrong when a discount applies to more than one line. ",
		"It happens on every second request since the last deployment. ",
		"We expected the export to finish within a minute, and it took almost an hour. ",
		"Steps to reproduce:\r\n\r\n1. Open the settings\r\n2. Press \"Save\"\r\n",
		"The log says: `open C:\\data\\cache.db: access is denied`\n",
		"See <https://docs.example.com/errors?code=409&lang=en> for the details. ",
		"La réponse arrive après 30 s, ce qui dépasse le délai prévu. ",
		"保存ボタンを押すとエラーになります。",
		"Thanks, that works for me 🎉 ",
		"This is a duplicate of an older ticket, which has a workaround. ",
	}
	var text strings.Builder
	for text.Len() < length {
		text.WriteString(choices[random.IntN(len(choices))])
	}
	return text.String()
}
