diagnostic repeats: \[error\] (?:-- (?:\[E\d+\] )?([\w ]+): )?(\S+\.(?:scala|java)):\d+:\d+:? ?(.*)
context heading: \[info\] (\w+):$
test near: \[info\] +- (.*) \*\*\* FAILED \*\*\*
count: \[info\] \*\*\* (\d+) TESTS? FAILED

== sample, written
[info] CartSpec:
[info] - should add *** FAILED ***
[info] *** 1 TEST FAILED ***
== reading
line: [info] - should add *** FAILED ***
test: CartSpec: should add
only tests
