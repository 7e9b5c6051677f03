package sharing

// Hosting is how an agent takes a skill that lies elsewhere.
type Hosting struct {
	// Folder is where a link to the skill goes: one that as few other agents read as can be.
	// It is empty if there is none, and Instead then says why, in a whole sentence.
	Folder, Instead string
	// ReadWith is the command line that gives it one file, for an agent that knows no skills.
	ReadWith []string
	// Caveat is a sentence on what may keep a link from working.
	Caveat string
	// Duplicates is what it does on reaching one skill by two paths.
	Duplicates Duplicates
}

// Duplicates is what an agent does on reaching one skill by two paths.
type Duplicates int

// The ways.
const (
	DuplicatesUnknown Duplicates = iota
	// DuplicatesMerged lists it once, and says nothing.
	DuplicatesMerged
	// DuplicatesClash has one path shadow the other.
	DuplicatesClash
)
