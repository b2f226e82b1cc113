package process

// ownProgram returns a path that holds even after an upgrade has replaced our file.
func ownProgram() (string, error) { return "/proc/self/exe", nil }
