# A test and its sections stand between two rules of dashes.
context under=1: -{79}$
context heading: -{79}$
test under: \S.*?(?::\d+|\(\d+\)): FAILED:()
context under=1 heading: (.+)
count: test cases: +\d+ \|(?: +\d+ passed \|)? +(\d+) failed

== sample, written
-------------------------------------------------------------------------------
sums are kept
  when empty
-------------------------------------------------------------------------------
cart_test.cpp:2
...............................................................................
cart_test.cpp:3: FAILED:
  CHECK( 1 == 2 )
test cases: 4 | 3 passed | 1 failed
== reading
line: sums are kept: when empty cart_test.cpp:3: FAILED:
test: sums are kept: when empty
only tests
