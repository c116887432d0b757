context heading indented: Line {2,}(\S+\.php)
diagnostic under indented: :?\d+ {2,}([A-Z].*)
count closes: \[ERROR\] Found (\d+) errors?

== sample, written
 ------ ---------------------------
  Line   src/Cart.php
 ------ ---------------------------
  7      Function tax not found.
 ------ ---------------------------
 [ERROR] Found 1 error
== reading
line: src/Cart.php 7      Function tax not found.
error: src/Cart.php: Function tax not found.
