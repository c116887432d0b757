# JUnit 4's own runner
context begins: JUnit version \d
test inside: \d+\) (\S.*\([\w.$]+\))$
count: Tests run: \d+, {2}Failures: (\d+)$

== sample, produced
JUnit version 4.13.2
.E.
There was 1 failure:
1) totals(CartTest)
java.lang.AssertionError: expected:<1> but was:<2>
FAILURES!!!
Tests run: 2,  Failures: 1
== reading
line: 1) totals(CartTest)
test: totals(CartTest)
only tests
