add_executable(bench_owners main.cpp)
target_link_libraries(bench_owners PRIVATE mergebot::core fmt::fmt)
