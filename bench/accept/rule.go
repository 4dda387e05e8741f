package main

import (
	"regexp"
	"strings"
)

// rule is what a description demands of an object's fields, where a portable schema cannot say it.
type rule struct {
	give, avoid []string
	someField   bool
}

// readRule follows the generator's three fixed sentences, and takes the first choice.
func readRule(description string) rule {
	r := rule{someField: strings.Contains(description, "Give at least one field.")}
	if !strings.Contains(description, " one of: ") {
		return r
	}
	found := regexp.MustCompile(`Give (exactly|at least) one of: (.+?)\.(?:\s|$)`).FindStringSubmatch(description)
	if found == nil {
		return r
	}
	first, others, _ := strings.Cut(found[2], "; ")
	r.give = strings.Split(first, ", ")
	if found[1] == "exactly" {
		r.avoid = strings.Split(strings.ReplaceAll(others, "; ", ", "), ", ")
	}
	return r
}
