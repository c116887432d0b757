# The compiler, vet, staticcheck and golangci-lint
cut_short rank=hint: \S+\.go:\d+:\d+: too many errors$
diagnostic repeats: (?:vet: )?(\S+\.go):\d+:\d+: (.*)
diagnostic flush: (\S+\.go):\d+: (.* \([a-z]\w+\))$
error flush: go: (updates to go\.mod needed|.*(?:unknown revision|missing go\.sum entry|requires go >=|invalid version).*)

== sample, produced
$ go build ./b
# example.com/shop/b
b/b.go:2:23: undefined: tax
== reading
line: b/b.go:2:23: undefined: tax
error: b/b.go: undefined: tax
