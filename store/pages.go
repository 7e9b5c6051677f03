package store

import (
	"encoding/binary"
	"fmt"
	"os"

	"go.etcd.io/bbolt"
)

var errPages = fmt.Errorf("%w (its pages do not add up)", ErrDamaged)

// The layout of a bbolt page: a header, then the elements' headers, then their keys and values with no gaps.
const (
	pageHeader, elementHeader, bucketHeader = 16, 16, 16
	branchPage, leafPage                    = 1, 2
)

// checkTableList checks a page that lists the tables, and those below it. bbolt copies a small table out of such a
// page as it opens it, and would try to find gigabytes of memory for a damaged length. Its API does not show these lengths.
func checkTableList(file *os.File, tx *bbolt.Tx, id uint64, depth int) error {
	const deepest, mostPages = 3, 16
	size := int64(tx.DB().Info().PageSize)
	page := make([]byte, size)
	if _, err := file.ReadAt(page, int64(id)*size); err != nil || depth > deepest {
		return errPages
	}
	if overflow := int64(binary.NativeEndian.Uint32(page[12:])); overflow >= mostPages {
		return errPages
	} else if overflow > 0 {
		page = make([]byte, (1+overflow)*size)
		if _, err := file.ReadAt(page, int64(id)*size); err != nil {
			return errPages
		}
	}
	if count := int(binary.NativeEndian.Uint16(page[10:])); binary.NativeEndian.Uint16(page[8:]) == branchPage && pageHeader+count*elementHeader <= len(page) {
		for i := range count {
			if err := checkTableList(file, tx, binary.NativeEndian.Uint64(page[pageHeader+i*elementHeader+8:]), depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	tables, sound := leafValues(page)
	for _, table := range tables {
		if len(table) != bucketHeader {
			_, inline := leafValues(table[min(bucketHeader, len(table)):])
			sound = sound && inline
		}
	}
	if !sound {
		return errPages
	}
	return nil
}

// leafValues returns the values of a leaf page, and whether its elements follow each other within it.
func leafValues(page []byte) (values [][]byte, sound bool) {
	if len(page) < pageHeader || binary.NativeEndian.Uint16(page[8:]) != leafPage {
		return nil, false
	}
	count := int(binary.NativeEndian.Uint16(page[10:]))
	end := pageHeader + count*elementHeader
	for at := pageHeader; at < pageHeader+count*elementHeader && end <= len(page); at += elementHeader {
		field := func(n int) int { return int(binary.NativeEndian.Uint32(page[at+4*n:])) }
		if at+field(1) != end {
			return nil, false
		}
		if end += field(2) + field(3); end <= len(page) {
			values = append(values, page[end-field(3):end])
		}
	}
	return values, end <= len(page)
}

// checkLengths looks for a key or value that cannot be that long, for which bbolt would try to find the memory.
func checkLengths(bucket *bbolt.Bucket) error {
	return bucket.ForEach(func(key, value []byte) error {
		if len(key) > bbolt.MaxKeySize || int64(len(value)) > bucket.Tx().Size() {
			return errPages
		}
		return nil
	})
}

// checkPages looks for the damage that a write would spread: bbolt trusts its list of
// free pages and each page's length, and would reuse one that is in use.
func checkPages(tx *bbolt.Tx) error {
	root := tx.Cursor().Bucket()
	if err := checkLengths(root); err != nil {
		return err
	}
	if err := tx.ForEach(func(_ []byte, bucket *bbolt.Bucket) error { return checkLengths(bucket) }); err != nil {
		return err
	}
	// A walk through the file must meet as many pages in use as the tables have.
	stats, used, id, pages := root.Stats(), 0, 0, int(tx.Size())/tx.DB().Info().PageSize
	for ; id < pages; id++ {
		page, err := tx.Page(id)
		if err != nil {
			return err
		}
		if page.Type == "leaf" || page.Type == "branch" {
			used++
		}
		if page.Type != "free" {
			id += page.OverflowCount
		}
	}
	if id != pages || used != stats.LeafPageN+stats.BranchPageN {
		return errPages
	}
	return nil
}
