context begins heading: There (?:was|were) \d+ (?:error|failure)s?:$
context closes: There (?:was|were) \d+ |\d+ tests? triggered
test under flush: \d+\) (\S+::\w+(?: with data set (?:#\d+|".*?"))?)
count: Tests: \d+, Assertions: \d+(?:, Errors: (\d+))?(?:, Failures: (\d+))?

== sample, produced
$ phpunit CartTest.php
PHPUnit 9.6.7 by Sebastian Bergmann and contributors.
FE                                                                  2 / 2 (100%)
Time: 00:00.005, Memory: 4.00 MB
There was 1 error:
1) CartTest::testTax
Exception: no rate
/src/CartTest.php:2
--
There was 1 failure:
1) CartTest::testSum
Failed asserting that 2 is identical to 3.
/src/CartTest.php:2
ERRORS!
Tests: 2, Assertions: 1, Errors: 1, Failures: 1.
== reading
line: 1) CartTest::testTax
test: CartTest::testSum
test: CartTest::testTax
only tests
