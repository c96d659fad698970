package clitest

// Shell runs a script with the program on its path and no database named, and returns what it
// prints. The script must succeed.
func (u *User) Shell(script string) string {
	u.t.Helper()
	inShell := *u
	inShell.Env = nil
	inShell.Prefix = []string{"sh", "-ec", `PATH=${0%/*}:$PATH; ` + script}
	return inShell.Run().Expect(0).Stdout
}
