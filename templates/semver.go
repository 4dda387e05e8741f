package templates

import (
	"cmp"
	"regexp"
	"strings"
)

// Semver returns the API's version as three numbers, which registries require, or 0.1.0 if it starts with no number.
// A version that holds a date keeps all its parts, so that two dates never become one version.
func (d Data) Semver() string {
	if regexp.MustCompile(`(^|\D)(19|20)\d\d`).MatchString(d.Version) {
		return datedSemver(d.Version)
	}
	numbers := regexp.MustCompile(`^v?(0|[1-9]\d{0,8})(?:\.(0|[1-9]\d{0,8}))?(?:\.(0|[1-9]\d{0,8}))?\b`).FindStringSubmatch(d.Version)
	if numbers == nil {
		return "0.1.0"
	}
	return numbers[1] + "." + cmp.Or(numbers[2], "0") + "." + cmp.Or(numbers[3], "0")
}

// datedSemver turns 2024-01-02 into 2024.1.2, and 2024-01-02.preview into 2024.1.2-preview.
func datedSemver(version string) string {
	const longestSuffix = 64 // the version is also an image's tag, which has at most 128 characters
	core := "0.1.0"
	start := regexp.MustCompile(`^v?(\d{1,15})(?:[-./_](\d{1,15}))?(?:[-./_](\d{1,15}))?`)
	if numbers := start.FindStringSubmatch(version); numbers != nil {
		core = withoutLeadingZeros(numbers[1]) + "." + withoutLeadingZeros(numbers[2]) + "." + withoutLeadingZeros(numbers[3])
		version = version[len(numbers[0]):]
	}
	suffix := strings.Join(regexp.MustCompile(`[0-9A-Za-z]+`).FindAllString(version, -1), "-")
	if suffix == "" {
		return core
	}
	return core + "-" + withoutLeadingZeros(suffix[:min(len(suffix), longestSuffix)])
}

func withoutLeadingZeros(digits string) string { return cmp.Or(strings.TrimLeft(digits, "0"), "0") }
