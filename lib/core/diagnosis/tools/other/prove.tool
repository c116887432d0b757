context heading: # +Failed test\b ?(.*)
test under=1: # +at (\S+) line \d+
count: # Looks like you failed (\d+) tests? of

== sample, produced
$ prove cart.t
#   Failed test 'adds'
#   at cart.t line 1.
#          got: '2'
#     expected: '3'
# Looks like you failed 1 test of 2.
cart.t ..
Dubious, test returned 1 (wstat 256, 0x100)
Failed 1/2 subtests
Test Summary Report
-------------------
cart.t (Wstat: 256 (exited 1) Tests: 2 Failed: 1)
  Failed test:  2
  Non-zero exit status: 1
Files=1, Tests=2,  0 wallclock secs ( 0.02 usr  0.01 sys +  0.03 cusr  0.02 csys =  0.08 CPU)
Result: FAIL
== reading
line: 'adds' #   at cart.t line 1.
test: 'adds': cart.t
only tests
