find_package(Catch2 2.13 REQUIRED)
find_package(rapidcheck REQUIRED)
include(Catch)

# Optimising test code would double the build and check nothing more.
add_compile_options(-O0)

mergebot_add_subdirectories(.)
