package main

import (
	"strings"
	"testing"
)

func TestOnlyChoosesGroupsAndAsksForTheirDocuments(t *testing.T) {
	for _, test := range []struct {
		only               []string
		large, small, want string
	}{
		{[]string{"scripts", "stdio"}, "", "", "stdio scripts"},
		{[]string{"search", "generation"}, "large.json", "", "generation search"},
		{nil, "large.json", "small.json", "generation start-up search stdio http scaling scripts replies signing jobs documents"},
		{[]string{"search"}, "", "small.json", "give --large"},
		{[]string{"jobs", "replies"}, "", "", "replies jobs"},
		{[]string{"documents"}, "large.json", "", "give --small"},
		{nil, "large.json", "", "give --small"},
		{[]string{"script"}, "", "", `--only "script" is not one of generation,`},
	} {
		chosen, err := settings{only: test.only, large: test.large, small: test.small, rounds: 1, builds: 1, window: 1}.check()
		got := strings.Join(chosen.names(), " ")
		matches := got == test.want
		if err != nil {
			got = err.Error()
			matches = strings.HasPrefix(got, test.want)
		}
		if !matches {
			t.Errorf("--only %v gives %q, want %q", test.only, got, test.want)
		}
	}
}
