diagnostic repeats: (?:\d+>)?(\S.*?)(?:\([\d,]+\))? ?: (error (?:NU|MSB|NETSDK|CS)\d+: .*)
generic: Build FAILED\.|\d+ Error\(s\)$

== sample, written
/src/Shop.csproj : error NU1101: Unable to find package Shop.Tax. No packages exist with this id in source(s): nuget.org
== reading
line: /src/Shop.csproj : error NU1101: Unable to find package Shop.Tax. No packages exist with this id in source(s): nuget.org
error: /src/Shop.csproj: error NU1101: Unable to find package Shop.Tax. No packages exist with this id in source(s): nuget.org

== sample, written
/src/Cart.cs(7,16): error CS0103: The name 'tax' does not exist in the current context [/src/Shop.csproj]
Build FAILED.
/src/Cart.cs(7,16): error CS0103: The name 'tax' does not exist in the current context [/src/Shop.csproj]
    1 Error(s)
== reading
line: /src/Cart.cs(7,16): error CS0103: The name 'tax' does not exist in the current context [/src/Shop.csproj]
error: /src/Cart.cs: error CS0103: The name 'tax' does not exist in the current context [/src/Shop.csproj]
