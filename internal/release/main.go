// Command release builds the release archives, and their checksums, in dist. Run it from the module's root:
//
//	go run ./internal/release v1.2.3
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/mod/semver"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 || !semver.IsValid(os.Args[1]) {
		log.Fatal("usage: release VERSION, such as v1.2.3")
	}
	if err := release(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func release(version string) error {
	if err := os.MkdirAll("dist", 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, architecture := range []string{"amd64", "arm64"} {
			content, extension, err := archive(version, system, architecture)
			if err != nil {
				return fmt.Errorf("%s/%s: %w", system, architecture, err)
			}
			name := fmt.Sprintf("openapi2mcp_%s_%s_%s%s", version, system, architecture, extension)
			if err := os.WriteFile(filepath.Join("dist", name), content, 0o644); err != nil {
				return err
			}
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), name)
			fmt.Println(filepath.Join("dist", name))
		}
	}
	return os.WriteFile(filepath.Join("dist", "checksums.txt"), sums, 0o644)
}

func archive(version, system, architecture string) (content []byte, extension string, err error) {
	folder, err := os.MkdirTemp("", "release")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(folder)
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w -X main.version="+version, "-o", folder, "./cmd/openapi2mcp")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return nil, "", err
	}
	for _, name := range []string{"LICENSE", "README.md", "CHANGELOG.md"} {
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, "", err
		}
		if err := os.WriteFile(filepath.Join(folder, name), text, 0o644); err != nil {
			return nil, "", err
		}
	}
	return pack(os.DirFS(folder), system)
}

// pack returns files as the kind of archive that is usual on a system.
func pack(files fs.FS, system string) (content []byte, extension string, err error) {
	var out bytes.Buffer
	if system == "windows" {
		zipped := zip.NewWriter(&out)
		err = errors.Join(zipped.AddFS(files), zipped.Close())
		return out.Bytes(), ".zip", err
	}
	compressed := gzip.NewWriter(&out)
	tarred := tar.NewWriter(compressed)
	err = errors.Join(tarred.AddFS(files), tarred.Close(), compressed.Close())
	return out.Bytes(), ".tar.gz", err
}
