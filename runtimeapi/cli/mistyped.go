package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// checkSingleDashes refuses a long flag that is written with one dash. pflag would read -out as -o with the value "ut".
func checkSingleDashes(flags *pflag.FlagSet, arguments []string) error {
	for i := 0; i < len(arguments) && arguments[i] != "--"; i++ {
		word, _, hasValue := strings.Cut(arguments[i], "=")
		var flag *pflag.Flag
		switch {
		case strings.HasPrefix(word, "--"):
			flag = flags.Lookup(word[2:])
		case !strings.HasPrefix(word, "-"):
		case len(word) == 2:
			flag = flags.ShorthandLookup(word[1:])
		default:
			if meant := longestFlagStarting(flags, word[1:]); meant != "" {
				return fmt.Errorf("unknown flag: %s; did you mean --%s?", word, meant)
			}
		}
		if flag != nil && flag.NoOptDefVal == "" && !hasValue {
			i++ // the next word is its value
		}
	}
	return nil
}

// longestFlagStarting returns the longest name of a flag with which text starts, or "".
func longestFlagStarting(flags *pflag.FlagSet, text string) (name string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if strings.HasPrefix(text, flag.Name) && len(flag.Name) > len(name) {
			name = flag.Name
		}
	})
	return name
}

// withNearestFlag adds the nearest flag to pflag's error for an unknown one.
func withNearestFlag(flags *pflag.FlagSet, err error) error {
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) {
		return err
	}
	typed := unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		typed, _, _ = strings.Cut(letters, "=")
	}
	names := []string{"help"}
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if nearest := wording.Nearest(typed, names, 1); len(nearest) > 0 {
		return fmt.Errorf("%w; did you mean --%s?", err, nearest[0])
	}
	return err
}
