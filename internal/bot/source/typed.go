package source

import "fmt"

// Argument gives what to type for the entrant of a stored tournament: its path with its
// options, and its version if that was an earlier one or was handed in. It is "" for a damaged record.
func Argument(name, version, originText string) string {
	o, err := parseOrigin(name, originText)
	options := ""
	if len(o.Options) > 0 {
		options = ":" + o.Options.String()
	}
	switch {
	case err != nil:
		return ""
	case len(o.Items) > 0:
		return fmt.Sprintf("%s@%.7s", name, version)
	case o.Earlier != "":
		return fmt.Sprintf("%s%s@%.7s", o.Earlier, options, version)
	case o.Commit != "":
		return o.Source + "@" + o.Commit + options
	case o.Source == "":
		return o.Entry // a built-in
	}
	return o.Source + options
}
