package standalone

import (
	"example.com/st/agents/skillfile"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/skilldoc"
)

// Documents reads the files that a diagnosis asks for, and returns them by path. One that cannot be read is nil.
func Documents(files []diagnosis.FileToRead) map[string]*skilldoc.Document {
	documents, cache := make([]*skilldoc.Document, len(files)), &skillfile.Cache{}
	parallel.For(len(files), func(i int) {
		if file, err := cache.Read(skillfile.Found{Path: files[i].Path, RealPath: files[i].RealPath}); err == nil {
			documents[i] = file.Document()
			if files[i].References {
				skillfile.CheckReferences(documents[i])
			}
		}
	})
	byPath := make(map[string]*skilldoc.Document, len(files))
	for i, file := range files {
		byPath[file.Path] = documents[i]
	}
	return byPath
}
