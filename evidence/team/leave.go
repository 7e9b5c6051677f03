package team

// Leave is the files that one machine is about to take back.
type Leave struct {
	Dest   string   `json:"dest"`
	Branch string   `json:"branch,omitzero"`
	Files  []string `json:"files"`
	// Remaining are the same person's files from other machines, which only those remove.
	Remaining []string `json:"remaining"`
	Removed   bool     `json:"removed"`
}

// OtherFiles names the files of an installation's person that other installations wrote.
func OtherFiles(people []Person, origin string) (names []string) {
	for _, person := range people {
		if !person.Is(origin) {
			continue
		}
		for _, file := range person {
			if !Owns(origin, file.File) {
				names = append(names, file.File)
			}
		}
	}
	return names
}
