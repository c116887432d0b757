order: -1
prefix flush: \d\d:\d\d:\d\d {2}
cut_short rank=exit_code: ERROR: script returned exit code (?:-1|124|13[0137]|143)\b
exit: ERROR: script returned exit code|Build step '.*' marked build as failure
cut_short rank=job_ended: Cancelling nested steps due to timeout|Finished: ABORTED|Build timed out
noise: \[Pipeline\] |Finished: \w+$|Stage ".*" skipped due to|Failed in branch\b|Commit message: "

== sample, written
[Pipeline] sh
[2026-01-31T09:30:00.123Z] + make check
09:30:01  cart.c:1:26: error: expected ';'
[Pipeline] End of Pipeline
ERROR: script returned exit code 2
Finished: FAILURE
== reading
line: cart.c:1:26: error: expected ';'
error: cart.c: error: expected ';'
