test: FAILED +(\S+ > .*?)(?: {2,}\w+)?$

== sample, written
   FAILED  Tests\Unit\CartTest > it adds
  Failed asserting that 2 is identical to 3.
== reading
line: FAILED  Tests\Unit\CartTest > it adds
test: Tests\Unit\CartTest > it adds
only tests
