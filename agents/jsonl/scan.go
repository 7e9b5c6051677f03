// Package jsonl reads logs of JSON lines at the speed of the disk: without copying,
// and with cheap tests for skipping the lines that cannot matter.
package jsonl

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"sync"
)

// MaxLine is the longest line that is read.
const MaxLine = 256 << 20

// ErrTooLong stands for a line longer than MaxLine.
var ErrTooLong = errors.New("a line is longer than 256 MiB")

// chunk is small enough to stay in the processor's cache between the read and the search.
const chunk = 256 << 10

var buffers = sync.Pool{New: func() any { return new([chunk]byte) }}

// Scan calls each with every line that is not blank, or with ErrTooLong in its place,
// and returns the bytes used. A last line with no newline is used only if it is whole
// JSON, since its writer may be in the middle of it.
//
// The line's memory is reused after the call: whatever is kept must be cloned.
func Scan(stream io.Reader, progress func(int64), each func(line string, err error)) (int64, error) {
	pooled, _ := buffers.Get().(*[chunk]byte)
	defer buffers.Put(pooled)
	var (
		buffer  = pooled[:]
		held    int   // bytes of an unfinished line at the start of the buffer
		dropped int64 // bytes of that line that are no longer held
		used    int64
	)
	for {
		n, err := stream.Read(buffer[held:min(len(buffer), held+chunk)])
		if progress != nil {
			progress(int64(n))
		}
		start, end := 0, held+n
		for from := held; ; from = start {
			i := bytes.IndexByte(buffer[from:end], '\n')
			if i < 0 {
				break
			}
			if line := buffer[start : from+i]; dropped > 0 || len(line) > MaxLine {
				each("", ErrTooLong)
			} else if text := trim(line); text != "" {
				each(text, nil)
			}
			used += dropped + int64(from+i+1-start)
			start, dropped = from+i+1, 0
		}
		if held = end - start; start > 0 {
			copy(buffer, buffer[start:end])
		}
		switch {
		case errors.Is(err, io.EOF):
			if last := trim(buffer[:held]); dropped == 0 && Plausible(last) && Valid(last) {
				each(last, nil)
				used += int64(held)
			}
			return used, nil
		case err != nil:
			return used, err
		case held > MaxLine || dropped > 0:
			dropped, held, buffer = dropped+int64(held), 0, pooled[:]
		case held == len(buffer):
			grown := make([]byte, min(2*held, MaxLine+1))
			copy(grown, buffer)
			buffer = grown
		}
	}
}

// trim views a line as a string, without the space and byte order mark that editors add.
func trim(line []byte) string {
	text := View(line)
	if Plausible(text) {
		return text
	}
	return strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF"))
}
