// Package watch tells which of some files are opened, by any process. Only Linux can.
//
// Its errors are clauses that say why the answer is unknown.
package watch
