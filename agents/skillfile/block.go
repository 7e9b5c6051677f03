package skillfile

import (
	"fmt"
	"strings"
)

// Owner is the program that keeps a block of statistics in a skill's file.
type Owner string

// The owners.
const (
	OwnerST        Owner = "st"
	OwnerClawTrace Owner = "clawtrace"
)

const startMark, endMark = ":stats:start -->", ":stats:end -->"

// Wrap puts lines between the owner's markers.
func (o Owner) Wrap(lines string) string {
	return "<!-- " + string(o) + startMark + "\n" + lines + "<!-- " + string(o) + endMark
}

// Block is where in a text a block lies, from its first marker through its last.
type Block struct {
	Owner      Owner
	Start, End int
}

// FindBlock returns the owner's first block, or nil. Markers stand on lines of their own.
// A block in fenced code is an example, unless the fence is never closed.
func FindBlock(text string, owner Owner) (*Block, error) {
	opening, closing := "<!-- "+string(owner)+startMark, "<!-- "+string(owner)+endMark
	if !strings.Contains(text, opening) {
		return nil, nil
	}
	var open, fenced *Block
	var fence string
	at := 0
	for whole := range strings.Lines(text) {
		line := strings.TrimRight(whole, " \t\r\n")
		switch code := strings.TrimLeft(line, " "); {
		case line == opening && open != nil && fence == "":
			return nil, unclosed(opening, closing)
		case line == opening:
			open = &Block{Owner: owner, Start: at}
		case line == closing && open != nil:
			open.End = at + len(line)
			if fence == "" {
				return open, nil
			}
			fenced, open = open, nil
		case fence != "" && strings.HasPrefix(code, fence) && strings.Trim(code, fence[:1]) == "":
			fence, fenced, open = "", nil, nil
		case fence == "" && open == nil && (strings.HasPrefix(code, "```") || strings.HasPrefix(code, "~~~")):
			if info := strings.TrimLeft(code, code[:1]); !strings.Contains(info, "`") {
				fence = code[:len(code)-len(info)]
			}
		}
		at += len(whole)
	}
	if open != nil && fence == "" {
		return nil, unclosed(opening, closing)
	}
	return fenced, nil
}

// unclosed says that it cannot be told where a block ends and the user's text goes on.
func unclosed(opening, closing string) error {
	return fmt.Errorf("the block at %s has no end; add the line %s, or delete the block", opening, closing)
}

// In returns the block's text.
func (b *Block) In(text string) string { return text[b.Start:b.End] }

// Replace returns text with another block in this one's place.
func (b *Block) Replace(text, block string) string { return text[:b.Start] + block + text[b.End:] }

// AppendBlock adds a block to the end of text, with one line break on each side.
func AppendBlock(text, block string) string { return text + "\n" + block + "\n" }

// Cut undoes AppendBlock. It never joins the lines on the two sides of the block.
func (b *Block) Cut(text string) string {
	before, after := text[:b.Start], strings.TrimPrefix(strings.TrimPrefix(text[b.End:], "\r"), "\n")
	if after == "" || strings.HasSuffix(before, "\n\n") {
		before = strings.TrimSuffix(before, "\n")
	}
	return before + after
}

// withoutBlocks leaves what the skill's author wrote.
func withoutBlocks(text string) string {
	if !strings.Contains(text, startMark) {
		return text
	}
	for _, owner := range []Owner{OwnerST, OwnerClawTrace} {
		if block, _ := FindBlock(text, owner); block != nil {
			text = block.Cut(text)
		}
	}
	return text
}

// HasBlock reports whether the file has a block of st's or ClawTrace's.
func (f *File) HasBlock() bool { return withoutBlocks(f.Text) != f.Text }

// WithoutBlocks returns the file as its author wrote it.
func (f *File) WithoutBlocks() *File { return New(f.Path, withoutBlocks(f.Text)) }
