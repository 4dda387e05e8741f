package folder

import (
	"bytes"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Aspect is one part of a tool, such as its description or an argument, by which a change can be named.
type Aspect struct {
	Name string
	// Sum changes with that part.
	Sum uint32
}

// writeAspects writes a line of the record with a word for each of a tool's aspects, unless there are none.
func writeAspects(out *bytes.Buffer, keyword, tool string, aspects []Aspect) {
	if len(aspects) == 0 {
		return
	}
	out.WriteString(keyword + " ")
	out.WriteString(tool)
	for _, aspect := range aspects {
		out.WriteByte(' ')
		out.WriteString(url.QueryEscape(aspect.Name))
		out.WriteByte('=')
		out.Write(strconv.AppendUint(out.AvailableBuffer(), uint64(aspect.Sum), 36))
	}
	out.WriteByte('\n')
}

// parseAspects reads the words that writeAspects wrote. A damaged word gives an aspect that has changed.
func parseAspects(words []string) []Aspect {
	aspects := make([]Aspect, len(words))
	for i, word := range words {
		name, digits, _ := strings.Cut(word, "=")
		sum, _ := strconv.ParseUint(digits, 36, 32)
		aspects[i].Name, _ = url.QueryUnescape(name)
		aspects[i].Sum = uint32(sum)
	}
	return aspects
}

// reasons says what differs in a tool, besides what warnings says. The first release recorded no aspects, so it gives none.
func reasons(old, now Signature) []string {
	if old.Aspects == nil {
		return nil
	}
	var all []string
	oldSums := sums(old.Arguments)
	newSums := sums(now.Arguments)
	for _, argument := range old.Arguments {
		if _, kept := newSums[argument.Name]; !kept {
			all = append(all, "lost the argument "+argument.Name)
		}
	}
	for _, argument := range now.Arguments {
		oldSum, existed := oldSums[argument.Name]
		wasRequired := slices.Contains(old.Required, argument.Name)
		isRequired := slices.Contains(now.Required, argument.Name)
		switch {
		case isRequired && !wasRequired: // that is a warning
		case !existed:
			all = append(all, "gained the optional argument "+argument.Name)
		case wasRequired && !isRequired:
			all = append(all, "no longer requires the argument "+argument.Name)
		case oldSum != argument.Sum:
			all = append(all, "the argument "+argument.Name+" changed")
		}
	}
	if all == nil && slices.Equal(old.Required, now.Required) && !slices.Equal(old.Arguments, now.Arguments) {
		all = append(all, "the order of its arguments changed")
	}
	for _, aspect := range now.Aspects {
		if !slices.Contains(old.Aspects, aspect) {
			all = append(all, "its "+aspect.Name+" changed")
		}
	}
	return all
}

func sums(aspects []Aspect) map[string]uint32 {
	byName := make(map[string]uint32, len(aspects))
	for _, aspect := range aspects {
		byName[aspect.Name] = aspect.Sum
	}
	return byName
}
