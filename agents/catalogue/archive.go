package catalogue

import (
	"archive/zip"
	"compress/gzip"
	"io"
	"strings"
)

// maxArchiveDepth bounds archives within archives.
const maxArchiveDepth = 3

// unpacker visits what is inside zip and gzip files, which include Office documents and .tar.gz.
type unpacker struct {
	// room is how many more bytes it may unpack.
	room  int64
	visit func(content string)
}

// unpack reports false if content is an archive that it could not read to the end.
func (u *unpacker) unpack(content string, depth int) bool {
	switch {
	case strings.HasPrefix(content, "\x1f\x8b"):
		inner, err := gzip.NewReader(strings.NewReader(content))
		return err == nil && u.read(inner, depth)
	case strings.HasPrefix(content, "PK\x03\x04"):
		archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
		if err != nil {
			return false
		}
		for _, file := range archive.File {
			if inner, err := file.Open(); err != nil || !u.read(inner, depth) {
				return false
			}
		}
	}
	return true
}

func (u *unpacker) read(inner io.ReadCloser, depth int) bool {
	defer func() { _ = inner.Close() }()
	var content strings.Builder
	n, err := io.Copy(&content, io.LimitReader(inner, u.room+1))
	if u.room -= n; err != nil || u.room < 0 || depth == maxArchiveDepth {
		return false
	}
	u.visit(content.String())
	return u.unpack(content.String(), depth+1)
}
