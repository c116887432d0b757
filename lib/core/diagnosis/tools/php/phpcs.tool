context heading flush: FILE: (\S+)$
lint under: \d+ \| (?:ERROR|WARNING) +\| (?:\[.\] )?(.*)
count: FOUND (\d+) ERRORS?(?: AND (\d+) WARNINGS?)? AFFECTING

== sample, produced
$ phpcs --standard=PSR12 cart.php
FILE: /src/cart.php
----------------------------------------------------------------------
FOUND 1 ERROR AFFECTING 1 LINE
----------------------------------------------------------------------
 3 | ERROR | [x] Expected 1 space(s) after IF keyword; 0 found
----------------------------------------------------------------------
PHPCBF CAN FIX THE 1 MARKED SNIFF VIOLATIONS AUTOMATICALLY
----------------------------------------------------------------------
Time: 40ms; Memory: 6MB
== reading
line: /src/cart.php 3 | ERROR | [x] Expected 1 space(s) after IF keyword; 0 found
error: /src/cart.php: Expected 1 space(s) after IF keyword; 0 found
