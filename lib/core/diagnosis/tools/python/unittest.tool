test flush: (?:FAIL|ERROR|UNEXPECTED SUCCESS)(?: \[[\d.]+s\])?: (\w+ \([\w.]+\).*)
count flush: FAILED \((?:failures=(\d+))?(?:, )?(?:errors=(\d+))?

== sample, produced
$ python -m unittest cart_test
FE
======================================================================
ERROR: test_tax (cart_test.Cart.test_tax)
----------------------------------------------------------------------
Traceback (most recent call last):
  File "/src/cart_test.py", line 4, in test_tax
    def test_tax(self): {}["de"]
                        ~~^^^^^^
KeyError: 'de'
======================================================================
FAIL: test_sum (cart_test.Cart.test_sum)
----------------------------------------------------------------------
Traceback (most recent call last):
  File "/src/cart_test.py", line 3, in test_sum
    def test_sum(self): self.assertEqual(2, 3)
                        ^^^^^^^^^^^^^^^^^^^^^^
AssertionError: 2 != 3
----------------------------------------------------------------------
Ran 2 tests in 0.000s
FAILED (failures=1, errors=1)
== reading
line: ERROR: test_tax (cart_test.Cart.test_tax)
test: test_sum (cart_test.Cart.test_sum)
test: test_tax (cart_test.Cart.test_tax)
only tests
