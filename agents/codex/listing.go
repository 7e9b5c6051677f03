package codex

import (
	"path"
	"strings"

	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

const listingTag, listingEndTag = "<skills_instructions>", "</skills_instructions>"

// addListing records that the model was given a listing.
func (r *rollout) addListing(text string) {
	if !strings.Contains(text, "## Skills") {
		return
	}
	id := r.Listings.Intern(text, func() evidence.Listing { return parseListing(strings.Clone(text)) })
	r.Listing, r.Unlisted, r.catalog = id, false, nil
	if !r.inherited() {
		r.Log.AddListingSent(evidence.ListingSent{Listing: id, Time: r.time()})
	}
}

// parseListing reads the entries of local skills, with the aliases of their roots expanded.
func parseListing(text string) evidence.Listing {
	listing := evidence.Listing{Chars: len(text)}
	roots := map[string]string{}
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if definition, ok := strings.CutPrefix(line, "- `"); ok {
			alias, root, _ := strings.Cut(definition, "` = `")
			roots[alias] = strings.TrimSuffix(root, "`")
		}
		const locator = " (file: "
		at := strings.LastIndex(line, locator)
		if at < len("- ") || !strings.HasPrefix(line, "- ") || !strings.HasSuffix(line, ")") {
			continue
		}
		entry := evidence.Entry{Path: line[at+len(locator) : len(line)-1], Chars: len(line), Tokens: tokens(line)}
		entry.Name, entry.Description, _ = strings.Cut(line[len("- "):at+1], ": ")
		entry.Description = strings.TrimSuffix(entry.Description, " ")
		if alias, rest, _ := strings.Cut(entry.Path, "/"); roots[alias] != "" {
			entry.Path = path.Join(roots[alias], rest)
		}
		entry.Bundled = strings.Contains(entry.Path, "/skills/.system/")
		listing.Entries = append(listing.Entries, entry)
	}
	return listing
}

// catalog looks up files among the skills that a session was offered.
type catalog struct {
	entries []evidence.Entry
	// byTarget has the entries by their files' real paths, once those are needed.
	byTarget func() map[string]*evidence.Entry
}

func (r *rollout) skills() *catalog {
	if r.catalog == nil {
		r.catalog = &catalog{byTarget: func() map[string]*evidence.Entry { return r.Listings.ByTarget(r.Listing) }}
		if listing := r.Listings.Get(r.Listing); listing != nil {
			r.catalog.entries = listing.Entries
		}
	}
	return r.catalog
}

// entry returns the entry that names a file, or that leads to the same one by links.
func (c *catalog) entry(file string) *evidence.Entry {
	for i := range c.entries {
		if c.entries[i].Path == file {
			return &c.entries[i]
		}
	}
	target := targetOf(file)
	if target == "" {
		return nil
	}
	return c.byTarget()[target]
}

// linkTo returns the entry of that name whose path is a link to the file.
func (c *catalog) linkTo(file, name string) *evidence.Entry {
	for i := range c.entries {
		if entry := &c.entries[i]; entry.Name == name && entry.Path != file && skillfile.RealPath(entry.Path) == file {
			return entry
		}
	}
	return nil
}

// targetOf resolves links. It is empty for a file that is gone.
func targetOf(file string) string {
	target, _ := reach.EvalSymlinks(file)
	return target
}
