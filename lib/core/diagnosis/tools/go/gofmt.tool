command: \b(?:gofmt|gofumpt|goimports)\b
lint inside: [\w./-]+\.go$

== sample, produced
$ gofmt -l .
cart_test.go
== reading
line: cart_test.go
error: cart_test.go
