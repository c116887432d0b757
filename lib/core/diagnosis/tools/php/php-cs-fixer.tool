lint indented: \d+\) (\S+\.php)(?: \((.*)\))?$
count: Found (\d+) of \d+ files that can be fixed

== sample, written
   1) src/Cart.php (braces_position)
Found 1 of 12 files that can be fixed in 0.041 seconds, 16.00 MB memory used
== reading
line: 1) src/Cart.php (braces_position)
error: src/Cart.php: braces_position
