package source

// Argument gives what to type for the entrant of a stored tournament: its path with
// its options, or its name and version if it was handed in. It is "" for a damaged record.
func Argument(name, version, originText string) string {
	o, err := parseOrigin(name, originText)
	switch {
	case err != nil:
		return ""
	case len(o.Items) > 0:
		return name + "@" + version[:min(len(version), 7)]
	case o.Source == "":
		return o.Entry // a built-in
	case len(o.Options) > 0:
		return o.Source + ":" + o.Options.String()
	}
	return o.Source
}
