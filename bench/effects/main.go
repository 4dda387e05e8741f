// Command effects compares the effects that openapi2mcp gives with labelled ones.
//
//	go run ./bench/effects DOCUMENTS LABELS.tsv
//
// Each line of LABELS.tsv holds a document below the folder DOCUMENTS, "METHOD /path" and an effect.
// It fails if an operation that changes something comes out as a read.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: effects DOCUMENTS LABELS.tsv")
	}
	if err := compare(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

// outcome is a labelled effect, and the one that was given.
type outcome struct{ label, ours catalog.Effect }

func compare(documents, labels string) error {
	table, err := os.ReadFile(labels)
	if err != nil {
		return err
	}
	counts := map[outcome]int{}
	for line := range strings.Lines(string(table)) {
		tool, label, err := readLabel(documents, line)
		if err != nil {
			return err
		}
		counts[outcome{label, tool.Effect}]++
		if label != tool.Effect {
			fmt.Printf("labelled %s, ours %s: %s [%s] %s\n", label, tool.Effect, tool.Label, tool.ID, tool.Title)
		}
	}
	return printTable(counts)
}

// readLabel returns the tool that a line of the labels names, and the effect that the line gives it.
func readLabel(documents, line string) (*parse.Tool, catalog.Effect, error) {
	fields := strings.Split(strings.TrimSpace(line), "\t")
	if len(fields) != 3 {
		return nil, "", fmt.Errorf("%q does not have three fields", line)
	}
	document := fields[0]
	route := fields[1]
	parsed, err := parse.Parse(context.Background(), parse.Options{Spec: filepath.Join(documents, document)})
	if err != nil {
		return nil, "", err
	}
	i := slices.IndexFunc(parsed.Tools, func(t *parse.Tool) bool { return t.Label == route })
	if i < 0 {
		return nil, "", fmt.Errorf("%s has no tool for %s", document, route)
	}
	return parsed.Tools[i], catalog.Effect(fields[2]), nil
}

// printTable prints the counts, and fails if a change came out as a read.
func printTable(counts map[outcome]int) error {
	var agreed, total, changesAsReads int
	fmt.Println("\nlabel \\ ours", catalog.Effects())
	for _, label := range catalog.Effects() {
		fmt.Printf("%-13s", label)
		for _, ours := range catalog.Effects() {
			count := counts[outcome{label, ours}]
			fmt.Printf("%5d", count)
			total += count
			switch ours {
			case label:
				agreed += count
			case catalog.Read:
				changesAsReads += count
			}
		}
		fmt.Println()
	}
	fmt.Printf("%d of %d agree\n", agreed, total)
	if changesAsReads > 0 {
		return fmt.Errorf("%d operations that change something came out as reads", changesAsReads)
	}
	return nil
}
