prefix flush: \d+:\s
cut_short rank=test_progress: \d+/\d+ Test +#\d+: .*\*\*\*Timeout
# A name with a dot or a space is that of a case. Any other may be a whole program's, which hides its cases.
test rank=test_progress: \d+/\d+ Test +#\d+: (\S+[. ]\w.*?) \.* *(?:\*\*\*(?:Failed|Not Run|Exception)|\w+ aborted)
test wraps rank=build_step: \d+/\d+ Test +#\d+: (.*?) \.* *(?:\*\*\*(?:Failed|Not Run|Exception)|\w+ aborted)
count: \d+% tests passed, (\d+) tests failed out of
aside indented: \d+ - (.*) \((Failed|Not Run|SEGFAULT|ILLEGAL|NUMERICAL|OTHER_FAULT|BAD_COMMAND|SIG\w+|Exit code \w+|\w+ (?:aborted|killed))\)
generic: Errors while running CTest

== sample, written
1/2 Test #1: Ledger.Sums ......................***Failed    0.00 sec
2/2 Test #2: Ledger.Pays ......................   Passed    0.00 sec
50% tests passed, 1 tests failed out of 2
The following tests FAILED:
	  1 - Ledger.Sums (Failed)
Errors while running CTest
== reading
line: 1/2 Test #1: Ledger.Sums ......................***Failed    0.00 sec
test: Ledger.Sums
only tests
