aside wraps flush: ([\w.-]+): exit -?[1-9]\d* \([\d.]+ seconds\)
generic: [\w.-]+: FAIL (?:code|✖)|evaluation failed :\(

== sample, written
py311: commands[0]> pytest -q
FAILED test_cart.py::test_sum - assert 2 == 3
py311: exit 1 (0.41 seconds) /src> pytest -q pid=812
  py311: FAIL code 1 (3.10=setup[2.69]+cmd[0.41] seconds)
  evaluation failed :( (3.20 seconds)
== reading
line: FAILED test_cart.py::test_sum - assert 2 == 3
test: test_cart.py::test_sum
only tests
