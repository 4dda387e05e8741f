package naming

import "strings"

// Titled is a tool's name, with its title if a better name is wanted for it.
type Titled struct {
	Name, Title string
}

// Suggest returns a name, without the prefix, that an author could choose for each tool that has a title.
// It is made from the title. If that is too long, or another tool has or would get it, it is the tool's present name.
// So an author can take any or all of them, and no two tools clash.
func Suggest(prefix string, tools []Titled) []string {
	fromTitle := make([]string, len(tools))
	uses := map[string]int{}
	for i, tool := range tools {
		uses[tool.Name]++
		if words := shorten(prefix, summaryWords(prefix, tool.Title)); len(words) > 0 && fits(prefix, words) {
			fromTitle[i] = join(prefix, words)
			uses[fromTitle[i]]++
		}
	}
	suggestions := make([]string, len(tools))
	for i, tool := range tools {
		if tool.Title == "" {
			continue
		}
		name := tool.Name
		if uses[fromTitle[i]] == 1 {
			name = fromTitle[i]
		}
		suggestions[i] = strings.TrimPrefix(name, prefix+"_")
	}
	return suggestions
}
