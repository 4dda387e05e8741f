package folder

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/templates"
)

const (
	// RecordName is the file that records what was generated.
	RecordName    = "openapi2mcp.lock"
	recordVersion = 1
)

// record has a line for each file, so that only those are ever removed, and several for each tool, so that drift and renames
// can be named. The first release wrote only the file and tool lines, and skips the others.
type record struct {
	stamp Stamp
	files map[string][]string // the digests of a file that can carry no marker
	tools map[string]Signature
}

func parseRecord(content string) (record, error) {
	r := record{files: map[string][]string{}, tools: map[string]Signature{}}
	for line := range strings.Lines(content) {
		switch fields := strings.Fields(line); {
		case len(fields) == 2 && fields[0] == "version" && fields[1] != strconv.Itoa(recordVersion):
			return r, fmt.Errorf("%s is of version %s, from a newer openapi2mcp; upgrade this one", RecordName, fields[1])
		case len(fields) >= 2 && fields[0] == "generator":
			r.stamp.Generator = strings.Join(fields[1:], " ")
		case len(fields) == 3 && fields[0] == "form":
			r.stamp.Form = Form{Package: fields[1], Runtime: fields[2]}
		case len(fields) >= 2 && fields[0] == "file":
			r.files[fields[1]] = append(r.files[fields[1]], fields[2:]...)
		case len(fields) >= 5 && fields[0] == "tool":
			r.tools[fields[1]] = Signature{
				Effect:      catalog.Effect(fields[2]),
				Destructive: fields[3] == "destructive",
				Digest:      fields[4],
				Required:    fields[5:],
			}
		case len(fields) >= 3:
			r.addToTool(fields[0], fields[1], fields[2:])
		}
	}
	return r, nil
}

// addToTool reads one of the lines that follow a tool's own.
func (r record) addToTool(keyword, name string, words []string) {
	tool, known := r.tools[name]
	if !known {
		return
	}
	switch keyword {
	case "route":
		tool.Route = words[0]
	case "aspects":
		tool.Aspects = parseAspects(words)
	case "arguments":
		tool.Arguments = parseAspects(words)
	}
	r.tools[name] = tool
}

// readRecordFile returns nil for a folder that has no record.
func readRecordFile(folder string) ([]byte, error) {
	if err := checkIsFolder(folder); err != nil {
		return nil, err
	}
	return read(folder, RecordName)
}

// beforeFiles returns the lines of a record that hold its version and its stamp.
func beforeFiles(content []byte) string {
	head, _, _ := bytes.Cut(content, []byte("\nfile "))
	return string(head)
}

func (r record) bytes() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "# %s\nversion %d\n", templates.Marker, recordVersion)
	writeLine(&out, "generator", r.stamp.Generator)
	writeLine(&out, "form", r.stamp.Package, r.stamp.Runtime)
	for _, path := range slices.Sorted(maps.Keys(r.files)) {
		writeLine(&out, "file", append([]string{path}, r.files[path]...)...)
	}
	for _, name := range slices.Sorted(maps.Keys(r.tools)) {
		tool := r.tools[name]
		hint := "-"
		if tool.Destructive {
			hint = "destructive"
		}
		writeLine(&out, "tool", append([]string{name, string(tool.Effect), hint, tool.Digest}, tool.Required...)...)
		if tool.Route != "" {
			writeLine(&out, "route", name, tool.Route)
		}
		writeAspects(&out, "aspects", name, tool.Aspects)
		writeAspects(&out, "arguments", name, tool.Arguments)
	}
	return out.Bytes()
}

func writeLine(out *bytes.Buffer, keyword string, words ...string) {
	out.WriteString(keyword)
	for _, word := range words {
		out.WriteByte(' ')
		out.WriteString(word)
	}
	out.WriteByte('\n')
}

// isGenerated reports whether content is what some run wrote at path, and not the user's.
func (r record) isGenerated(path string, content []byte) bool {
	return isMarked(content) || slices.Contains(r.files[path], Digest(content))
}
