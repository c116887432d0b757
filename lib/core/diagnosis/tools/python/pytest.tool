context begins: =+ (?:test session starts|FAILURES|ERRORS) =+$
diagnostic rank=tool: ERROR (\S+\.py)(?: - |$)
diagnostic again rank=tool: _+ ERROR collecting (.*?) _+$
test: (?:FAILED|ERROR|SUBFAIL\S*) (?:\[[\d.]+s\] )?(?:(\S+\.\w+::[^\s\[]+(?:\[.*?\])?)|(\S+\.\w+::.*?|\S+\.py))(?: - |\s*$)
test rank=test_progress: \[gw\d+\] \[ *\d+%\] (?:FAILED|ERROR) (?:\[[\d.]+s\] )?(\S+\.\w+::.*)
test rank=test_progress: (\S+\.\w+::\S.*?) (?:<- \S+ )?(?:FAILED|ERROR)(?: +\[|\s*$)
test again rank=test_progress: _+ (?:ERROR at \w+ of (.*?)|((?:\w+\.)*test.*?|\[doctest\] .*?)) _+$
aside rank=exception: E {3,}(?:(AssertionError)\b|((?:\w+\.)*\w*(?:Error|Exception)(?:: .*|$)))
count: (?:=+ )?(?:(?:(\d+) failed|(\d+) errors?|\d+ [a-z]+(?: passed)?),? )+in [\d.]+ ?s
cut_short rank=hint: !{3,} (?:(?:xdist\S* )?stopping after \d+ failures|Interrupted: )
cut_short: !{3,} KeyboardInterrupt|\+{3,} Timeout \+{3,}|INTERNALERROR> \w+Error
error: (?:FAIL|ERROR:) (?:Required test coverage of|Coverage failure:) .*

== sample, produced
$ python -m pytest -q --tb=short test_cart.py
FE                                                                       [100%]
==================================== ERRORS ====================================
_________________________ ERROR at setup of test_saved _________________________
test_cart.py:3: in db
    def db(): raise OSError("no database")
E   OSError: no database
=================================== FAILURES ===================================
___________________________________ test_sum ___________________________________
test_cart.py:4: in test_sum
    def test_sum(): assert 1 + 1 == 3
E   assert (1 + 1) == 3
=========================== short test summary info ============================
FAILED test_cart.py::test_sum - assert (1 + 1) == 3
ERROR test_cart.py::test_saved - OSError: no database
1 failed, 1 error in 0.01s
== reading
line: FAILED test_cart.py::test_sum - assert (1 + 1) == 3
test: test_cart.py::test_saved
test: test_cart.py::test_sum
only tests
