// Package cluster runs an application's executors as processes of its own binary.
//
// The driver keeps a fixed number of them going, by asking a Manager for one
// at a time. A manager is in the driver's process, or else behind an agent:
// YARN's ApplicationMaster, or the gosql submit that started the driver.
//
// A process learns its part from its environment, which names a Ticket. The
// ticket holds the secret, so it is a private file or a pipe.
package cluster
