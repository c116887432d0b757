prefix flush: #\d+ \d+\.\d+(?: |$)
prefix flush: ([a-z][\w.-]*)[-_]\d+ +\|(?: |$)
generic: #\d+ (?:ERROR|CANCELED)
aside wraps repeats rank=tool: ERROR: (?:failed to build: )?(?:target \S+ )?failed to solve: (process .*) did not complete
error: ERROR: (?:failed to build: )?(?:target \S+ )?failed to solve: (.*)
error: (?:docker: )?(Error response from daemon: .*)

== sample, written
#9 [build 3/4] RUN go build ./...
#9 4.120 ./cart.go:7:2: undefined: tax
#9 ERROR: process "/bin/sh -c go build ./..." did not complete successfully: exit code: 1
ERROR: failed to solve: process "/bin/sh -c go build ./..." did not complete successfully: exit code: 1
== reading
line: ./cart.go:7:2: undefined: tax
error: ./cart.go: undefined: tax

== sample, written
docker: Error response from daemon: manifest for shop:9 not found
== reading
line: docker: Error response from daemon: manifest for shop:9 not found
error: Error response from daemon: manifest for shop:9 not found
