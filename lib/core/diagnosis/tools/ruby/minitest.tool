context heading: (?:\d+\) )?(?:Failure|Error):$
test under=1: ([A-Z][\w:]*.*#test.*?)(?: \[\S+:\d+\])?:$
count: \d+ (?:runs|tests), \d+ assertions, (\d+) failures, (\d+) errors

== sample, produced
$ ruby cart_test.rb
Run options: --seed 53302
# Running:
FE
Finished in 0.000674s, 2966.1092 runs/s, 1483.0546 assertions/s.
  1) Failure:
CartTest#test_sum [cart_test.rb:3]:
Expected: 3
  Actual: 2
  2) Error:
CartTest#test_tax:
RuntimeError: no rate
    cart_test.rb:4:in `test_tax'
2 runs, 1 assertions, 1 failures, 1 errors, 0 skips
== reading
line: CartTest#test_sum [cart_test.rb:3]:
test: CartTest#test_sum
test: CartTest#test_tax
only tests
