exception: (?:PHP )?((?:Fatal|Parse) error): +(.*?)(?: on line \d+)?$

== sample, produced
$ php cart.php
PHP Fatal error:  Uncaught Error: Call to undefined function tax() in /src/cart.php:4
Stack trace:
#0 {main}
  thrown in /src/cart.php on line 4
== reading
line: PHP Fatal error:  Uncaught Error: Call to undefined function tax() in /src/cart.php:4
error: Fatal error: Uncaught Error: Call to undefined function tax() in /src/cart.php
