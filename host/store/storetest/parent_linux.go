package storetest

import "syscall"

// endWithParent leaves no server behind when a test binary panics or times out.
func endWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGQUIT }
