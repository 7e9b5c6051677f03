package store

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/schedule"
)

// ExportFormat is the version of the export file that this st writes. docs/reference/formats.md describes it.
const ExportFormat = 1

// exportMagic starts the file's first line, and the version ends it.
const exportMagic = "st export "

// These bound the time and memory that a file can cost.
const (
	maxRecordBytes = 64 << 20
	maxWindow      = 8 << 20
	// A file may unpack to maxRecordBytes and maxExpansion times its own size.
	maxExpansion = 1000
)

// record is some facts of one origin, with the names that they have there. It needs no other record.
type record struct {
	Origin string `cbor:"1,keyasint"`
	// Agent is that of the logs, jobs and memory changes.
	Agent    string                               `cbor:"2,keyasint,omitempty"`
	Logs     []recordLog                          `cbor:"3,keyasint,omitempty"`
	Listings map[evidence.ListingID]recordListing `cbor:"4,keyasint,omitempty"`
	Entries  []evidence.Entry                     `cbor:"5,keyasint,omitempty"`

	Reports       []evidence.SelfReport   `cbor:"6,keyasint,omitempty"`
	Jobs          []schedule.Job          `cbor:"7,keyasint,omitempty"`
	Executions    []schedule.JobExecution `cbor:"8,keyasint,omitempty"`
	MemoryChanges []evidence.MemoryChange `cbor:"9,keyasint,omitempty"`
	Run           *recordRun              `cbor:"10,keyasint,omitempty"`
}

type recordLog struct {
	Log   evidence.Log      `cbor:"1,keyasint"`
	Steps *evidence.StepLog `cbor:"2,keyasint,omitempty"`
}

type recordListing struct {
	Chars int `cbor:"1,keyasint,omitempty"`
	// Entries are places in the record's Entries.
	Entries []uint32 `cbor:"2,keyasint,omitempty"`
}

type recordRun struct {
	Header    evidence.Run   `cbor:"1,keyasint"`
	Recording runs.Recording `cbor:"2,keyasint"`
	Snapshot  *runs.Snapshot `cbor:"3,keyasint,omitempty"`
	Contents  runs.Contents  `cbor:"4,keyasint,omitempty"`
}

// IsExport reports whether a file starts as an export of any version does.
func IsExport(file io.Reader) bool {
	_, err := readVersion(bufio.NewReader(file))
	return err == nil
}

var errNoExport = errors.New("it is not an export; make one with `st export -o FILE`")

func readVersion(file *bufio.Reader) (int, error) {
	line, err := file.ReadSlice('\n')
	text, marked := strings.CutPrefix(strings.TrimSuffix(string(line), "\n"), exportMagic)
	if version, _ := strconv.Atoi(text); err == nil && marked && version > 0 {
		return version, nil
	}
	return 0, errNoExport
}

// recordWriter writes an export file.
type recordWriter struct{ packer *zstd.Encoder }

func newRecordWriter(to io.Writer) (*recordWriter, error) {
	if _, err := fmt.Fprintf(to, "%s%d\n", exportMagic, ExportFormat); err != nil {
		return nil, err
	}
	packer, err := zstd.NewWriter(to, zstd.WithWindowSize(maxWindow/8), zstd.WithEncoderConcurrency(1))
	return &recordWriter{packer}, err
}

func (w *recordWriter) write(raw []byte) error {
	_, sizeErr := w.packer.Write(binary.BigEndian.AppendUint32(nil, uint32(len(raw))))
	_, err := w.packer.Write(raw)
	return errors.Join(sizeErr, err)
}

// end writes the empty record by which a whole file is told from one that was cut short.
func (w *recordWriter) end() error { return errors.Join(w.write(nil), w.packer.Close()) }

// readRecords visits the records of a file, each of which has passed its checks. Only at the end is the file known to be whole.
func readRecords(file io.ReaderAt, size int64, visit func(r *record, size int) error) error {
	packed := bufio.NewReader(io.NewSectionReader(file, 0, size))
	if version, err := readVersion(packed); err != nil {
		return err
	} else if version > ExportFormat {
		return fmt.Errorf("it %w (format %d; this one reads up to %d); upgrade st", ErrNewer, version, ExportFormat)
	}
	unpacker, err := zstd.NewReader(packed, zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer unpacker.Close()
	damaged := func(cause error) error { return fmt.Errorf("it %w (%w); copy or export it again", ErrDamaged, cause) }
	for room := maxRecordBytes + maxExpansion*size; ; {
		var length uint32
		if err := binary.Read(unpacker, binary.BigEndian, &length); err != nil {
			return damaged(err)
		}
		if length == 0 {
			// Reading on verifies the stream's checksum.
			if n, err := unpacker.Read(make([]byte, 1)); n > 0 || !errors.Is(err, io.EOF) {
				return damaged(errors.New("its end is wrong"))
			}
			return nil
		}
		if room -= int64(length); length > maxRecordBytes || room < 0 {
			return damaged(errTooLarge)
		}
		raw := make([]byte, length)
		if _, err := io.ReadFull(unpacker, raw); err != nil {
			return damaged(err)
		}
		r, taken, err := decodeRecord(raw)
		if err != nil {
			return damaged(err)
		}
		if err := visit(r, taken); err != nil {
			return err
		}
	}
}
