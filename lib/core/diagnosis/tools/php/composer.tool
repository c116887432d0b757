context heading indented: Problem \d+$
error under=1: - (.*)

== sample, produced
$ composer install -n
Loading composer repositories with package information
Updating dependencies
Your requirements could not be resolved to an installable set of packages.
  Problem 1
    - Root composer.json requires shop/tax, it could not be found in any version, there may be a typo in the package name.
== reading
line: - Root composer.json requires shop/tax, it could not be found in any version, there may be a typo in the package name.
error: Root composer.json requires shop/tax, it could not be found in any version, there may be a typo in the package name.
