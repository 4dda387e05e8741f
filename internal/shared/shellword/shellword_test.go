package shellword

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

func TestAShellReadsTheWordsBack(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs sh")
	}
	words := []string{"", "~", "~/a", `a\b`, "it's", "a b", "a\nb", "$HOME", "`pwd`", "*", "#a", "a;b", "{a,b}", "=a", "é", "-"}
	printed, err := exec.CommandContext(t.Context(), "sh", "-c", Line(append([]string{"printf", "<%s>"}, words...))).Output()
	if want := "<" + strings.Join(words, "><") + ">"; err != nil || string(printed) != want {
		t.Errorf("got %s, %v; want %s", printed, err, want)
	}
}

func TestLine(t *testing.T) {
	for _, c := range []struct {
		system  string
		command []string
		want    string
	}{
		{"linux", []string{"./a-mcp", "--url=https://a.test/v1", "a,b@c"}, "./a-mcp --url=https://a.test/v1 a,b@c"},
		{"linux", []string{"/my tools/a", "=b"}, "'/my tools/a' '=b'"},
		{"windows", []string{`C:\tools\a.exe`, "a,b", "it's", "it’s"}, `C:\tools\a.exe 'a,b' 'it''s' 'it’’s'`},
		{"windows", []string{`C:\my tools\a.exe`, ""}, `& 'C:\my tools\a.exe' ''`},
	} {
		if got := shellOf(c.system).line(c.command); got != c.want {
			t.Errorf("%s: got %s, want %s", c.system, got, c.want)
		}
	}
}
