diagnostic: ERROR: (\w+) - (\S+\.php):\d+:\d+ - (.*)

== sample, written
ERROR: UndefinedFunction - src/Cart.php:7:16 - Function tax does not exist (see https://psalm.dev/021)
== reading
line: ERROR: UndefinedFunction - src/Cart.php:7:16 - Function tax does not exist (see https://psalm.dev/021)
error: UndefinedFunction: src/Cart.php: Function tax does not exist (see https://psalm.dev/021)
